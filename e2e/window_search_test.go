package e2e

import "testing"

func TestWindowSearchesEveryPaneAndRecording(t *testing.T) {
	d := newDesk(t)
	job := d.pane("--name", "job", "--record", "--", "sh", "-c", "echo bug 17 in a closed pane; seq 100")
	d.ok("wait", job, "--until", "exit")
	d.ok("pane", "close", job)
	far := d.pane("--name", "other")
	d.ok("exec", far, "--", "printf 'bug %d here\\nwhat followed\\n' 42; seq 200")
	d.pane("--name", "home")
	w := d.window("attach home")

	w.types("\x02Fbug \\d+\r")
	w.shows(job+` \(closed\) +bug 17 in a closed pane`, far+` .*bug 42 here`)
	w.types("\r")
	w.shows(`recording of `+job, `bug 17 in a closed pane.*\n.*1`)
	w.types("q\x02Fbug \\d+\rj\r")
	w.shows(`bug 42 here.*\n.*what followed`, `scrollback`)
	w.types("q\x02Fno such line\r")
	w.shows("no match for no such line")
}
