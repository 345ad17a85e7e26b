package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALinkKeepsTheForwardsThatItIsGiven(t *testing.T) {
	t.Parallel()
	far, near := newFarMachine(t), newServer(t)
	short, err := os.MkdirTemp("", "tty7-")
	near.must(err)
	defer os.RemoveAll(short)
	socket := filepath.Join(short, "forward")
	near.write("ssh_config", far.sshd.Host("box")+"IgnoreUnknown StdinNull\nStdinNull yes\n")
	near.ok("machine", "connect", "box", "--", "-F", "ssh_config", "-L", fmt.Sprint(socket, ":127.0.0.1:", far.sshd.Port))

	conn, err := net.Dial("unix", socket)
	near.must(err)
	defer conn.Close()
	if banner, _ := bufio.NewReader(conn).ReadString('\n'); !strings.HasPrefix(banner, "SSH-") {
		t.Errorf("the forward gave %q", banner)
	}
}

func TestALinkNeverBecomesTheMasterOfAJumpHost(t *testing.T) {
	t.Parallel()
	far, jump, near := newFarMachine(t), newFarMachine(t), newServer(t)
	short, err := os.MkdirTemp("", "tty7-")
	near.must(err)
	defer os.RemoveAll(short)
	master := filepath.Join(short, "master")
	near.write("ssh_config", jump.sshd.Host("jump")+"ControlMaster auto\nControlPath "+master+"\n"+far.sshd.Host("box")+"ProxyJump jump\n")
	near.ok("machine", "connect", "box", "--", "-F", "ssh_config")
	if _, err := os.Stat(master); err == nil {
		t.Error("the user's own sessions to the jump host would share the link's connection, and end with it")
	}
}
