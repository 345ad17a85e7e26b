package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"tty7/e2e/browser"
	"tty7/e2e/rig"
)

// received is all that a fake agent has been told.
func (s *server) received(pane string) string {
	got, _ := os.ReadFile(filepath.Join(s.Home, "messages-"+strings.TrimPrefix(pane, "%")))
	return string(got)
}

// awaitTurn returns once that turn of the pane's agent has ended.
func (s *server) awaitTurn(pane string, turn int) {
	s.t.Helper()
	for began := time.Now(); time.Since(began) < rig.CommandTimeout; s.Run("wait", pane, "--changed", "--until", "done", "--timeout", "1") {
		state := s.ok("agents", "--json")
		if ended, _ := strconv.Atoi(field(s.t, state, "agents.0.state.turns")); ended >= turn && field(s.t, state, "agents.0.state.status") == "done" {
			return
		}
	}
	s.t.Fatalf("turn %d has not ended; the agent got %q", turn, s.received(pane))
}

func webQuestions(t *testing.T, b *browser.Browser) {
	s := newAgentServer(t)
	pane := s.pane("--", "claude")
	address := s.web()
	link, through := newTunnel(t, address)
	p, other := openPage(t, b, through, "", false), openPage(t, b, address, pane, true)
	const yes = ".answers .primary"

	// A double click answers one question, and the next keeps its lines.
	s.ok("prompt", pane, "ASKS")
	p.shows(".question", "touch ASKS.*2. Yes")
	at := p.middle(yes)
	p.clickAt(at, 2)
	p.shows(".question", `rm -r \\\n +ASKS`)

	// On a stalled link an answer is pending, and cannot be given twice. Meanwhile another page answers,
	// and the agent asks again.
	at = p.middle(yes)
	link.stall.Lock()
	p.clickAt(at, 1)
	p.clickAt(at, 1)
	p.is(`$$(".answers button").map(button => button.disabled + " " + button.ariaBusy)`, "true false,true true,true false")
	other.shows("#question", "rm -r")
	other.click(yes)
	s.awaitTurn(pane, 1)
	s.ok("prompt", pane, "ASKS2")
	other.shows("#question", "touch ASKS2")
	link.stall.Unlock()
	p.shows("#notice", "question")
	p.shows(".question", "touch ASKS2")
	if got, want := s.received(pane), "ASKS\n\"2\" to question 1 of ASKS\n\"2\" to question 2 of ASKS\nASKS2\n"; got != want {
		t.Errorf("the agent got %q, want %q", got, want)
	}

	// A menu that has a place for text takes it from the box.
	other.click(".answers button:last-child")
	other.shows("#question", "rm -r")
	other.click(yes)
	s.awaitTurn(pane, 2)
	s.ok("prompt", pane, "PICK")
	other.shows("#question", "Which one.*3. Type")
	other.fill(".message", "neither")
	other.click(".write-in")
	s.awaitTurn(pane, 3)
	if got := s.received(pane); !strings.HasSuffix(got, "picked neither\n") {
		t.Errorf("the agent got %q", got)
	}
	s.ok("prompt", pane, "ASKS3")
	p.shows(".question", "touch ASKS3")

	// A program that only says that it is blocked is answered in the box, also with nothing.
	asking := s.pane("--", "sh", "-c", `for n in 1 2; do
		printf 'Go on %s? [Y/n] \033]7501;state=blocked:app=script\a' $n; read -r a; printf '\033]7501;state=working:app=script\a'; echo "got $n <$a>"
	done; cat`)
	other.eval(`pane => { location.hash = "#//" + pane }`, asking[1:])
	other.until(`() => $(".message").placeholder.startsWith("Answer") && $(".rows").textContent.includes("Go on 1")`)
	other.is(`$$(".answers button").length`, "0")
	other.fill(".message", "y")
	other.click(".send")
	other.shows(".row", "got 1 <y>")
	other.until(`() => $(".message").placeholder.startsWith("Answer") && !$("#enter").disabled`)
	other.click(".send")
	other.shows(".row", "got 2 <>")

	s.ok("server", "stop")
	p.shows("#offline", "no server is running|stopped")
	p.shows(".agent .badge", "offline")
	p.is(`[$$(".agent.waiting, .answers :enabled").length, document.title.includes("waiting")]`, "0,false")
}

