package recording

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

func init() { _ = flag.Set("rapid.seed", "7") }

const testPane = 7

type tester interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

func check(t tester, err error) {
	if t.Helper(); err != nil {
		t.Fatalf("%v", err)
	}
}

// A pane does with its log what the actor does, and keeps the least that it may.
type pane struct {
	t      tester
	dir    string
	limits Limits
	store  *Store
	writer *Writer
	memory *ptyio.Memory
	slot   *ptyio.Slot
	screen *vtgrid.Terminal

	progress Progress
	needed   int64
	printed  []byte
	lines    int
}

// fastDir stays off the disk where it can, since syncing and freeing pages there is slow.
func fastDir(t tester) string {
	dir, err := os.MkdirTemp("/dev/shm", "tty7-test")
	if err != nil {
		dir, err = os.MkdirTemp("", "tty7-test")
	}
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func newPane(t tester) *pane {
	dir := fastDir(t)
	file, err := os.Create(filepath.Join(dir, "memory"))
	check(t, err)
	p := &pane{t: t, dir: filepath.Join(dir, "recordings"), limits: Limits{Total: 1 << 30, Age: time.Hour}, screen: vtgrid.New(40, 6)}
	p.memory, _, err = ptyio.OpenMemory(file)
	check(t, err)
	p.slot, err = p.memory.NewSlot(64 << 10)
	check(t, err)
	t.Cleanup(func() {
		p.slot.Release()
		_ = file.Close()
	})
	p.slot.Log.Cut(0, p.screen.AppendSnapshot(nil))
	p.slot.Claim(testPane)
	p.restart()
	return p
}

// restart is a new server, which knows only the files and the log.
func (p *pane) restart() {
	var err error
	p.store, err = Open(p.dir, p.limits)
	check(p.t, err)
	p.writer, p.memory.ArchiveOf = p.store.Writer(testPane), p.store.Archive
}

func (p *pane) print(text string) {
	log := p.slot.Log
	for chunk := range slices.Chunk([]byte(text), 16<<10) {
		log.Append(chunk)
		p.screen.Write(chunk)
		if log.SegmentFull(log.End(), 64<<10) {
			log.Cut(log.End(), p.screen.AppendSnapshot(nil))
			log.Trim(64<<10, p.needed)
		}
	}
	p.printed = append(p.printed, text...)
}

// count prints more numbered lines.
func (p *pane) count(lines int) {
	var text []byte
	for range lines {
		p.lines++
		text = fmt.Appendf(text, "line %d, é\r\n", p.lines)
	}
	p.print(string(text))
}

func (p *pane) resize(cols, rows int) {
	p.slot.Log.Note(ptyio.Entry{Kind: ptyio.Resize, Offset: p.screen.Offset(), Cols: cols, Rows: rows})
	p.screen.Resize(cols, rows)
}

func (p *pane) try(step Step) (err error) {
	p.progress.Step = step
	p.progress.Facts.Cols, p.progress.Facts.Rows = p.screen.Size()
	p.needed, err = p.writer.Append(p.slot.Log.View(p.screen.Offset()), p.progress)
	p.progress.Ticks, p.progress.Commands = nil, nil
	return err
}

func (p *pane) write(step Step) {
	p.t.Helper()
	check(p.t, p.try(step))
}

// view is the log with the recording before it.
func (p *pane) view() ptyio.View { return p.memory.View(p.slot.Log.View(p.screen.Offset()).Extent()) }

// afterReboot has only the files.
func (p *pane) afterReboot() *Reader {
	p.restart()
	reader, err := p.store.Reader(testPane)
	check(p.t, err)
	return reader
}

func (p *pane) files() []string {
	files, err := filepath.Glob(filepath.Join(p.dir, "*", "*"))
	check(p.t, err)
	return files
}

func (p *pane) describe() messages.Recording {
	row, _ := p.store.Describe(testPane)
	return row
}

func raw(t tester, view ptyio.View) (data []byte, dropped int64) {
	var out bytes.Buffer
	dropped, err := output.Range{View: view, From: view.Start(), To: view.End}.Raw(&out)
	check(t, err)
	return out.Bytes(), dropped
}

func text(t tester, view ptyio.View) string {
	var out strings.Builder
	_, err := output.Range{View: view, From: view.Start(), To: view.End}.Text(&out, vtgrid.Everything, 0)
	check(t, err)
	return out.String()
}

func edit(t tester, path string, change func([]byte) []byte) {
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, change(data), fileMode))
}
