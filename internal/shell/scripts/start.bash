# tty7 gives this to bash in place of ~/.bashrc.
__tty7_token=("$TTY7_SHELL_TOKEN") __tty7_host=('') __tty7_script=("${BASH_SOURCE[0]%/*}/marks.bash")
unset TTY7_SHELL_TOKEN

# An old bash cannot send marks. Started afresh, it is known for a shell that has none.
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || exec "$BASH"

# C-c abandons this file along with the user's.
trap 'trap - INT; . "$__tty7_script"; kill -INT $$' INT
if [[ -r ~/.bashrc ]]; then
	. ~/.bashrc || :
fi
builtin . "$__tty7_script"
