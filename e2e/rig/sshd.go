package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// SSHDProgram is OpenSSH's server, which is not on an ordinary user's PATH.
const SSHDProgram = "/usr/sbin/sshd"

// An SSHD lets the current user into a rig, on a loopback port and with throwaway keys. It owns the
// port and runs one sshd for each connection, as inetd does, so it can break them one by one.
type SSHD struct {
	Port int
	// Key is the private key that it accepts, and KnownHosts a file that holds its host key.
	Key, KnownHosts string

	config   string
	listener *net.TCPListener
	running  sync.WaitGroup

	mu       sync.Mutex
	groups   map[int]bool
	refusing bool
}

// StartSSHD serves until Close.
func (r *Rig) StartSSHD() (*SSHD, error) {
	dir := filepath.Join(r.Dir, "sshd")
	s := &SSHD{Key: dir + "/key", KnownHosts: dir + "/known_hosts", config: dir + "/config", groups: map[int]bool{}}
	err := errors.Join(os.Mkdir(dir, 0o700), MakeSSHKey(s.Key), MakeSSHKey(dir+"/host"))
	if err == nil && os.Geteuid() == 0 {
		err = os.MkdirAll("/run/sshd", 0o755) // Root's sshd needs it, and only its service makes it.
	}
	if err != nil {
		return nil, err
	}
	hostKey, err := os.ReadFile(dir + "/host.pub")
	if err != nil {
		return nil, err
	}
	config := fmt.Sprintf(`HostKey %q
AuthorizedKeysFile %q
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
PermitOpen 127.0.0.1:*
SetEnv "%s"
`, dir+"/host", s.Key+".pub", strings.Join(r.Env, `" "`))
	err = errors.Join(os.WriteFile(s.config, []byte(config), 0o600), os.WriteFile(s.KnownHosts, append([]byte("rig "), hostKey...), 0o600))
	if err != nil {
		return nil, err
	}
	if s.listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}); err != nil {
		return nil, err
	}
	s.Port = s.listener.Addr().(*net.TCPAddr).Port
	s.running.Go(s.accept)
	return s, nil
}

// MakeSSHKey writes a new key to path, and its public half to path.pub.
func MakeSSHKey(path string) error {
	if output, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path).CombinedOutput(); err != nil {
		return fmt.Errorf("ssh-keygen: %w: %s", err, output)
	}
	return nil
}

// Host is a block of ssh_config that reaches this sshd as alias, with none of the user's own files.
func (s *SSHD) Host(alias string) string {
	return fmt.Sprintf(`Host %s
HostName 127.0.0.1
Port %d
HostKeyAlias rig
UserKnownHostsFile %q
GlobalKnownHostsFile /dev/null
IdentityFile %q
IdentitiesOnly yes
IdentityAgent none
KexAlgorithms curve25519-sha256
`, alias, s.Port, s.KnownHosts, s.Key)
}

func (s *SSHD) accept() {
	for {
		conn, err := s.listener.AcceptTCP()
		if err != nil {
			return
		}
		s.serve(conn)
	}
}

// serve drops the connection if it cannot start an sshd, which the client then reports.
func (s *SSHD) serve(conn *net.TCPConn) {
	defer conn.Close()
	_ = conn.SetNoDelay(false) // As a listening sshd would find it.
	socket, err := conn.File()
	if err != nil {
		return
	}
	defer socket.Close()
	sshd := exec.Command(SSHDProgram, "-i", "-f", s.config, "-E", s.config+".log")
	sshd.Stdin, sshd.Stdout, sshd.SysProcAttr = socket, socket, &syscall.SysProcAttr{Setpgid: true}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusing || sshd.Start() != nil {
		return
	}
	s.groups[sshd.Process.Pid] = true
	s.running.Go(func() {
		_ = sshd.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.groups, sshd.Process.Pid)
	})
}

// Signal signals the sshd of each open connection: SIGKILL cuts them and SIGSTOP freezes them.
func (s *SSHD) Signal(signal syscall.Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for group := range s.groups {
		_ = syscall.Kill(-group, signal) // It may just have ended.
	}
}

// Refuse says whether new connections are dropped.
func (s *SSHD) Refuse(refusing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusing = refusing
}

// Close ends every connection.
func (s *SSHD) Close() {
	s.listener.Close()
	s.Refuse(true)
	s.Signal(syscall.SIGKILL)
	s.running.Wait()
}