func webMessages(t *testing.T, b *browser.Browser) {
	s := newAgentServer(t)
	pane := s.pane()
	s.ok("send", pane, "claude SLOW", "--enter")
	p := openPage(t, b, s.web(), pane, false)
	p.shows(".pane .badge", "working")

	// The queue is the server's, so it outlives a reload, as a draft does.
	for _, text := range []string{"first", "unwanted", "DIE", "too late"} {
		p.fill(".message", text)
		p.types("\n")
		p.shows(".queue", text)
		p.until(`() => $(".message").value === ""`)
	}
	p.types("touch ")
	p.must(proto.InputImeSetComposition{Text: "に", SelectionStart: 1, SelectionEnd: 1}.Call(p))
	p.must(proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Key: "Enter", WindowsVirtualKeyCode: 229}.Call(p))
	p.must(p.InsertText("ran"))
	p.reload()
	p.shows(".queue", "first.*unwanted.*DIE.*too late")
	p.click(".queue > :nth-child(2) button")
	p.until(`() => $$(".queue > *").length === 3`)

	// The agent exits while a message is being written.
	p.click(".message")
	s.ok("send", pane, "--key", "escape")
	p.shows(".warning", "claude has exited. Your draft is kept")
	p.shows(".queue", "not delivered.*too late")
	p.types("\n")
	p.is(`$(".message").value`, "touch ran")
	if got := s.received(pane); got != "SLOW\nfirst\nDIE\n" {
		t.Errorf("the agent got %q", got)
	}
	if screen := s.ok("capture", pane, "--plain"); strings.Contains(screen, "touch") || strings.Contains(screen, "too late") {
		t.Errorf("the shell shows %q", screen)
	}
	p.photograph("draft")

	s.ok("split", pane, "--h")
	s.ok("pane", "close", pane)
	p.shows(".composer .warning", "has closed. Your draft is kept")
	p.types(" on\n")
	p.is(`document.activeElement.value`, "touch ran on")
}

// webTask goes from a new task to its merge.
func webTask(phone bool) func(*testing.T, *browser.Browser) {
	return func(t *testing.T, b *browser.Browser) {
		s := newAgentServer(t)
		repo := s.newRepository()
		s.pane(repo, "--", "cat")
		p := openPage(t, b, s.web(), "", phone)
		p.shows("#lists .branch", "main")
		p.click("#new-task")
		p.fill(`#task [name="text"]`, "ASKS")
		p.until(`repo => $('[name="repository"]').value === repo && $('[name="agent"]').value === "claude"`, repo)
		p.click("#task-start")
		p.shows(".agent.waiting", "touch ASKS.*2. Yes")
		const pane = "%2"
		worktree := s.field("worktrees.0.path", "worktree", "ls", "--repo", repo)
		write := func(name, content string) {
			t.Helper()
			p.must(os.WriteFile(filepath.Join(worktree, name), []byte(content), 0o600))
		}
		write("a.go", "package a\n\nvar x = 1\n")
		write("b.txt", "b\n")
		p.click(".answers .primary")
		p.shows(".question", "rm -r")
		p.click(".answers .primary")
		p.shows(".agent.unread", `Changes \+4`)

		// A read-only page reviews, and leaves the turn unread.
		if !phone {
			looking := openPage(t, b, s.web("--read-only"), pane, false)
			looking.shows(".pane .badge", "done")
			looking.click("#show-changes")
			looking.shows("#said", "bye")
			looking.shows(".code.added", "var x = 1")
			looking.is(`$$(".gutter:enabled, .changes").some(control => control.checkVisibility())`, "false")
			if unread := s.field("agents.0.state.unread", "agents"); unread != "true" {
				t.Error("a read-only page marked the turn as read")
			}
		}

		p.click(".agent .look")
		p.shows(".reply", "^bye$")
		p.until(`() => !$(".agent.unread") && $(".needy").textContent === ""`)
		p.click(".agent .review")
		p.shows(".token-keyword", "^var$")
		p.is(`$(".scopes").hidden`, "true")
		p.click(`.gutter[data-new="3"]`)
		p.must(p.InsertText("Call it total"))
		p.reload()
		p.until(`() => $(".comment textarea")?.value === "Call it total" && $(".comment").previousSibling.textContent === "var x = 1"`)

		// What is merged is what was on show.
		write("a.go", "package a\n\nvar total = 1\n")
		p.click("#open-merge")
		p.shows("#merge-problem", "files have changed")
		p.is(`$("#merge-start").disabled`, "true")
		p.click("#merge .dismiss")

		p.click("#send-comments")
		p.click("#refresh.newer")
		p.shows("mark", "^total$")
		p.is(`$$(".file .path").map(path => path.textContent)`, "a.go")
		s.eventually("the agent has the comment", func() bool { return strings.Contains(s.received(pane), "a.go:3\n> var x = 1\nCall it total\n") })

		p.shows("#review-header .badge", "done")
		p.click("#open-merge")
		p.shows("#merge[open]", "into main[^]*a.go[^]*b.txt")
		write("late.txt", "unseen\n")
		p.click("#merge-start")
		p.shows("#merge-problem", "changed|no longer")
		p.must(os.Remove(filepath.Join(worktree, "late.txt")))
		p.click(`#merge [name="remove"]`)
		p.click("#merge-start")
		p.shows("#notice", "^Merged .* into main")
		p.until(`() => location.hash === "#/" && !$(".agent")`)
		if got := s.bash(repo, "git ls-files; cat a.go"); got != "a.go\nb.txt\npackage a\n\nvar total = 1\n" {
			t.Errorf("main has %q", got)
		}
	}
}

