#!/usr/bin/env bash
# Shows the main job on a private server, which it stops again. Usage: demo.sh DIRECTORY-OF-PROGRAMS
set -euo pipefail
PATH=$(cd "${1:-bin}" && pwd):$PATH
scratch=$(mktemp -d)
export TTY7_CONFIG_DIR=$scratch/config HOME=$scratch
unset TTY7_PANE TTY7_WS
trap 'tty7 server stop -q 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"
echo "PS1='demo> '" >.bashrc

say() { printf '\n# %s\n' "$1"; }

# show EXPECTED-CODE COMMAND prints a command and runs it. Any other exit code ends the demo.
show() {
	local code=0
	printf '$ %s\n' "$2"
	eval "$2" || code=$?
	[ "$code" = 0 ] || echo "(exit $code)"
	[ "$code" = "$1" ]
}

say 'Start a server, and make a workspace with one shell.'
show 0 'tty7 server start'
show 0 'tty7 new --name demo --shell bash --json'

say 'exec runs a line at the prompt, and gives its output and exit code. The shell keeps its state.'
show 0 "tty7 exec %1 -- 'greeting=hello'"
show 3 "tty7 exec %1 -- 'echo \$greeting from pane \$TTY7_PANE; (exit 3)'"

say 'send types and returns. wait is told when the text shows, and when the command ends.'
show 0 "tty7 send %1 'for n in 1 2 3; do echo step \$n; sleep 0.3; done' --enter"
show 0 "tty7 wait %1 --text 'step 2' --timeout 10"
show 0 'tty7 wait %1 --until free --changed --timeout 10 --json'
show 0 'tty7 capture %1 --plain --tail 4'

say 'run streams a command from a terminal of its own.'
show 0 "tty7 run -- sh -c 'tty; stty size'"

say 'Kill the server. The shell lives, and so does its variable.'
server=$(tty7 status --json | sed 's/.*"pid":\([0-9]*\).*/\1/')
show 0 "kill -9 $server"
show 0 "tty7 exec %1 -- 'echo \$greeting again'"

say 'Clean up.'
show 0 'tty7 ls'
show 0 'tty7 pane close %1'
show 0 'tty7 server stop'
