package output

import (
	"bytes"
	"testing"

	"tty7/vtgrid"
)

func TestEchoIsPassedOver(t *testing.T) {
	const prompt, command = "$ \x1b]133;B\a", "\x1b]133;C\a"
	atPrompt := Typed{Text: "make; echo DONE", AtPrompt: true, Echoed: true, Entered: true}
	ahead := Typed{Text: "make; echo DONE", Echoed: true, Entered: true}
	for _, row := range []struct {
		name         string
		typed        Typed
		output, want string
	}{
		{"the echo", atPrompt, "make; echo DONE\r\n" + command, ""},
		{"the output", atPrompt, "make; echo DONE\r\n" + command + "DONE\r\n", "DONE"},
		{"a suggestion", atPrompt, "make test; echo DONE", ""},
		{"echoed by the terminal and then the shell", ahead, "make; echo DONE\r\n" + prompt + "make; echo DONE\r\n" + command, ""},
		{"half an echo", Typed{Text: "DONE or not", Echoed: true}, "DONE o", ""},
		{"output like the echo", Typed{Text: "DONE", Echoed: true}, "DONE\r\nDONE\r\n", "DONE"},
		{"no echo", Typed{Text: "DONE"}, "DONE", "DONE"},
		{"a background job at a later prompt", atPrompt, "make; echo DONE\r\n" + command + prompt + "is DONE", "is DONE"},
		{"text lost in a restart", Typed{Echoed: true}, "echo DONE\r\nall DONE\r\n", "all DONE"},
	} {
		matches := func(line []byte) bool { return bytes.Contains(line, []byte("DONE")) }
		s := &Seeker{pattern: compile(t, "DONE"), ctx: t.Context(), echo: newEcho(row.typed, matches)}
		s.follow(&Player{Terminal: vtgrid.New(80, 5)})
		s.player.Terminal.Write([]byte(row.output))
		s.searchScreen()
		var got string
		if s.found != nil {
			got = *s.found
		}
		if got != row.want {
			t.Errorf("%s: found %q, want %q", row.name, got, row.want)
		}
	}
}
