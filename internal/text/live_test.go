package text

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"tty7/vtgrid"
)

func TestFlushingAtAnyByteGivesTheSameLines(t *testing.T) {
	const output = "one\r\n\r\n\r\n10%\r99%\rdone\r\n\ta line that wraps around\r\n\r\nfour\r\nfive\r\nlast"
	const want = "one\n\n\ndone\n\ta line that wraps around\n\nfour\nfive\nlast"
	for step := 1; step <= len(output); step++ {
		var out strings.Builder
		text := NewLive(&out, 12, 4)
		for piece := range slices.Chunk([]byte(output), step) {
			_, _ = text.Write(piece)
			_ = text.Flush()
		}
		if flushed := out.String(); text.Close() != nil || flushed+"last" != want || out.String() != want {
			t.Fatalf("in steps of %d: %q, then %q", step, flushed, out.String())
		}
	}
}

func TestOnlyTheUnfinishedLineOfASnapshotIsWritten(t *testing.T) {
	screen := vtgrid.New(20, 4)
	screen.Write([]byte("old\r\nhalf"))
	var out strings.Builder
	text, err := LiveFrom(&out, screen.AppendSnapshot(nil))
	if err != nil || text.Close() != nil || out.String() != "half\n" {
		t.Fatalf("%q, %v", out.String(), err)
	}
}

func TestTextThatMultipliesIsCut(t *testing.T) {
	if _, err := NewLive(io.Discard, 200, 50).Write(bytes.Repeat([]byte("x\x1b[65535b"), 1000)); !errors.Is(err, errTooMuchText) {
		t.Fatal(err)
	}
}
