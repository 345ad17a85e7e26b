package e2e

import (
	"testing"

	"tty7/client"
)

// linkTo links far as name, with no ssh.
func (s *server) linkTo(name string, far *server, flags ...string) {
	s.t.Helper()
	s.ok(append([]string{"machine", "connect", "--name", name, "--via=env HOME=" + far.Home + " TTY7_CONFIG_DIR=" + far.ConfigDir}, flags...)...)
}

func TestFarPanesAreAddresses(t *testing.T) {
	here, far := bashConsole(t), newServer(t)
	here.linkTo("box", far)
	there := console{here.server, "box:" + far.shellConsole("bash").address}
	here.ok("pane", "rename", there.address, "web")
	console{here.server, "box:%web"}.prints("echo $HOME", far.Home)
	here.has(here.json(0, "-m", "box", "exec", "local:%1", "--", "echo $HOME"), "output", here.Home)
	if made := here.ok("split", there.address, "--h", "--", "cat"); made != "box:%2\n" {
		t.Errorf("split printed %q", made)
	}

	// Both are %1, and only the far one ends its command.
	here.enter("cat")
	there.enter("cat")
	there.wait(0, "--until=input")
	here.ok("send", there.address, "--key=C-d")
	here.has(here.json(0, "wait", "%1", there.address, "--until=free", longEnough), "machine", "box", "pane", "1")
	here.refuses("no machine", "send", "bx:%1", "--key=C-c")
	here.Env = append(here.Env, "TTY7_PANE=1")
	here.refuses("no machine", "send", "width:%5", "--enter")
	here.ok("send", "--enter", "--", "width:%5")
	here.mentions(here.capture("--plain"), "width:%5")
}

func TestEventsOfAllMachinesAreMerged(t *testing.T) {
	t.Parallel()
	near, far := newServer(t), newServer(t)
	near.linkTo("box", far)
	subscribed := make(chan struct{}, 10)
	go func() {
		<-subscribed
		<-subscribed
		near.Run("ws", "new", "near")
		far.Run("ws", "new", "far")
	}()
	seen := map[string]string{}
	options := client.EventsOptions{Kinds: []string{"workspace_created"}, Subscribed: func() { subscribed <- struct{}{} }}
	for event, err := range near.client().EventsEverywhere(t.Context(), options) {
		near.must(err)
		if seen[event.Machine] = *event.Layout.Delta.WorkspaceCreated.Workspace.Name; len(seen) == 2 {
			break
		}
	}
	if seen["local"] != "near" || seen["box"] != "far" {
		t.Errorf("saw %v", seen)
	}
	near.exits(2, "-m", "all", "events", "--since=0")
}
