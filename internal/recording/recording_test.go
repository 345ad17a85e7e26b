package recording

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/ptyio"
)

// perBlock is enough numbered lines to fill a block.
const perBlock = 20_000

func TestEveryByteAndScreenOutlastsKills(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPane(t)
		screens := map[int64][]string{}
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			switch rapid.IntRange(0, 4).Draw(t, "step") {
			case 0:
				p.count(rapid.SampledFrom([]int{1, 1, 30, 30, 5000, perBlock}).Draw(t, "lines"))
			case 1:
				p.resize(rapid.IntRange(8, 50).Draw(t, "cols"), rapid.IntRange(2, 9).Draw(t, "rows"))
			case 2:
				p.restart()
			case 3:
				check(t, p.writer.Unsynced().Sync())
			default:
				p.write(Step(rapid.IntRange(int(Fill), int(Seal)).Draw(t, "write")))
			}
			screens[p.screen.Offset()] = p.screen.ScreenLines()
		}
		p.write(rapid.SampledFrom([]Step{Flush, Close}).Draw(t, "last"))
		for name, view := range map[string]ptyio.View{"open": p.view(), "after a reboot": p.afterReboot().View()} {
			if output, dropped := raw(t, view); !bytes.Equal(output, p.printed) || dropped > 0 {
				t.Fatalf("%s: %d bytes of %d, and %d dropped", name, len(output), len(p.printed), dropped)
			}
			for offset, want := range screens {
				screen, err := output.ScreenAt(view, offset)
				if check(t, err); !slices.Equal(screen.ScreenLines(), want) {
					t.Fatalf("%s: at %d the screen is %q, not %q", name, offset, screen.ScreenLines(), want)
				}
			}
			// From the start it passes through every block, and must take each resize once.
			player, err := output.OpenPlayer(view, 0)
			check(t, cmp.Or(err, player.Play(view, view.End)))
			if got := player.Terminal.ScreenLines(); !slices.Equal(got, p.screen.ScreenLines()) {
				t.Fatalf("%s: played through, the screen is %q", name, got)
			}
		}
	})
}

func TestOutputThatTricklesIsStoredAsTightlyAsAFlood(t *testing.T) {
	stored := func(linesAtATime int) int64 {
		p := newPane(t)
		for p.lines < 2*perBlock {
			p.count(linesAtATime)
			p.write(Flush)
		}
		p.write(Close)
		check(t, p.writer.Unsynced().Sync())
		return p.describe().StoredBytes
	}
	if slow, fast := stored(50), stored(perBlock); slow > fast+fast/10 {
		t.Errorf("%d bytes in small steps, and %d in large ones", slow, fast)
	}
}

func TestFilesAreOrdinaryZstdAndPrivate(t *testing.T) {
	p := newPane(t)
	p.count(2 * perBlock)
	p.write(Flush)
	var output []byte
	for _, path := range append(p.files(), p.dir, filepath.Dir(p.files()[0])) {
		info, err := os.Stat(path)
		if check(t, err); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if data, err := os.ReadFile(path); err == nil {
			output = must(must(zstd.NewReader(nil)).DecodeAll(data, output))
		}
	}
	if !bytes.Equal(output, p.printed) {
		t.Errorf("they hold %d bytes of %d", len(output), len(p.printed))
	}
}

func TestDamageCostsOneBlock(t *testing.T) {
	for name, place := range map[string]func(*block) int64{
		"header": func(b *block) int64 { return b.detailsAt - 3 },
		"output": func(b *block) int64 { return b.outputAt + b.Stored/2 },
	} {
		p := newPane(t)
		p.count(4 * perBlock)
		p.write(Close)
		victim := p.afterReboot().index().blocks[1]
		edit(t, victim.path, func(data []byte) []byte {
			data[place(victim)] ^= 0x55
			return data
		})
		view := p.afterReboot().View()
		want := slices.Concat(p.printed[:victim.Offset], p.printed[victim.end():])
		if output, dropped := raw(t, view); !bytes.Equal(output, want) || dropped != victim.Size {
			t.Errorf("%s: %d bytes are left of %d, and %d dropped", name, len(output), len(want), dropped)
		}
		if lines := text(t, view); !strings.HasPrefix(lines, "line 1, é\n") || !strings.HasSuffix(lines, fmt.Sprintf("\nline %d, é\n", p.lines)) {
			t.Errorf("%s: the text does not go on past the damage", name)
		}
		if row := p.describe(); row.LostBytes != victim.Size || row.Problem == nil || !strings.Contains(*row.Problem, "damaged") {
			t.Errorf("%s: reported as %+v", name, row)
		}
		var cast strings.Builder
		if _, dropped, err := p.afterReboot().Export(&cast, nil); err != nil || dropped != victim.Size || strings.Count(cast.String(), `,"m",`) != 1 {
			t.Errorf("%s: the export dropped %d bytes, with error %v", name, dropped, err)
		}
	}
}

