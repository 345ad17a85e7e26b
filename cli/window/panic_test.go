package window

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"tty7/vtgrid"
)

func TestAPanicInAGoroutineRestoresTheTerminal(t *testing.T) {
	const inChild = "TTY7_TEST_PANIC"
	if os.Getenv(inChild) != "" {
		panicInATakenTerminal(t)
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	master, err := pty.Start(child)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = master.Close() }()
	// A pty's end is an error on Linux.
	sent, _ := io.ReadAll(master)
	if child.Wait() == nil || !strings.Contains(string(sent), setUp) {
		t.Fatalf("the child did not take the terminal and die: %q", sent)
	}
	screen := vtgrid.New(200, 100)
	screen.Write(sent)
	if screen.Modes() != (vtgrid.Modes{}) || !screen.Cursor().Visible {
		t.Errorf("left %+v, %+v", screen.Modes(), screen.Cursor())
	}
	// Only a terminal that is no longer raw turns the newline into both characters.
	if !strings.Contains(string(sent), "panic: on purpose\r\n") {
		t.Errorf("the message is not readable: %q", sent)
	}
}

func panicInATakenTerminal(t *testing.T) {
	outer, err := openTerminal(true, false, func() {})
	if err == nil {
		err = outer.take()
	}
	if err != nil {
		t.Fatal(err)
	}
	(&window{terminal: outer}).spawn(func() { panic("on purpose") })
	select {}
}