func webHardDiffs(t *testing.T, b *browser.Browser) {
	const markup = `<img src=x onerror=faults.push(1)>`
	s := newAgentServer(t)
	repo := s.newRepository()
	worktree := s.field("path", "worktree", "new", "hard", "--repo", repo, "--agent", "claude")
	s.bash(worktree, `printf '%s\n\033[31m\n' '`+markup+`' >'`+markup+`'; printf 'a\0b' >binary; seq 3000 >huge; echo ours >shared
		for n in $(seq 10 59); do seq ${n}000 ${n}120 >z$n; done; git add .; git commit -qm work`)
	s.bash(repo, `echo theirs >shared; git add .; git commit -qm other`)
	link, address := newTunnel(t, s.web())
	p := openPage(t, b, address, "", false)
	p.shows(".agent", "idle.*1 conflict")
	p.click(".agent .review")
	p.shows(".file summary", "<img src=x")
	p.shows(".code", "^<img src=x")
	p.shows(".code", `^␛\[31m`)
	p.shows(".file", "binary.*Folded: a binary file")
	p.shows(".file", "huge.*Folded: a large change")
	p.is(`[document.images.length, $$(".code").length < 1000]`, "0,true")
	p.click(".file .empty button")
	p.shows(".code", "^1$")

	// The rest is read as it comes near, also after a lost link.
	link.set(false, true)
	p.shows("#offline", "Offline")
	link.set(false, false)
	p.until(`() => $("#offline").hidden && $$("#files button").length === 54`)
	p.click("#files button:last-child")
	p.shows(".code", "^59000$")
	p.eval(`() => $("#diff").scrollBy(0, 5000)`)
	p.shows(".code", "^59120$")

	p.click("#open-merge")
	p.click("#merge-start")
	p.shows("#merge-problem", `conflict with main:\nshared`)
	p.click("#merge-resolve")
	p.shows("#notice", "asked to resolve")
	s.awaitTurn("%1", 1)
	if got := s.received("%1"); !strings.Contains(got, "shared") {
		t.Errorf("the agent got %q", got)
	}
}

func webCrowd(t *testing.T, b *browser.Browser) {
	const long = "integration-tests-for-the-payments-service-shard-"
	s := newAgentServer(t)
	asking := s.pane("--", "claude", "TOOL")
	workspace := s.field("workspaces.0.id", "ls")
	for n := range 40 {
		s.ok("pane", "rename", "%"+s.field("pane", "tab", "new", workspace, "--", "cat"), fmt.Sprint(long, 100+n))
	}
	p := openPage(t, b, s.web(), asking, false)
	p.shows("#needs", "waiting")
	p.shows("#lists", "shard-139")
	p.eval(`() => $("#lists a:last-child").scrollIntoView()`)
	p.is(`["#needs a", "#lists a:last-child .name"].map(selector => {
		const range = new Range(); range.selectNodeContents($(selector).lastChild)
		const {right, top} = range.getBoundingClientRect()
		return $(selector).contains(document.elementFromPoint(right - 2, top + 4))
	})`, "true,true")

	p.must(p.KeyActions().Press(input.ControlLeft, input.ShiftLeft).Type('f').Do())
	p.types("pay 127")
	p.shows(`[aria-selected="true"]`, "shard-127")
	p.photograph("picker")
	p.types("\n")
	p.shows(".caption", "shard-127")
	p.types("here\n")
	s.ok("wait", "%"+long+"127", "--screen", "--text", "here")
	p.command("k")
	p.until(`() => $("#picker").open`)
	p.must(p.Keyboard.Type(input.Escape))
	p.types("again\n")
	s.ok("wait", "%"+long+"127", "--screen", "--text", "again")
}