func TestATornEndCostsOnlyItself(t *testing.T) {
	p := newPane(t)
	p.write(Flush)
	p.count(10)
	p.write(Flush)
	kept, tail := slices.Clone(p.printed), p.writer.tail()
	before := must(os.Stat(tail)).Size()
	p.count(10)
	p.write(Flush)
	whole := must(os.ReadFile(tail))
	for size := int(before) + 1; size < len(whole); size++ {
		// A power cut may leave the end missing, or zeros in its place.
		for _, torn := range [][]byte{whole[:size], append(slices.Clone(whole[:size]), make([]byte, len(whole)-size)...)} {
			check(t, os.WriteFile(tail, torn, fileMode))
			if output, _ := raw(t, p.afterReboot().View()); !bytes.Equal(output, kept) || p.describe().Problem == nil {
				t.Fatalf("cut at %d of %d: %q, reported as %+v", size, len(whole), output, p.describe())
			}
		}
	}
	// After a kill the log still has it.
	check(t, os.WriteFile(tail, whole[:len(whole)-5], fileMode))
	p.restart()
	p.write(Close)
	if output, _ := raw(t, p.afterReboot().View()); !bytes.Equal(output, p.printed) || p.describe().Problem != nil {
		t.Errorf("carried on: %q, reported as %+v", output, p.describe())
	}
}

func TestATailStandsInForABlockThatAPowerCutSpoiled(t *testing.T) {
	p := newPane(t)
	p.write(Flush)
	p.count(10)
	p.write(Flush)
	p.write(Seal)
	edit(t, p.files()[0], func(data []byte) []byte { return append(data[:len(data)-20], make([]byte, 20)...) })
	if output, _ := raw(t, p.afterReboot().View()); !bytes.Equal(output, p.printed) {
		t.Errorf("left: %q", output)
	}
}

func TestADiskThatFailsLeavesAGapOnlyIfTheLogMovesOn(t *testing.T) {
	for _, movesOn := range []bool{false, true} {
		p := newPane(t)
		p.count(100)
		p.write(Seal)
		// The next tail cannot be opened.
		obstacle := p.writer.tail()
		check(t, os.Symlink(filepath.Join(p.dir, "missing", "file"), obstacle))
		p.count(100)
		if err := p.try(Flush); err == nil || p.describe().Problem == nil {
			t.Fatalf("error %v, reported as %+v", err, p.describe())
		}
		if movesOn {
			p.needed = math.MaxInt64
		}
		p.count(perBlock)
		check(t, os.Remove(obstacle))
		p.write(Close)
		output, dropped := raw(t, p.afterReboot().View())
		if row := p.describe(); dropped > 0 != movesOn || row.Problem != nil != movesOn || row.LostBytes != dropped || len(output)+int(dropped) != len(p.printed) {
			t.Errorf("moves on %v: %d bytes dropped, reported as %+v", movesOn, dropped, row)
		}
	}
}

func TestWhatWasNotToBeRecordedIsNotLost(t *testing.T) {
	p := newPane(t)
	p.print("before\x1b[2J\x1b[H")
	p.progress.From = p.screen.Offset()
	p.print("first\r\n")
	p.progress.Facts.Stopped = true
	p.write(Close)
	p.print("between\x1b[2J\x1b[H")
	p.writer, p.progress = p.store.Writer(testPane), Progress{From: p.screen.Offset()}
	p.print("second\r\n")
	p.write(Close)
	if got := text(t, p.afterReboot().View()); got != "first\nsecond\n" || p.describe().LostBytes > 0 {
		t.Errorf("recorded %q, reported as %+v", got, p.describe())
	}
}

func TestPruningTakesTheOldestFirst(t *testing.T) {
	p := newPane(t)
	p.limits.Total = 64 << 10
	p.restart()
	for range 10 {
		p.count(perBlock)
		p.write(Flush)
		check(t, cmp.Or(p.writer.Unsynced().Sync(), p.store.Prune(time.Now())))
	}
	output, dropped := raw(t, p.view())
	if row := p.describe(); row.StoredBytes > p.limits.Total || row.Problem != nil || dropped > 0 ||
		len(output) < blockSize || len(output) == len(p.printed) || !bytes.HasSuffix(p.printed, output) {
		t.Errorf("%d bytes of %d are left, reported as %+v", len(output), len(p.printed), row)
	}
	p.write(Close)
	check(t, p.store.Prune(time.Now().Add(2*p.limits.Age)))
	if left := must(os.ReadDir(p.dir)); len(left)+len(p.store.Panes()) > 0 {
		t.Errorf("past their age, %v are left", left)
	}
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	p := newPane(t)
	p.write(Seal)
	edit(t, p.files()[0], func(data []byte) []byte {
		data[12] = version + 1
		binary.LittleEndian.PutUint32(data[17:], checksum(data, data[prefixSize:][:binary.LittleEndian.Uint32(data[13:])], 0))
		return data
	})
	before := must(os.ReadFile(p.files()[0]))
	p.restart()
	if err := p.try(Close); !errors.Is(err, errNewer) || !bytes.Equal(must(os.ReadFile(p.files()[0])), before) {
		t.Errorf("error %v", err)
	}
}

