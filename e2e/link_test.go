package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"tty7/client"
	"tty7/messages"
)

func TestOneSubscriptionTellsOfEveryMachine(t *testing.T) {
	t.Parallel()
	near, far := newServer(t), newServer(t)
	next, stop := iter.Pull2(near.client().FollowMachines(t.Context(), messages.FollowMachines{Events: true}))
	defer stop()
	until := func(wanted func(messages.MachineNews) bool) {
		t.Helper()
		for {
			news, err, _ := next()
			if near.must(err); wanted(news) {
				return
			}
		}
	}
	box := func(wanted func(messages.Machine) bool) {
		t.Helper()
		until(func(news messages.MachineNews) bool { return len(news.Machines) == 2 && wanted(news.Machines[1]) })
	}
	made := func(name string) {
		t.Helper()
		until(func(news messages.MachineNews) bool {
			if news.Machine != "box" || news.Event == nil || news.Event.Layout == nil || news.Event.Layout.Delta.WorkspaceCreated == nil {
				return false
			}
			if got := *news.Event.Layout.Delta.WorkspaceCreated.Workspace.Name; got != name {
				t.Fatalf("heard of %s, not of %s", got, name)
			}
			return true
		})
	}
	until(func(news messages.MachineNews) bool { return len(news.Machines) == 1 })
	near.linkTo("box", far)
	until(func(news messages.MachineNews) bool { return news.Machine == "box" && news.Subscribed != nil })
	for i, mishap := range []func(){
		func() { near.ok("debug", "crash", "link", "box") },
		func() { request(near, near.client(), messages.CrashActor{Kind: "links"}) },
		far.crashServer,
		near.crashServer,
	} {
		mishap()
		far.ok("ws", "new", "w"+strconv.Itoa(i))
		made("w" + strconv.Itoa(i))
	}
	near.ok("-m", "box", "server", "stop")
	box(func(m messages.Machine) bool {
		return m.Connected && m.Stale && strings.Contains(*m.Reason, "no server")
	})
	near.exits(1, "-m", "all", "agents")
	near.ok("-m", "box", "server", "start")
	box(func(m messages.Machine) bool { return m.Connected && !m.Stale })
	near.ok("machine", "disconnect", "box")
	until(func(news messages.MachineNews) bool { return len(news.Machines) == 1 })
}

func TestAListOfAllMachinesHasTheCallersOwnChange(t *testing.T) {
	t.Parallel()
	near, far := newServer(t), newServer(t)
	near.linkTo("box", far)
	c := near.client()
	listed := func() []messages.Workspace {
		all, err := c.WorkspacesEverywhere(t.Context())
		near.must(err)
		return all[1].Result.Workspaces
	}
	id := far.field("id", "ws", "new", "first")
	near.eventually("a change made over there is listed", func() bool { return len(listed()) == 1 })
	for i := range 100 {
		name := "name" + strconv.Itoa(i)
		request(near, c.On("box"), messages.RenameWorkspace{Workspace: id, Name: name})
		for range i%4 + 1 { // The later ones may come from the copy.
			if got := *listed()[0].Name; got != name {
				t.Fatalf("after the rename to %s the list has %s", name, got)
			}
		}
	}
	far.ok("ws", "attach", id)
	near.eventually("its holder is listed", func() bool { return listed()[0].Attached != nil })
}

func TestAnAgentThatDiesInItsTurnFailsAWaitForAll(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	far := s.linkAgentMachine()
	finishing, dying, idle := s.pane("--", "claude", "SLOW"), far.pane(), s.pane("--", "claude")
	far.ok("send", dying, "claude SLOW", "--enter")
	s.turn("working", "wait", finishing, "--until", "working")
	far.turn("working", "wait", dying, "--until", "working")
	s.turn("idle", "wait", idle, "--until", "idle")

	// The wait has listed every agent by the time that it waits on each.
	waiters := func(on *server) int { return strings.Count(on.ok("debug", "actors"), "connection") }
	before := waiters(far)
	wait := s.background("-m", "all", "wait", "--agents", "--all", "--until", "done", "--json")
	far.eventually("the wait has begun", func() bool { return waiters(far) >= before+2 })
	s.ok("pane", "close", idle)
	var running messages.Processes
	far.decode(&running, "procs", dying)
	far.signal(running.Procs[len(running.Procs)-1].Pid, 9)
	s.ok("send", finishing, "--key", "escape")

	got := wait.finish()
	var report struct{ Panes []client.WaitResult }
	s.unmarshal(got.Stdout, &report)
	if got.Code != 1 || !strings.Contains(got.Stderr, "box:"+dying) || len(report.Panes) != 2 || !report.Panes[0].Matched || report.Panes[1].Matched {
		t.Errorf("got %+v", got)
	}
}

