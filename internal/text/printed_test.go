package text_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tty7/internal/text"
	"tty7/internal/text/texttest"
)

func drawn(t *testing.T, cols, rows int, output string, flushEvery int) string {
	t.Helper()
	var got strings.Builder
	live := text.NewLive(&got, cols, rows)
	for i, b := range []byte(strings.ReplaceAll(output, "\n", "\r\n")) {
		_, err := live.Write([]byte{b})
		if err == nil && i%flushEvery == 0 {
			err = live.Flush()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := live.Close(); err != nil {
		t.Fatal(err)
	}
	return got.String()
}

func TestPlainLinesComeBackAsPrinted(t *testing.T) {
	random := rand.New(rand.NewPCG(26, 1))
	for range 3000 {
		cols, rows := 2+random.IntN(30), 1+random.IntN(8)
		printed := texttest.Plain(random, cols)
		if got := drawn(t, cols, rows, printed, 1+random.IntN(200)); got != printed {
			t.Fatalf("at %dx%d:\n got %q\nwant %q", cols, rows, got, printed)
		}
	}
}

func TestWhatWasErasedIsNotPrinted(t *testing.T) {
	for output, want := range map[string]string{
		"loading\r       \rdone\n":                  "done\n",
		"a\nloading\r       \r":                     "a\n",
		"a\nloading\r\x1b[K":                        "a\n",
		"1%\n2%\n\x1b[2A\x1b[Jdone\n":               "done\n",
		"\x1b[H\x1b[2J":                             "",
		"a\x1b[H\x1b[2Jb":                           "a\nb",
		"\x1b[?1049hfull\n\nscreen\x1b[?1049lafter": "after",
		"\x1b[31mred \x1b[m\x1b[K\n":                "red \n",
	} {
		if got := drawn(t, 20, 5, output, 1000); got != want {
			t.Errorf("%q gives %q, want %q", output, got, want)
		}
	}
}
