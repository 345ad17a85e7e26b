package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestWindowOffersToResumeAnAgent(t *testing.T) {
	d := newDesk(t)
	if err := installFakeAgents(d.Dir + "/agents"); err != nil {
		t.Fatal(err)
	}
	d.write("home/.bashrc", "PS1='$ '\nPATH="+d.Dir+"/agents:$PATH\n")
	d.ok("hooks", "install", "claude")
	pane := d.pane()
	d.ok("send", pane, "claude task", "--enter")
	d.ok("wait", pane, "--until", "done")
	d.ok("server", "stop")
	w := d.terminal(80, 24, "exec tty7")
	w.shows(`claude ran here; C-b R resumes`)
	w.types(prefix + "R")
	w.shows(`○ idle`)
	if args, _ := os.ReadFile(d.Home + "/args-1"); !strings.HasSuffix(string(args), "--resume|s1\n") {
		t.Errorf("the agent was given %q", args)
	}
}
