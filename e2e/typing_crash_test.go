package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// numbered is text in which a lost or repeated piece shows, and more than a terminal holds.
func numbered(format string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func acrossNewServers(t *testing.T, test func(c console, mishap func())) {
	t.Parallel()
	for _, name := range []string{"server killed", "server restarted"} {
		t.Run(name, func(t *testing.T) {
			c := bashConsole(t)
			test(c, func() { mishaps[name](c.server) })
		})
	}
}

func (c console) file(name string) string {
	c.t.Helper()
	content, err := os.ReadFile(filepath.Join(c.Dir, name))
	c.must(err)
	return string(content)
}

func TestASendCarriesOnAndIsNotInterleaved(t *testing.T) {
	acrossNewServers(t, func(c console, mishap func()) {
		text := numbered("%07d,", 15000)
		c.must(syscall.Mkfifo(filepath.Join(c.Dir, "gate"), 0o600))
		c.enter(fmt.Sprintf("stty raw -echo; echo re''ady; dd bs=1 count=1 >got 2>&-; sleep 0.1; echo be''gun; cat gate; head -c %d >>got; stty sane", len(text)+1))
		c.wait(0, "--text=ready")
		first := c.background("send", c.address, text, "--key=tab")
		c.wait(0, "--text=begun")
		mishap()
		second := c.background("send", c.address, "!")
		c.write("gate", "")
		for _, send := range []*background{first, second} {
			if result := send.finish(); result.Code != 0 {
				c.t.Fatalf("got %+v", result)
			}
		}
		c.wait(0, "--until=free")
		if got := c.file("got"); got != text+"\t!" {
			c.t.Errorf("the program read %d bytes, ending %q", len(got), got[max(0, len(got)-20):])
		}
	})
}

func TestALongExecRunsOnceAcrossANewServer(t *testing.T) {
	acrossNewServers(t, func(c console, mishap func()) {
		var pid int
		_, err := fmt.Sscan(c.ok("exec", c.address, "--", "echo $$"), &pid)
		c.must(err)
		text := numbered("%07d,", 12000)
		c.signal(pid, syscall.SIGSTOP)
		exec := c.background("exec", c.address, longEnough, "--", "echo "+text+" >>got")
		for c.Run("wait", c.address, "--until=free", "--timeout=0.05").Code == 0 {
		}
		mishap()
		c.signal(pid, syscall.SIGCONT)
		if result := exec.finish(); result.Code != 0 {
			c.t.Fatalf("got %+v", result)
		}
		if got := c.file("got"); got != text+"\n" {
			c.t.Errorf("the command wrote %d bytes", len(got))
		}
	})
}

func TestASendCarriesOnAcrossALostLink(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	text := numbered("%07d,", 15000)
	far.must(syscall.Mkfifo(filepath.Join(far.Dir, "gate"), 0o600))
	c := far.programConsole("sh", "-c", fmt.Sprintf("stty raw -echo; echo ready; dd bs=1 count=1 >got 2>&-; echo begun; cat gate; head -c %d >>got", len(text)+1))
	c.wait(0, "--text=ready")
	send := near.background("-m", "box", "send", c.address, text, "--key=tab")
	c.wait(0, "--text=begun")
	far.sshd.Signal(syscall.SIGKILL)
	c.write("gate", "")
	if result := send.finish(); result.Code != 0 {
		t.Fatalf("got %+v", result)
	}
	c.send("!")
	c.wait(0, "--until=exit")
	if got := c.file("got"); got != text+"\t!" {
		t.Errorf("the program read %d bytes, ending %q", len(got), got[max(0, len(got)-20):])
	}
}