func TestCommands(t *testing.T) {
	p := newPane(t)
	p.count(10)
	p.progress.Commands = []session.Command{{N: 1, From: 5}}
	p.write(Flush)
	p.progress.Commands = []session.Command{{N: 1, From: 5, To: 20, Finished: true}, {N: 2, From: 30}}
	p.write(Flush)
	got := p.afterReboot().Commands()
	if len(got) != 2 || got[0].To != 20 || !got[0].Finished || got[1].To != p.screen.Offset() {
		t.Errorf("commands %+v", got)
	}
}

func TestExport(t *testing.T) {
	p := newPane(t)
	tick := func(text string, at int64) {
		p.print(text)
		p.progress.Ticks = append(p.progress.Ticks, Tick{p.screen.Offset(), 1_700_000_000_000 + at})
	}
	tick("a<\xc3", 0)
	tick("\xa9", 1500)
	p.resize(20, 4)
	tick("\r\nb", 2250)
	p.write(Close)
	var cast strings.Builder
	_, _, err := p.afterReboot().Export(&cast, nil)
	want := `{"version":2,"width":40,"height":6,"timestamp":1700000000,"env":{"TERM":"xterm-256color"}}
[0,"o","a<"]
[1.5,"o","é"]
[1.5,"r","20x4"]
[2.25,"o","\r\nb"]
`
	if check(t, err); cast.String() != want {
		t.Errorf("got\n%swant\n%s", cast.String(), want)
	}
}

// The files were written by `tty7 run --record --name old -- printf ...` in the first version of the format.
func TestVersionOneStaysReadable(t *testing.T) {
	reader := must(must(Open("testdata/v1", Limits{})).Reader(1))
	screen, err := reader.Screen()
	check(t, err)
	if got := text(t, reader.View()); got != "red 日本\n" || len(screen.Spans()) != 1 || reader.Facts().Name != "old" {
		t.Errorf("text %q, spans %v, facts %+v", got, screen.Spans(), reader.Facts())
	}
}

// fill makes every write fail until free is called, as a full disk does.
func (p *pane) fill() (free func()) {
	dir, aside := filepath.Join(p.dir, fmt.Sprint(testPane)), p.dir+".aside"
	check(p.t, cmp.Or(os.MkdirAll(dir, dirMode), os.Rename(dir, aside), os.WriteFile(dir, nil, fileMode)))
	return func() { check(p.t, cmp.Or(os.Remove(dir), os.Rename(aside, dir))) }
}

func TestACloseThatFailsCanBeMadeAgain(t *testing.T) {
	p := newPane(t)
	p.count(1000)
	p.write(Seal)
	free := p.fill()
	p.count(2 * perBlock)
	p.resize(50, 7)
	p.count(10)
	if p.try(Close) == nil {
		t.Fatal("the disk took it")
	}
	free()
	var fromMemory strings.Builder
	exported, dropped, err := must(p.store.Reader(testPane)).Export(&fromMemory, new(p.slot.Log.View(p.screen.Offset())))
	if cast := fromMemory.String(); err != nil || dropped > 0 || exported != int64(len(p.printed)) ||
		strings.Count(cast, "é") != p.lines || strings.Count(cast, `"r","50x7"`) != 1 {
		t.Errorf("exported %d bytes of %d and dropped %d: %v", exported, len(p.printed), dropped, err)
	}
	p.write(Close)
	if output, _ := raw(t, p.afterReboot().View()); !bytes.Equal(output, p.printed) {
		t.Errorf("%d bytes of %d were recorded", len(output), len(p.printed))
	}
}

func TestWhatAFullDiskCostsIsCounted(t *testing.T) {
	p := newPane(t)
	free := p.fill()
	p.count(10)
	if p.try(Flush) == nil {
		t.Fatal("the disk took it")
	}
	p.needed = math.MaxInt64 // as when the log is full
	p.count(2 * perBlock)
	free()
	p.write(Seal)
	if row := p.describe(); row.LostBytes == 0 || row.Bytes+row.LostBytes != int64(len(p.printed)) {
		t.Errorf("with its start lost, %d bytes are reported as %+v", len(p.printed), row)
	}
	free = p.fill()
	p.count(10)
	_ = p.try(Abandon)
	free()
	if row := p.describe(); row.Problem == nil || row.Bytes+row.LostBytes != int64(len(p.printed)) {
		t.Errorf("with its end lost, %d bytes are reported as %+v", len(p.printed), row)
	}
}
