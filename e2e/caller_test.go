package e2e

import (
	"net"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPanesHaveTheirCallersLimits(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	as := func(script string) (string, int) {
		caller := exec.CommandContext(t.Context(), "sh", "-c", "umask 027; ulimit -Sn 200; ulimit -Hn 300; "+script)
		caller.Dir, caller.Env = s.Dir, s.Env
		output, _ := caller.CombinedOutput()
		return string(output), caller.ProcessState.ExitCode()
	}
	const report, want = "umask; ulimit -Sn; ulimit -Hn; env | grep -c LIMITS; true", "0027\n200\n300\n0"
	if got, _ := as("tty7 run --plain -- sh -c '" + report + "'"); got != want+"\n" {
		t.Fatalf("got %q", got)
	}
	made, _ := as("tty7 new --json")
	console{s, "%" + field(t, made, "pane")}.prints(report, want)
	s.write("orphan", "#!/no/such/interpreter\n")
	for _, command := range []string{"no-such-command", "./orphan"} {
		if got, code := as("tty7 run -- " + command); code != 127 {
			t.Fatalf("%s: exit %d, %s", command, code, got)
		}
	}
}

func TestOldPanesReachTheAgentOfANewLogin(t *testing.T) {
	s := newDesk(t)
	login := func(name string) *net.UnixListener {
		agent, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(s.Dir, name)})
		if err != nil {
			t.Skip(err) // The temporary directory's path is too long.
		}
		agent.SetUnlinkOnClose(false)
		t.Cleanup(func() { agent.Close() })
		s.Env = append(s.Env, "SSH_AUTH_SOCK="+agent.Addr().String())
		return agent
	}
	first := login("1")
	orphaned := s.shellConsole("bash")
	login("2")
	kept := s.shellConsole("bash")
	const target = `readlink "$SSH_AUTH_SOCK"`
	orphaned.prints(target, s.Dir+"/1")

	first.Close()
	login("3")
	s.terminal(80, 24, "exec tty7 attach "+kept.address).shows(`detach`)
	orphaned.prints(target, s.Dir+"/3")
	kept.prints(target, s.Dir+"/2")
}

func TestDirectoryThatIsDeletedKeepsItsPath(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.programConsole("sh", "-c", "mkdir gone; cd gone; rmdir ../gone; echo done; exec cat")
	c.wait(0, "--text=done")
	c.has(c.json(0, "pane", "ls"), "panes.0.cwd", s.Dir+"/gone")
}
