# Sets the scene around a window that shows pane 1, in the workspace api. It runs in $HOME.
mkdir -p api bin
echo "PS1='\[\e[34m\]\w\[\e[m\] \$ '" >.bashrc
git config --global user.name Example
git config --global user.email example@localhost

cat >api/login.go <<'END'
package api

import "net/http"

// Login checks a password, and starts a session.
func (h *Handler) Login(w http.ResponseWriter, r *http.Request) error {
	user, err := h.users.Find(r.FormValue("name"))
	if err != nil {
		return reply(w, http.StatusNotFound, "no such user")
	}
	return h.sessions.Start(w, user, 3600)
}
END
seq 40 >api/search.go
seq 30 >api/export.go
(cd api && git init -qb main && git add . && git commit -qm start)

cat >limit.go <<'END'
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

# Each agent does what its task's first word says, reports its status by OSC 7501, and stays.
cat >bin/claude <<'END'
#!/bin/bash
app=${0##*/} task=${*: -1}
report() { printf '\e]7501;state=%s:app=%s:msg=%s\e\\' "$1" "$app" "$(printf %s "$2" | base64 | tr -d '\n')"; }
step() { printf '\e[32m●\e[m \e[1m%s\e[m %s\n  \e[2m%s\e[m\n\n' "$@"; }
report working
printf '\e[?25l\e[2m> %s\e[m\n\n' "$task"
case $task in
Add*)
	cp ~/limit.go .
	sed -e 's/3600/900/; s/StatusNotFound, "no such user"/StatusUnauthorized, "wrong name or password"/' \
		-e 's/^.user, err/\tif !h.limit.Allow(time.Now()) {\n\t\treturn reply(w, http.StatusTooManyRequests, "try later")\n\t}\n&/' ~/api/login.go >login.go
	step Read login.go '12 lines'
	step Write limit.go 'A token bucket, 27 lines'
	step Edit login.go 'Refuses a caller with no tokens left'
	step Bash 'go test ./...' 'ok  api  0.204s'
	printf '────────────────────────────────────────────────\n Run the migration?\n make migrate DB=dev\n \e[36m❯ 1. Yes\e[m\n   2. Yes, and do not ask again\n   3. No'
	report blocked $'Run the migration?\nmake migrate DB=dev'
	;;
Fix*)
	seq 5 52 >search.go
	report done 'Search now ignores accents. All 41 tests pass.'
	;;
Export*) seq 94 >export.go ;;
esac
exec -a "$app" sleep 600
END
chmod +x bin/claude
ln -s claude bin/codex
ln -s claude bin/gemini
PATH=~/bin:$PATH

tty7 -q exec %1 -- cd api
cd api
tty7 -q worktree new search --agent codex --task 'Fix search for names with accents'
tty7 -q worktree new export --agent gemini --task 'Export invoices as CSV'
tty7 -q worktree new login --agent claude --task 'Add a rate limit to /login'
tty7 -q wait %2 --until done --timeout 30
tty7 -q wait %3 --until working --timeout 30
tty7 -q wait %4 --until waiting --timeout 30