// webLinked has a far machine behind a real sshd.
func webLinked(t *testing.T, b *browser.Browser) {
	needs(t, "python3")
	here, far := newServer(t), newFarMachine(t)
	here.ok(here.connectArgs(far, "--name", "box")...)
	agents := filepath.Join(far.Dir, "agents")
	if err := installFakeAgents(agents); err != nil {
		t.Fatal(err)
	}
	far.Env = append(far.Env, "PATH="+agents+":"+far.Bin+":"+os.Getenv("PATH"))
	agent := far.pane("--", "claude")
	far.write("page.txt", "served")
	far.pane("--", "python3", "-u", "-m", "http.server", "--bind", "127.0.0.1", "0")
	p := openPage(t, b, here.web(), "", false)

	// The address that a far program prints opens through a forward.
	p.click(`#lists a[href="#/box/2"]`)
	p.eval(`() => { open = url => { window.opened = String(url) } }`)
	p.click(".row a")
	p.until(`() => window.opened`)
	if answer, err := http.Get(p.eval(`() => opened`) + "page.txt"); err != nil || answer.Body.Close() != nil || answer.ContentLength != int64(len("served")) {
		t.Errorf("the forward gave %+v, %v", answer, err)
	}
	if local := here.field("forwards.0.local", "forward", "ls"); !strings.Contains(p.eval(`() => opened`), local) {
		t.Errorf("the forward is at %s", local)
	}

	// Files are pasted, dropped and picked.
	p.click("#to-inbox")
	p.click(".agent .write")
	p.must(p.InsertText("look"))
	p.eval(`() => {
		const holding = name => { const data = new DataTransfer(); data.items.add(new File([name], name)); return data }
		$(".message").dispatchEvent(new ClipboardEvent("paste", {clipboardData: holding("pasted.txt"), bubbles: true, cancelable: true}))
		$(".message").dispatchEvent(new DragEvent("drop", {dataTransfer: holding("dropped.txt"), bubbles: true, cancelable: true}))
	}`)
	picker, err := p.Element(`[type="file"]`)
	p.must(err)
	p.must(picker.SetFiles([]string{here.write("picked.txt", "picked.txt")}))
	p.shows(".attachments", "pasted.*dropped.*picked")
	p.click(".send")
	far.awaitTurn(agent, 1)
	var contents []string
	for _, word := range strings.Fields(far.received(agent)) {
		if content, err := os.ReadFile(strings.Trim(word, `@"'`)); err == nil {
			contents = append(contents, string(content))
		}
	}
	if got := strings.Join(contents, " "); got != "pasted.txt dropped.txt picked.txt" {
		t.Errorf("the agent got %q, which names %q", far.received(agent), got)
	}

	// While the link is down, nothing is kept to be typed later.
	far.ok("prompt", agent, "ASKS")
	p.click(".agent .title")
	p.shows("#question", "touch ASKS")
	far.sshd.Refuse(true)
	far.sshd.Signal(syscall.SIGKILL)
	p.shows("#offline", "box")
	p.types("\n")
	p.shows("#notice", "Not typed")
	p.is(`$$("#question :enabled, #needs a").length`, "0")
	far.sshd.Refuse(false)
	p.click("#question .primary")
	p.shows("#question", "rm -r")
	if got := far.received(agent); !strings.HasSuffix(got, "ASKS\n\"2\" to question 1 of ASKS\n") {
		t.Errorf("the agent got %q", got)
	}

	only := visit(t, here.web("-m", "box"), nil).dial()
	only.until(`"machines":[{"name":"box"`)
	only.say(`{"id":1,"change":{"machine":"","pane":1,"verb":"close"}}`)
	only.until("only for box")
}
