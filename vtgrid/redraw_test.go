package vtgrid

import (
	"reflect"
	"slices"
	"testing"
)

func TestARedrawnTerminalCarriesOnAlike(t *testing.T) {
	const next = "xyzzy\r\n\r\n\r\nq\x1b[?1049lend"
	for _, output := range []string{
		"a\r\n\x1b[1;4:3;38;2;1;2;3;48;5;200mb日\x1b[m c",
		"\x1b]8;;http://example.com\x1b\\link\x1b]8;;\x1b\\ \x1b[31m",
		"0123456789wrapped", "0123456789", "01234567日",
		"shell\r\n$ \x1b[?1049h\x1b[44m\x1b[2J\x1b[3;3Htui\x1b[?25l",
		"top\x1b[2;3r\x1b[?6h\x1b[2;2Hin", "\x1b[?7l\x1b[4habcdefgh\x1b[H", "\x1b(0lqk",
	} {
		original, redrawn := New(10, 4), New(10, 4)
		original.Write([]byte(output))
		redrawn.Write([]byte("old\x1b[?1049h\x1b[7m\x1b[2;3rtext\x1b]0;cut"))
		redrawn.Write(original.AppendRedraw(nil))
		for _, more := range []string{"", next[:10], next[10:]} {
			original.Write([]byte(more))
			redrawn.Write([]byte(more))
			if !slices.Equal(redrawn.ScreenLines(), original.ScreenLines()) || !reflect.DeepEqual(redrawn.Spans(), original.Spans()) ||
				redrawn.Cursor() != original.Cursor() || redrawn.Wrapped(0) != original.Wrapped(0) {
				t.Errorf("%q, then %q: %q at %v, not %q at %v", output, more, redrawn.ScreenLines(), redrawn.Cursor(), original.ScreenLines(), original.Cursor())
			}
		}
	}
}
