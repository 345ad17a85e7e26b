# tty7 gives this to bash in place of ~/.bashrc.
__tty7_token=("$TTY7_SHELL_TOKEN") __tty7_host=('')
unset TTY7_SHELL_TOKEN
if [[ -r ~/.bashrc ]]; then
	. ~/.bashrc || :
fi
builtin . "${BASH_SOURCE[0]%/*}/marks.bash"
