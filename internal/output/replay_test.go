package output

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"tty7/ptyio"
	"tty7/vtgrid"
)

func init() { _ = flag.Set("rapid.seed", "7") }

type tester interface {
	Fatalf(string, ...any)
	Cleanup(func())
}

func must(t tester, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// A recorder is a pane with a pipe for its terminal.
type recorder struct {
	log     *ptyio.Log
	live    *vtgrid.Terminal
	program *os.File
	arrived chan struct{}
}

// newMemory stays off the disk where it can, since freeing pages there is a hundred times slower.
func newMemory(t *testing.T) *ptyio.Memory {
	file, err := os.CreateTemp("/dev/shm", "tty7-test")
	if err != nil {
		file, err = os.Create(filepath.Join(t.TempDir(), "memory"))
	}
	must(t, err)
	must(t, os.Remove(file.Name()))
	t.Cleanup(func() { _ = file.Close() })
	memory, _, err := ptyio.OpenMemory(file)
	must(t, err)
	return memory
}

func newRecorder(t tester, memory *ptyio.Memory) *recorder {
	slot, err := memory.NewSlot(1 << 20)
	must(t, err)
	var ends [2]int
	must(t, syscall.Pipe(ends[:]))
	must(t, syscall.SetNonblock(ends[0], true))
	master := os.NewFile(uintptr(ends[0]), "master")
	r := &recorder{log: slot.Log, live: vtgrid.New(20, 5), program: os.NewFile(uintptr(ends[1]), "program"), arrived: make(chan struct{}, 1)}
	reader := ptyio.StartReader(master, slot.Log, func(bool) {
		select {
		case r.arrived <- struct{}{}:
		default:
		}
	}, func(read func()) { go read() })
	reader.Allow(slot.Log.Reach())
	t.Cleanup(func() {
		reader.Stop()
		slot.Release()
		_, _ = master.Close(), r.program.Close()
	})
	r.cut()
	return r
}

func (r *recorder) print(text string) {
	_, _ = r.program.WriteString(text)
	for r.live.Write([]byte(text)); r.log.End() < r.live.Offset(); {
		<-r.arrived
	}
}

func (r *recorder) cut() { r.log.Cut(r.live.Offset(), r.live.AppendSnapshot(nil)) }

func (r *recorder) note(entry ptyio.Entry) {
	entry.Offset = r.live.Offset()
	r.log.Note(entry)
	ApplyEntry(r.live, entry)
}

func (r *recorder) all() Range { return Range{r.log.View(r.log.End()), 0, r.log.End()} }

func rendered(t tester, r Range, scope vtgrid.Scope, tail int) (string, int64) {
	var out strings.Builder
	dropped, err := r.Text(&out, scope, tail)
	must(t, err)
	return out.String(), dropped
}

var pieces = []string{
	"word ", "a line that is longer than the screen is wide", "\r\n", "\r\n", "\r\n", "\r", "日本", "\xe6", "\x97\xa5", "e\u0301",
	"\x1b[", "31m", "\x1b[K", "\x1b[2A", "\x1b[2;4r", "\x1b[r", "\x1b[?1049h", "\x1b[?1049l", "\x1b]0;title", "\a",
}

func record(t *rapid.T, memory *ptyio.Memory) *recorder {
	r := newRecorder(t, memory)
	for range rapid.IntRange(1, 120).Draw(t, "steps") {
		switch rapid.IntRange(0, 12).Draw(t, "what") {
		case 0, 1:
			r.cut()
		case 2:
			r.note(ptyio.Entry{Kind: ptyio.Resize, Cols: rapid.IntRange(2, 30).Draw(t, "cols"), Rows: rapid.IntRange(1, 8).Draw(t, "rows")})
		default:
			r.print(rapid.SampledFrom(pieces).Draw(t, "piece"))
		}
	}
	return r
}

func TestAnySnapshotPlusReplayIsTheLiveScreen(t *testing.T) {
	memory := newMemory(t)
	rapid.Check(t, func(t *rapid.T) {
		r := record(t, memory)
		view := r.all().View
		player, err := OpenPlayer(view, rapid.Int64Range(0, view.End).Draw(t, "from"))
		must(t, err)
		must(t, player.Play(view, view.End))
		if got := player.Terminal; !slices.Equal(got.ScreenLines(), r.live.ScreenLines()) || got.Cursor() != r.live.Cursor() ||
			got.Modes() != r.live.Modes() || !slices.Equal(got.Spans(), r.live.Spans()) {
			t.Fatalf("replayed %q, live %q", got.ScreenLines(), r.live.ScreenLines())
		}
	})
}

func TestTailIsTheEndOfTheWhole(t *testing.T) {
	memory := newMemory(t)
	rapid.Check(t, func(t *rapid.T) {
		all, count := record(t, memory).all(), rapid.IntRange(1, 12).Draw(t, "tail")
		end := func(whole string) string {
			lines := slices.Collect(strings.Lines(whole))
			return strings.Join(lines[max(0, len(lines)-count):], "")
		}
		whole, _ := rendered(t, all, vtgrid.Everything, 0)
		if got, _ := rendered(t, all, vtgrid.Everything, count); got != end(whole) {
			t.Fatalf("text tail %q of %q", got, whole)
		}
		var raw, rawTail bytes.Buffer
		_, _ = all.Raw(&raw)
		if _, _ = all.Tail(count).Raw(&rawTail); rawTail.String() != end(raw.String()) {
			t.Fatalf("raw tail %q of %q", &rawTail, &raw)
		}
	})
}

func TestEvictedOutputIsCountedAndTheRestGiven(t *testing.T) {
	r := newRecorder(t, newMemory(t))
	for n := range 3 {
		r.print(fmt.Sprintf("line %d\r\n", n))
		r.cut()
	}
	all := r.all()
	r.log.EvictOldest(math.MaxInt64)
	if got, dropped := rendered(t, all, vtgrid.Changes, 0); got != "line 1\nline 2\n" || dropped != 8 {
		t.Errorf("got %q, with %d dropped", got, dropped)
	}
	var raw bytes.Buffer
	if dropped, _ := all.Raw(&raw); raw.String() != "line 1\r\nline 2\r\n" || dropped != 8 {
		t.Errorf("got %q, with %d dropped", &raw, dropped)
	}
}

func TestSkippedOutputIsNotReplayed(t *testing.T) {
	r := newRecorder(t, newMemory(t))
	r.print("before ")
	r.log.Note(ptyio.Entry{Kind: ptyio.Skip, Offset: 7, To: 13})
	r.print("poisonafter")
	if got, _ := rendered(t, r.all(), vtgrid.Everything, 0); got != "before after\n" {
		t.Errorf("got %q", got)
	}
}

func TestTextKeepsTabsFromBeforeASnapshot(t *testing.T) {
	r := newRecorder(t, newMemory(t))
	r.print("all:\r\n\tgo build\r\n")
	r.cut()
	span := r.all()
	span.From = span.To
	if got, _ := rendered(t, span, vtgrid.Everything, 0); got != "all:\n\tgo build\n" {
		t.Errorf("got %q", got)
	}
}

func TestTextThatMultipliesIsCutAndSaysSo(t *testing.T) {
	r := newRecorder(t, newMemory(t))
	r.note(ptyio.Entry{Kind: ptyio.Resize, Cols: 200, Rows: 50})
	r.print(strings.Repeat("x\x1b[65535b", 5000))
	var out strings.Builder
	if _, err := r.all().Text(&out, vtgrid.Isolated, 0); !errors.Is(err, ErrTooMuchText) || out.Len() < freeText || out.Len() > 2*freeText {
		t.Errorf("%d bytes, and %v", out.Len(), err)
	}
}
