package e2e

import (
	"os"
	"strings"
	"testing"

	"tty7/e2e/browser"
)

// stagedAgent reports a state as Claude Code does, and prints the rest of its arguments.
const stagedAgent = `#!/bin/sh
printf '\033]7501;state=%s:app=%s:msg=%s\a' "$1" "${0##*/}" "$(printf %s "$2" | base64 | tr -d '\n')"
printf "$3"
cat
`

// TestWebScreenshots stages the manual's picture, and others for judging a change of style by eye.
func TestWebScreenshots(t *testing.T) {
	if os.Getenv("TTY7_SCREENSHOTS") == "" {
		t.Skip("set TTY7_SCREENSHOTS to a directory")
	}
	b, err := browser.Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer b.Stop() //nolint:errcheck // the pictures have been taken
	t.Run("staged", func(t *testing.T) {
		s := newServer(t)
		claude, codex := s.write("agents/claude", stagedAgent), s.write("agents/codex", stagedAgent)
		rule := strings.Repeat("─", 70)
		workspace := func(name string, argv ...string) string {
			s.write(name+"/README", "")
			pane := s.pane(append([]string{s.Dir + "/" + name, "--cols", "70", "--rows", "36", "--"}, argv...)...)
			var listed struct{ Workspaces []struct{ ID string } }
			s.decode(&listed, "ls")
			s.ok("ws", "rename", listed.Workspaces[len(listed.Workspaces)-1].ID, name)
			return pane
		}
		asking := workspace("shop", claude, "blocked", "Bash: npm run migrate -- --env staging",
			`\033[2m> Add an index for the orders page, and try it on staging\033[m\n\n`+
				`● The slow query filters on \033[38;5;147mcustomer_id\033[m and sorts by \033[38;5;147mcreated_at\033[m.\n\n`+
				`\033[32m●\033[m \033[1mWrite\033[m(migrations/014_orders_index.sql)\n`+
				`  \033[48;2;30;70;40m 1 + CREATE INDEX CONCURRENTLY orders_by_customer \033[m\n`+
				`  \033[48;2;30;70;40m 2 +   ON orders (customer_id, created_at DESC);  \033[m\n\n`+
				`\033[34m`+rule+`\n\033[1m Bash command\033[m\n\n   npm run migrate -- --env staging\n\n Do you want to proceed?\n`+
				` \033[34m❯ 1. Yes\033[m\n   2. Yes, and do not ask again\n   3. No\033[?25l`)
		s.ok("split", asking, "--h", "--name", "api", "--cols", "70", "--", "sh", "-c", `printf 'Listening on http://localhost:3000\n\n'
			for page in / /cart /orders /search?q=tea; do printf '\033[32m200\033[m GET %s \033[2m12 ms\033[m\n' $page; done
			printf '\033[33mslow query\033[m orders.list \033[31m1840 ms\033[m\n'; cat`)
		s.ok("tab", "new", "shop")
		workspace("billing", codex, "working", "", "")
		workspace("docs", claude, "idle", "", "")
		address := s.web()
		for name, phone := range map[string]bool{"1440": false, "390": true} {
			p := openPage(t, b, address, "", phone)
			p.until(`() => document.querySelectorAll(".agent").length === 3`)
			p.photograph("home-" + name)
			p.click("#waiting .agent")
			p.shows(".row", "3. No")
			if !phone {
				p.shows(".row", "slow query")
			}
			p.photograph("pane-" + name)
		}
	})
}
