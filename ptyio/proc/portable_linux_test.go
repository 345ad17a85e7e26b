package proc

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"testing"
)

func TestTheGuessAtAReader(t *testing.T) {
	for script, want := range map[string]bool{
		"stty raw; echo ready; exec cat":                true,
		"stty -echo; echo ready; read password":         true,
		"echo ready; exec sleep 100":                    false,
		"stty raw; echo ready; while :; do :; done":     false,
		"stty raw; echo ready; yes >/dev/null | cat -u": false,
	} {
		t.Run(script, func(t *testing.T) {
			_, master := start(t, "sh", "-c", script)
			eventually(t, "the guess is right", func() bool { return guessReader(master) == want })
		})
	}
}

func TestThePortableAnswersAreThoseOfProc(t *testing.T) {
	pid, master := start(t, "sh", "-c", "sleep 100 & sleep 100 & echo ready; wait")
	parents := map[int]int{}
	for _, p := range Tree(pid, master) {
		parents[p.Pid], _ = Parent(p.Pid)
	}
	if got := childrenAmong(parents)(pid); len(got) != 2 || !slices.Equal(got, childrenOf(pid)) {
		t.Errorf("the children are %v, not %v", got, childrenOf(pid))
	}
	if sessionIsEmpty(pid) || !sessionIsEmpty(1<<30) {
		t.Error("a session is mistaken")
	}

	if _, err := exec.LookPath("lsof"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs lsof")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	asked := []Process{{Pid: pid, Name: "sh"}, {Pid: os.Getpid(), Name: "test"}}
	if got := listeningByLsof("lsof", asked); len(got) != 1 || !slices.Equal(got, listening(asked)) {
		t.Errorf("lsof gives %v, and /proc %v", got, listening(asked))
	}
}
