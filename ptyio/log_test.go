package ptyio

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "7") }

type fataler interface{ Fatalf(string, ...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func memoryFile(t *testing.T) *os.File {
	file, err := os.Create(filepath.Join(t.TempDir(), "memory"))
	must(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func claimedSlot(t fataler, file *os.File, limit int64) (*Memory, *Slot) {
	must(t, file.Truncate(0))
	memory, _, err := OpenMemory(file)
	must(t, err)
	slot, err := memory.NewSlot(limit)
	must(t, err)
	slot.Log.Cut(0, []byte("snapshot 0"))
	slot.Claim(1)
	return memory, slot
}

// reopen is what the next server finds.
func reopen(t fataler, file *os.File) (*Memory, *Slot) {
	memory, slots, err := OpenMemory(file)
	if err != nil || len(slots) != 1 {
		t.Fatalf("found %d slots, %v", len(slots), err)
	}
	return memory, slots[0]
}

func noise(seed uint64, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	data[size-1] |= 1
	return data
}

// grow does what a reader and a pane do together.
func grow(t fataler, log *Log, data []byte, limit, pinned int64) {
	for piece := range slices.Chunk(data, maxRead) {
		if log.End()+int64(len(piece)) > log.Reach() {
			t.Fatalf("no room at %d", log.End())
		}
		log.area.write(piece, log.End())
		if end := log.header.end.Add(int64(len(piece))); log.SegmentFull(end, limit) {
			log.Cut(end, fmt.Appendf(nil, "snapshot %d", end))
			log.Trim(limit, pinned)
		}
	}
}

func TestLogKeepsItsLimitThroughWrapsAndKills(t *testing.T) {
	file := memoryFile(t)
	_ = flag.Set("rapid.checks", "8")
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.Int64Range(64<<10, 1<<20).Draw(t, "limit")
		memory, slot := claimedSlot(t, file, limit)
		// Begin near the place where the area wraps.
		start := slot.Log.area.size() - rapid.Int64Range(0, 1<<20).Draw(t, "before the wrap")
		slot.Log.header.end.Store(start)
		slot.Log.Cut(start, fmt.Appendf(nil, "snapshot %d", start))
		slot.Log.EvictOldest(start)
		var written []byte
		for step := range 20 {
			data := noise(uint64(step), rapid.IntRange(1, 300<<10).Draw(t, "size"))
			if rapid.Bool().Draw(t, "killed between a read and its length") {
				data = data[:min(len(data), maxRead, len(slot.Log.area.from(slot.Log.End())))]
				data[len(data)-1] |= 1
				slot.Log.area.write(data, slot.Log.End())
				memory, slot = reopen(t, file)
			} else {
				grow(t, slot.Log, data, limit, math.MaxInt64)
			}
			written = append(written, data...)
			view := slot.Log.View(slot.Log.End())
			kept := make([]byte, view.End-view.Start())
			must(t, view.Read(kept, view.Start()))
			size := int64(len(kept))
			if view.End != start+int64(len(written)) || !bytes.HasSuffix(written, kept) {
				t.Fatalf("the log ends at %d and differs from the %d bytes written", view.End-start, len(written))
			}
			if size < min(limit, int64(len(written))) || size > limit+1<<20 || memory.Kept() > size+minSegment {
				t.Fatalf("keeps %d bytes and counts %d, with a limit of %d", size, memory.Kept(), limit)
			}
			if snapshot, _ := view.Snapshot(view.Entries[0]); string(snapshot) != fmt.Sprintf("snapshot %d", view.Start()) {
				t.Fatalf("the log starts at %d with %q", view.Start(), snapshot)
			}
		}
	})
}

func TestOutputCrossesTheEndOfTheFirstPageThroughKills(t *testing.T) {
	file := memoryFile(t)
	_, slot := claimedSlot(t, file, minSegment)
	var written []byte
	for step := range 12 {
		data := noise(uint64(step), min(100, len(slot.Log.area.from(slot.Log.End()))))
		slot.Log.area.write(data, slot.Log.End())
		written = append(written, data...)
		_, slot = reopen(t, file)
	}
	kept := make([]byte, slot.Log.End())
	if must(t, slot.Log.View(slot.Log.End()).Read(kept, 0)); !bytes.Equal(kept, written) || len(kept) <= len(slot.Log.area.head) {
		t.Errorf("kept %d bytes, which differ from the %d written", len(kept), len(written))
	}
}

func TestAPaneAtItsFirstPromptWritesOnlyItsFirstPage(t *testing.T) {
	_, slot := claimedSlot(t, memoryFile(t), minSegment)
	slot.Log.Append(noise(1, 200))
	launch := slot.SaveLaunch(noise(2, 300), Span{})
	must(t, slot.SaveRecord(noise(3, 800)))
	must(t, slot.SaveRecord(noise(4, 800)))
	if len(bytes.Trim(slot.place.bytes[4<<10:outputAt+pageSize], "\x00")) != 0 {
		t.Error("it wrote beyond")
	}
	if !bytes.Equal(slot.Launch(launch), noise(2, 300)) || !bytes.Equal(slot.Record(), noise(4, 800)) || !bytes.Equal(slot.Log.Peek(0, 200), noise(1, 200)) {
		t.Error("its parts overlap")
	}
}

func TestAViewKnowsWhatWasEvictedUnderIt(t *testing.T) {
	_, slot := claimedSlot(t, memoryFile(t), minSegment)
	grow(t, slot.Log, noise(1, 1000), minSegment, math.MaxInt64)
	view := slot.Log.View(1000)
	grow(t, slot.Log, noise(2, 4*minSegment), minSegment, math.MaxInt64)
	_, err := view.Snapshot(view.Entries[0])
	if !errors.Is(err, ErrEvicted) || !errors.Is(view.Read(make([]byte, 10), 0), ErrEvicted) || view.Start() != view.End {
		t.Errorf("evicted output can still be read from %d", view.Start())
	}
}

func TestPinnedOutputIsKept(t *testing.T) {
	_, slot := claimedSlot(t, memoryFile(t), minSegment)
	grow(t, slot.Log, noise(1, MaxPinned), minSegment, 100)
	if start := slot.Log.View(slot.Log.End()).Start(); start != 0 {
		t.Errorf("evicted up to %d", start)
	}
}

func TestResizesAloneDoNotGrowTheIndexForEver(t *testing.T) {
	_, slot := claimedSlot(t, memoryFile(t), minSegment)
	for range 50_000 {
		if slot.Log.Note(Entry{Kind: Resize, Cols: 80, Rows: 24}); slot.Log.SegmentFull(0, minSegment) {
			slot.Log.Cut(0, []byte("snapshot"))
			slot.Log.Trim(minSegment, math.MaxInt64)
		}
	}
	if used := slot.Log.index.used(); used > 2*minSegment {
		t.Errorf("the index holds %d bytes", used)
	}
}

func TestRewindForgetsOnlyLaterEntries(t *testing.T) {
	file := memoryFile(t)
	_, slot := claimedSlot(t, file, minSegment)
	slot.Log.Note(Entry{Kind: Resize, Offset: 10, Cols: 80, Rows: 24})
	slot.Log.Note(Entry{Kind: Tidy, Offset: 11})
	slot.Log.Rewind(10)
	_, slot = reopen(t, file)
	if entries := slot.Log.View(0).Entries; len(entries) != 2 || entries[1].Cols != 80 || entries[1].Rows != 24 {
		t.Errorf("got %+v", entries)
	}
}

func TestASaveNeverWritesOverTheCurrentRecord(t *testing.T) {
	file := memoryFile(t)
	_, slot := claimedSlot(t, file, minSegment)
	var last []byte
	for i, size := range []int{10, 1984, 1985, 100_000, 100_000, 5, 5, 5} {
		current, next := slot.Record(), noise(uint64(i), size)
		must(t, slot.SaveRecord(next))
		if _, found := reopen(t, file); !bytes.Equal(current, last) || !bytes.Equal(found.Record(), next) {
			t.Fatalf("save %d damaged a record", i)
		}
		last = next
	}
	if slot.SaveRecord(make([]byte, 1<<20)) == nil || !bytes.Equal(slot.Record(), last) {
		t.Error("a record that does not fit was not refused whole")
	}
}

func TestAReleasedSlotComesBackEmpty(t *testing.T) {
	memory, old := claimedSlot(t, memoryFile(t), minSegment)
	grow(t, old.Log, noise(1, 3*minSegment), minSegment, math.MaxInt64)
	old.Notes.Push([]byte("secret"))
	view := old.Log.View(old.Log.End())
	old.Release()
	slot, err := memory.NewSlot(minSegment)
	must(t, err)
	if slot.place.at != old.place.at || slot.Log.End() != 0 || slot.Notes.used() != 0 || memory.Kept() != 0 {
		t.Errorf("slot at %d ends at %d, and %d bytes are counted", slot.place.at, slot.Log.End(), memory.Kept())
	}
	if len(bytes.Trim(slot.Log.area.bytes[:4*minSegment], "\x00")) != 0 || view.Read(make([]byte, 1), view.End-1) == nil {
		t.Error("the old pane's output shows through")
	}
}

func TestRingDropsItsOldest(t *testing.T) {
	_, slot := claimedSlot(t, memoryFile(t), minSegment)
	var pushed, kept [][]byte
	for i := range 1000 {
		pushed = append(pushed, noise(uint64(i), 1+i*7%3000))
		slot.Notes.Push(pushed[i])
	}
	for _, item := range slot.Notes.All() {
		kept = append(kept, item)
	}
	if len(kept) < 300 || len(kept) == len(pushed) || !slices.EqualFunc(kept, pushed[len(pushed)-len(kept):], bytes.Equal) {
		t.Errorf("the ring's %d items are not the newest", len(kept))
	}
}

func TestMemoryOfAnotherVersionIsRefused(t *testing.T) {
	file := memoryFile(t)
	memory, _ := claimedSlot(t, file, minSegment)
	memory.server.version.Store(MemoryVersion + 1)
	if _, _, err := OpenMemory(file); err == nil {
		t.Error("it was opened")
	}
}

// Memory that is mapped and read counts as used, also on macOS. On /dev/shm the file's blocks show that.
func TestErasingTouchesNoHole(t *testing.T) {
	for name, erase := range map[string]func(area){"by holes": area.erase, "by clearing": area.clearWritten} {
		file, err := os.CreateTemp("/dev/shm", "tty7-test")
		if err != nil {
			file = memoryFile(t)
		}
		defer file.Close()
		must(t, os.Remove(file.Name()))
		_, slot := claimedSlot(t, file, MaxPinned)
		slot.Log.Append(noise(1, minSegment))
		must(t, slot.KeepReply(1, 0, []byte("reply")))
		_, slot = reopen(t, file)
		erase(slot.Log.area)
		if len(bytes.Trim(slot.Log.area.bytes[:minSegment], "\x00")) != 0 {
			t.Errorf("erasing %s left output", name)
		}
		slot.Release()
		var used syscall.Stat_t
		if must(t, syscall.Fstat(int(file.Fd()), &used)); used.Blocks*512 > 1<<20 {
			t.Errorf("erasing %s left %d KiB in use", name, used.Blocks/2)
		}
	}
}