func TestALinkComesBackToTheSameMachine(t *testing.T) {
	t.Parallel()
	near, prod, test := newServer(t), newServer(t), newServer(t)
	// As for kubectl, the variable names a file, and the file names the machine.
	const via = `env TTY7_CONFIG_DIR="$(cat "$KUBECONFIG")"`
	plain := near.Env
	near.Env = append(plain[:len(plain):len(plain)], "KUBECONFIG="+near.write("prod", prod.ConfigDir))
	near.ok("machine", "connect", "--name", "pod", "--via", via)
	near.Env = append(plain[:len(plain):len(plain)], "KUBECONFIG="+near.write("test", test.ConfigDir))
	near.ok("server", "stop")
	near.ok("server", "start")
	if got, want := near.field("pid", "-m", "pod", "status"), prod.field("pid", "status"); got != want {
		t.Errorf("the link reached server %s, not %s", got, want)
	}

	near.write("prod", test.ConfigDir)
	near.ok("server", "restart")
	near.refuses("another machine", "-m", "pod", "ls")
	near.ok("machine", "connect", "--name", "pod", "--via", via)
	near.ok("-m", "pod", "ls")
}

func TestALinkWhoseSSHAgentHasGoneTakesItsCallers(t *testing.T) {
	t.Parallel()
	far, near := newFarMachine(t), newServer(t)
	needs(t, "ssh-agent", "ssh-add")
	plain := near.Env
	login := func(name string) (end func()) {
		socket := filepath.Join(filepath.Dir(near.dir().Socket()), name)
		agent := exec.CommandContext(t.Context(), "ssh-agent", "-D", "-a", socket)
		near.must(agent.Start())
		end = func() { _ = agent.Process.Kill(); _ = agent.Wait() }
		t.Cleanup(end)
		near.Env = append(plain[:len(plain):len(plain)], "SSH_AUTH_SOCK="+socket)
		near.eventually("the agent has the key", func() bool {
			add := exec.Command("ssh-add", far.sshd.Key)
			add.Env = near.Env
			return add.Run() == nil
		})
		return end
	}
	logout := login("a")
	onlyTheAgent := strings.NewReplacer("IdentityFile", "#", "IdentitiesOnly", "#", "IdentityAgent none", "IdentityFile none")
	near.write("ssh_config", onlyTheAgent.Replace(far.sshd.Host("box")))
	near.ok("machine", "connect", "box", "--", "-F", "ssh_config")
	near.ok("server", "restart") // The server itself has no agent.
	near.ok("-m", "box", "ls")

	logout()
	near.ok("server", "restart")
	near.refuses("refused the key", "-m", "box", "ls")
	login("b")
	near.ok("-m", "box", "ls")
}

// archive writes a release's archive of these programs.
func (s *server) archive(programs map[string][]byte) string {
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	entries := tar.NewWriter(zipped)
	for name, content := range programs {
		s.must(entries.WriteHeader(&tar.Header{Name: "tty7_1_os_arch/bin/" + name, Mode: 0o755, Size: int64(len(content))}))
		_, _ = entries.Write(content)
	}
	s.must(entries.Close())
	s.must(zipped.Close())
	return s.write("build.tar.gz", packed.String())
}

func TestInstallFromAnArchive(t *testing.T) {
	t.Parallel()
	near, far := newServer(t), newStoppedServer(t)
	connect := func(via string, flags ...string) []string {
		return append([]string{"machine", "connect", "--name", "box", "--install", "--via", "env HOME=" + far.Home + " TTY7_CONFIG_DIR=" + far.ConfigDir + via}, flags...)
	}
	program, uname := "\xcf\xfa\xed\xfe\x0c\x00\x00\x01", "Darwin arm64"
	if runtime.GOOS == "darwin" {
		program, uname = "\x7fELF"+strings.Repeat("\x00", 14)+"\xb7\x00", "Linux aarch64"
	}
	foreign := map[string][]byte{"tty7": []byte(program), "tty7-app": []byte(program), "tty7-server": []byte(program)}
	near.refuses("_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz", connect("", "--archive", near.archive(foreign))...)
	near.refuses("_arm64.tar.gz", connect(" PATH="+filepath.Dir(far.write("bin/uname", "#!/bin/sh\necho "+uname))+":$PATH")...)
	delete(foreign, "tty7-app")
	near.refuses("no bin/tty7-app", connect("", "--archive", near.archive(foreign))...)
	near.refuses("no such file", connect("", "--archive", "missing.tar.gz")...)
	near.refuses("takes a .tar.gz", connect("", "--archive", near.write("notes", "not an archive"))...)
	if _, err := os.Stat(far.Home + "/.local"); err == nil || near.field("machines.len", "machine", "ls") != "1" {
		t.Error("a refused install left something behind")
	}

	ours := map[string][]byte{}
	for _, name := range []string{"tty7", "tty7-server"} {
		ours[name], _ = os.ReadFile(filepath.Join(near.Bin, name))
	}
	ours["tty7-app"] = ours["tty7"][:64]
	near.ok(connect("", "--archive", filepath.Base(near.archive(ours)))...)
	if got, _ := os.ReadFile(far.Home + "/.local/bin/tty7-app"); len(got) != 64 {
		t.Errorf("the far tty7-app has %d bytes", len(got))
	}
	near.ok("-m", "box", "ls")
}
