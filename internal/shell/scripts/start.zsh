# tty7 points ZDOTDIR here. This file puts it back, so zsh reads the user's other files itself.
typeset -ga __tty7_token __tty7_host
__tty7_token=("$TTY7_SHELL_TOKEN") __tty7_host=('')
builtin source "$ZDOTDIR/marks.zsh"
if (( ${+TTY7_USER_ZDOTDIR} )); then
	ZDOTDIR=$TTY7_USER_ZDOTDIR
else
	unset ZDOTDIR
fi
unset TTY7_SHELL_TOKEN TTY7_USER_ZDOTDIR
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then
	builtin source "${ZDOTDIR-$HOME}/.zshenv"
fi
