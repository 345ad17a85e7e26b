package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tty7/e2e/rig"
)

// manyLinks is a small fleet.
const manyLinks = 50

func init() {
	register(measure{110, "remote", "a call over a link, and -m all over many, through a real sshd", measureRemote})
}

func measureRemote(s *session) ([]row, error) {
	far, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	host, err := s.serveSSH(far.rig)
	if err != nil {
		return nil, err
	}
	one, err := s.startLinked(1, overSSH(host)...)
	if err != nil {
		return nil, err
	}
	call, err := s.remoteCall(one, far, theirs, host)
	if err != nil {
		return nil, err
	}
	links := s.scaled(manyLinks, 3)
	many, err := s.startLinked(links, overSSH(host)...)
	if err != nil {
		return nil, err
	}
	samples, err := interleave(s, s.calls()/3, s.askAll(many, links), s.askAll(one, 1))
	if err != nil {
		return nil, err
	}
	all := versusSelf(fmt.Sprintf("`-m all agents` over %d links", links), seconds, samples[0], "one link", samples[1], target{ratioToOther, atMost, 2})
	return []row{call, all}, nil
}

// serveSSH returns the ssh options that reach the rig as the host "far".
func (s *session) serveSSH(r *rig.Rig) ([]string, error) {
	sshd, err := r.StartSSHD()
	if err != nil {
		return nil, err
	}
	s.atEnd(func() error { sshd.Close(); return nil })
	config := filepath.Join(r.Dir, "ssh_config")
	return []string{"-F", config}, os.WriteFile(config, []byte(sshd.Host("far")), 0o600)
}

// startLinked starts a server with links named m0, m1 and so on, each with a carrier of its own.
func (s *session) startLinked(links int, route ...string) (*tty7Server, error) {
	near, err := s.startTty7()
	for i := 0; i < links && err == nil; i++ {
		_, err = s.output(near.command(append([]string{"machine", "connect", "--name", fmt.Sprint("m", i)}, route...)...))
	}
	return near, err
}

func (s *session) remoteCall(near, far *tty7Server, theirs *tmuxServer, host []string) (row, error) {
	ourPane, ourErr := far.openShell()
	theirPane, theirErr := theirs.openShell()
	if err := errors.Join(ourErr, theirErr); err != nil {
		return row{}, err
	}
	ssh := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(s.ctx, "ssh", slices.Concat(host, []string{"-S", filepath.Join(near.rig.Dir, "master")}, args)...)
		cmd.Env = near.rig.Env
		return cmd
	}
	// The master goes into the background once it is ready, and ends with the sshd.
	if _, err := s.output(ssh("-M", "-N", "-f", "far")); err != nil {
		return row{}, err
	}
	samples, err := interleave(s, s.calls(),
		s.timedCall(func() *exec.Cmd { return near.command("-m", "m0", "capture", ourPane.String(), "--screen") }, prompt),
		s.timedCall(func() *exec.Cmd { return ssh("far", quoted(theirs.screenCommand(theirPane).Args...)) }, prompt))
	if err != nil {
		return row{}, err
	}
	_, err = s.output(ssh("-O", "check", "far"))
	return versusTmux("One call on another machine (`-m`, or ssh with a warm master)", seconds, samples[0], samples[1], target{ratioToOther, atMost, 0.5}), err
}

// askAll is a trial that fails unless every link, and this machine, answered.
func (s *session) askAll(near *tty7Server, links int) func() (float64, error) {
	return func() (float64, error) {
		elapsed, output, err := s.timed(near.command("-m", "all", "agents", "--json"))
		if answers := strings.Count(output, `"result":{`); err == nil && answers != links+1 {
			err = fmt.Errorf("%d of %d machines answered: %.500s", answers, links+1, output)
		}
		return elapsed, err
	}
}

func overSSH(host []string) []string { return append([]string{"far", "--"}, host...) }

// via is the --via command that reaches a server with no ssh. Its process becomes the bridge.
func via(far *tty7Server) string {
	return "exec " + quoted("env", "HOME="+far.rig.Home, "TTY7_CONFIG_DIR="+far.rig.ConfigDir)
}
