package e2e

import (
	"os"
	"strings"
	"testing"

	"tty7/e2e/browser"
)

// stagedAgent plays the scene that its task names, and reports its state as Claude Code does.
const stagedAgent = `#!/bin/bash
report() { printf '\033]7501;state=%s:app=%s\a' "$1" "${0##*/}"; }
hook() { tty7 agent-hook "${0##*/}" "$1" <<<"{\"session_id\":\"s$TTY7_PANE\"$2}"; }
stty -echo; report idle; report working; hook prompt-submit
case ${@: -1} in
*index*)
	printf 'CREATE INDEX CONCURRENTLY orders_by_customer\n  ON orders (customer_id, created_at DESC);\n' >014_orders_index.sql
	printf '\033[2m> %s\033[m\n\n● The slow query filters on \033[38;5;147mcustomer_id\033[m and sorts by \033[38;5;147mcreated_at\033[m.\n\n' "${@: -1}"
	hook permission-request ',"tool_name":"Bash","tool_input":{"command":"npm run migrate -- --env staging\nnpm run explain orders.list"}'
	printf '\033[34m%s\033[m\n\033[1m Bash command\033[m\n\n   npm run migrate -- --env staging\n   npm run explain orders.list\n\n' ──────────────────────────────────────────────────
	printf ' Do you want to proceed?\n \033[34m❯ 1. Yes\033[m\n   2. Yes, and do not ask again for npm run\n   3. No\033[?25l'
	report blocked ;;
*coupon*)
	sed -i 's/items \[\]Item) int/items []Item, coupon *Coupon) int/; s/^\treturn sum$/\tif coupon != nil {\n\t\tsum -= coupon.Discount(sum)\n\t}\n\treturn max(sum, 0)/' cart/total.go
	printf 'package cart\n\nimport "time"\n\n// A Coupon takes a share off the total until it expires.\ntype Coupon struct {\n\tCode    string\n\tPercent int\n\tExpires time.Time\n}\n\nfunc (c Coupon) Discount(cents int) int {\n\tif time.Now().After(c.Expires) {\n\t\treturn 0\n\t}\n\treturn cents * c.Percent / 100\n}\n' >cart/coupon.go
	printf '\211PNG\0' >coupon.png
	hook stop ',"last_assistant_message":"Coupons now apply at checkout, and an expired one takes nothing off.\n\nThe total can no longer go below zero. All 48 tests pass."'
	report done ;;
*) echo '// Retries back off.' >>cart/total.go; echo '● Reading the webhook handler…' ;;
esac
cat
`

const stagedCart = `package cart

// An Item is one line of an order. Its price is in cents.
type Item struct {
	Name         string
	Price, Count int
}

// Total is what the customer pays.
func Total(items []Item) int {
	sum := 0
	for _, item := range items {
		sum += item.Price * item.Count
	}
	return sum
}
`

// TestWebScreenshots stages the manual's pictures, and others for judging a change of style by eye.
func TestWebScreenshots(t *testing.T) {
	if os.Getenv("TTY7_SCREENSHOTS") == "" {
		t.Skip("set TTY7_SCREENSHOTS to a directory")
	}
	b, err := browser.Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer b.Stop() //nolint:errcheck // the pictures have been taken
	for size, phone := range map[string]bool{"1440": false, "390": true} {
		t.Run(size, func(t *testing.T) {
			s := newAgentServer(t)
			s.write("agents/claude", stagedAgent)
			s.write("agents/codex", stagedAgent)
			s.write("repo/cart/total.go", stagedCart)
			s.bash(s.newRepository(), "git add .; git commit -qm cart; mv ../repo ../shop")
			shop := s.Dir + "/shop"
			s.ok("split", s.pane(shop), "--h", "--name", "api", "--", "python3", "-m", "http.server", "--bind", "127.0.0.1", "0")
			for _, task := range []string{
				"orders-index claude Add an index for the orders page, and try it on staging",
				"coupons claude Let customers use a coupon at checkout", "webhook-retries codex Retry failed webhooks with a backoff",
			} {
				words := strings.SplitN(task, " ", 3)
				s.ok("worktree", "new", words[0], "--repo", shop, "--agent", words[1], "--task", words[2])
			}
			p := openPage(t, b, s.web(), "", phone)
			shot := func(name, selector, pattern string) {
				p.shows(selector, pattern)
				p.photograph(name + "-" + size)
			}
			p.shows(".agent.unread", `\+\d`)
			p.middle(".answers .primary")
			shot("inbox", ".answers", "3. No")
			p.click("#new-task")
			shot("task", "#task option", "claude")
			p.click("#task .dismiss")
			p.click(".agent.working .write")
			p.must(p.InsertText("Use jitter too"))
			p.click(".send")
			shot("preview", ".queue", "jitter")
			p.click(".agent.unread .review")
			p.click(`.gutter[data-new="13"]`)
			p.must(p.InsertText("Take the time as an argument, so that this can be tested."))
			shot("review", "#said", "Coupons")
			p.click("#open-merge")
			shot("merge", "#merge[open]", "coupon")
			p.click("#merge .dismiss")
			p.click(`a[href="#/"]`)
			p.click(".agent.waiting .title")
			shot("pane", ".row", "3. No")
		})
	}
}
