# Sets the scene around a window that shows pane 1, in the workspace api. It runs in $HOME.
mkdir -p api web billing bin
echo "PS1='\[\e[34m\]\w\[\e[m\] \$ '; PATH=~/bin:\$PATH" >.bashrc
echo 'syntax on | set number nowrap laststatus=0 ruler tabstop=4 shortmess+=F t_Co=16 background=light' >.vimrc

cat >api/limit.go <<'END'
package api

import (
	"sync"
	"time"
)

// A Limiter is a token bucket.
type Limiter struct {
	mu     sync.Mutex
	tokens float64
	last   time.Time
}

// Allow takes a token, if there is one.
func (l *Limiter) Allow(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	earned := now.Sub(l.last).Seconds() * rate
	l.tokens = min(burst, l.tokens+earned)
	l.last = now
	if l.tokens < 1 {
		return false
	}
	l.tokens--
	return true
}
END

# agent NAME STATE MESSAGE reports a status by OSC 7501, and stays.
cat >bin/agent <<'END'
#!/bin/bash
printf '\e]7501;state=working:app=%s\e\\' "$1"
printf '\e]7501;state=%s:app=%s:msg=%s\e\\' "$2" "$1" "$(printf %s "$3" | base64)"
printf '\e[2m> add a rate limit to /login\e[m\n\n\e[32m●\e[m \e[1mEdit\e[m login.go\n'
printf '  \e[31m- return h.login(w, r)\e[m\n  \e[32m+ if !h.limit.Allow(time.Now()) {\e[m\n\n'
printf '\e[1mRun the migration?\e[m\n\e[36m❯ 1. Yes\e[m\n  2. No\e[?25l'
exec -a "$1" sleep 600
END
cat >bin/make <<'END'
#!/bin/bash
printf '\e[32mok\e[m  api/limit   0.012s\n\e[32mok\e[m  api/login   0.204s\n\e[32mok\e[m  api/store   0.087s\n\e[1;32mPASS\e[m\n'
END
printf '#!/bin/bash\nread -r _' >bin/deploy
chmod +x bin/*

tty7 -q exec %1 -- cd api
tty7 -q send %1 'vim limit.go' --enter
agent=$(tty7 split %1 --h --ratio 0.53 -- ~/bin/agent claude blocked 'Run the migration?')
tests=$(tty7 split "$agent" --v --ratio 0.58)
tty7 -q exec "$tests" -- clear
tty7 -q exec "$tests" -- make test
tty7 -q tab rename @1 login
tty7 -q tab new api --cwd api
tty7 -q tab rename @2 server
tty7 -q new web --name web -- ~/bin/agent codex working ''
tty7 -q new billing --name billing -- ~/bin/agent gemini done ''
tty7 run -- ~/bin/deploy >/dev/null 2>&1 &
tty7 -q wait %5 --until working --timeout 30
tty7 -q wait %6 --until done --timeout 30
tty7 -q wait %1 --settled 500
