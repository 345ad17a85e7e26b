package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tty7/internal/deadline"
	"tty7/internal/recording"
	"tty7/messages"
	"tty7/ptyio"
)

func (s *server) recordingFiles(pane string) []string {
	files, _ := filepath.Glob(filepath.Join(s.dir().Recordings(), strings.TrimPrefix(pane, "%"), "*"))
	return files
}

func TestOutputReachesTheDiskByItselfAndOutlastsAPowerCut(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane("--record", "--", "sh", "-c", "read _; echo last words; exec cat")
	s.ok("send", pane, "--enter")
	s.ok("wait", pane, "--text", "last words")
	// A copy of the files, taken while the server runs, is what a power cut would leave.
	written, err := deadline.Poll(t.Context(), time.Minute, func() bool {
		copied := filepath.Join(t.TempDir(), "recordings")
		if os.CopyFS(copied, os.DirFS(s.dir().Recordings())) != nil {
			return false
		}
		store, _ := recording.Open(copied, recording.Limits{})
		reader, _ := store.Reader(1)
		if reader == nil {
			return false
		}
		screen, err := reader.Screen()
		return err == nil && slices.Contains(screen.ScreenLines(), "last words")
	})
	if !written {
		t.Fatalf("the output was not written: %v", err)
	}
}

func TestAStuckDiskCostsAGapAndNeverStallsThePane(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane()
	s.ok("record", "start", pane)
	s.ok("exec", pane, "--", "echo start")
	s.ok("export", pane) // which has all so far written
	// Opening a FIFO to write blocks until someone reads it.
	part := s.recordingFiles(pane)[0]
	aside, fifo := filepath.Join(s.Dir, "part"), filepath.Join(s.Dir, "fifo")
	s.must(errors.Join(os.Rename(part, aside), syscall.Mkfifo(fifo, 0o600), os.Link(fifo, part)))
	s.ok("exec", "-q", pane, "--", "seq -f %0100g 120000; echo end")

	s.must(os.Rename(aside, part))
	reader, err := os.OpenFile(fifo, os.O_RDWR, 0)
	s.must(err)
	defer reader.Close()
	var kept messages.Recording
	s.decode(&kept, "record", "stop", pane)
	if kept.LostBytes == 0 || kept.Problem == nil || kept.Bytes < ptyio.MaxPinned {
		t.Errorf("reported as %+v", kept)
	}
	s.ok("pane", "close", pane)
	if got := s.exits(0, "grep", "^end$", pane); !strings.Contains(got.Stderr, "were not searched") {
		t.Errorf("grep did not tell of the gap: %+v", got)
	}
	if got := s.exits(0, "capture", "-q", pane, "--plain"); !strings.Contains(got.Stderr, "missing") {
		t.Errorf("capture did not tell of the gap: %+v", got)
	}
}

func TestAsciinemaPlaysAnExportToTheSameScreen(t *testing.T) {
	t.Parallel()
	needs(t, "asciinema", "vim")
	s := newServer(t)
	s.Env = append(s.Env, "LC_ALL=C.UTF-8")
	pane := s.pane("--cols", "70", "--rows", "20", "--", "vim", "--clean", "-c", "set number", s.write("a.sh", "# café 日本\necho 'hello'\n"))
	s.ok("wait", pane, "--text", "hello")
	// It starts late, so the export must draw what was there.
	s.ok("record", "start", pane)
	s.ok("send", pane, "Goadded ─┼─", "--key", "escape")
	s.ok("send", pane, ":echo 6*7", "--enter")
	s.ok("wait", pane, "--text", "42")
	s.ok("wait", pane, "--until", "input")
	cast := filepath.Join(s.Dir, "vim.cast")
	s.ok("export", pane, "-o", cast)

	// The player passes on vim's queries, and would echo the answers.
	player := s.pane("--cols", "70", "--rows", "20", "--", "sh", "-c", `stty -echo; exec asciinema play --speed 1000 "$0"`, cast)
	if code := s.field("exit_code", "wait", player, "--until", "exit"); code != "0" {
		t.Fatalf("asciinema exited %s:\n%s", code, s.ok("capture", player, "--plain"))
	}
	if got, want := s.ok("screenshot", player, "--format", "ansi"), s.ok("screenshot", pane, "--format", "ansi"); got != want || !strings.Contains(got, "added ─┼─") {
		t.Errorf("it played to\n%s\nand not\n%s", got, want)
	}
}

func TestMCPSeesSearchesAndClicks(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := `{"pane":"` + s.pane("--", "sh", "-c", `stty raw -echo; printf '\033[?1000;1006hready'; exec cat -v`) + `"`
	m := s.mcp()
	m.gives("wait", `{"panes":[1],"screen":true,"text":"ready"}`, `"matched":true`)
	m.gives("send", pane+`,"click":"1,2"}`, `"bytes":0`)
	m.gives("wait", `{"panes":[1],"screen":true,"text":"<0;2;3m"}`, `"matched":true`)
	m.gives("grep", `{"pattern":"^rea"}`, `"line":"ready^[[<0;2;3M`)
	result, err := m.CallTool(t.Context(), &mcp.CallToolParams{Name: "screenshot", Arguments: json.RawMessage(pane + "}")})
	s.must(err)
	shown, isImage := result.Content[len(result.Content)-1].(*mcp.ImageContent)
	if !isImage || string(shown.Data) != s.ok("screenshot", "%1") {
		t.Errorf("the screenshot is not the command line's: %+v", result)
	}
}

func TestAShutdownWritesTheLastOutput(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane("--record", "--", "sh", "-c", "read _; echo last words; exec cat")
	s.ok("send", pane, "--enter")
	s.ok("wait", pane, "--text", "last words")
	s.signal(s.status().KeeperPid, syscall.SIGTERM)
	s.ok("server", "restart", "--hard")
	s.ok("grep", "last words", pane)
}

func TestARecordingThatCannotBeStoppedLosesNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := console{s, s.pane("--record", "--", "sh", "-c", "read _; seq 20000; echo end; exec cat")}
	s.ok("export", c.address)
	// A file in the place of its directory fails every write, as a full disk does.
	dir, aside := filepath.Dir(s.recordingFiles(c.address)[0]), filepath.Join(s.Dir, "aside")
	s.must(errors.Join(os.Rename(dir, aside), os.WriteFile(dir, nil, 0o600)))
	c.enter("")
	c.wait(0, "--text=end")
	c.mentions(s.exits(1, "record", "stop", c.address).Stderr, "stays on")
	s.must(errors.Join(os.Remove(dir), os.Rename(aside, dir)))
	c.has(c.json(0, "record", "stop", c.address), "lost_bytes", "0", "problem", "null")
	s.ok("pane", "close", c.address)
	c.has(c.json(0, "grep", `^\d+$`, c.address), "count", "20000")
}

func TestTheTotalHoldsForManyOpenRecordings(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", "record = true\nrecord_total = '1MiB'\n")
	s.ok("server", "start")
	var panes []string
	for range 20 {
		panes = append(panes, s.pane("--", "sh", "-c", "head -c 110000 /dev/urandom | base64; echo; echo THE END; exec cat"))
	}
	s.ok(append([]string{"wait", "--all", "--text=THE END", longEnough}, panes...)...)
	s.eventually("all to be written, and within the total", func() bool {
		var list messages.Recordings
		var stored, pruned int64
		s.decode(&list, "record", "ls")
		for _, row := range list.Recordings {
			if stored += row.StoredBytes; row.StoredBytes == 0 {
				pruned++
			} else if row.Bytes < 1000 {
				return false
			}
		}
		return stored <= 1<<20 && pruned >= 10 && pruned < 20
	})
}

func TestARestartedRecorderIsSentEverythingAgain(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := console{s, s.pane("--record")}
	for i := range 5 {
		c.exec(0, fmt.Sprintf("seq %d %d", i*20000+1, (i+1)*20000))
		request[messages.Done](s, s.client(), messages.CrashActor{Kind: "recorder"})
	}
	c.has(c.json(0, "record", "stop", c.address), "lost_bytes", "0")
	s.ok("pane", "close", c.address)
	c.has(c.json(0, "history", c.address), "commands.len", "5")
	if got := strings.Count(s.ok("grep", `^\d+$`, c.address), "\n"); got != 100000 {
		t.Errorf("%d lines were recorded", got)
	}
}

func TestCaptureSaysThatADamagedStartIsMissing(t *testing.T) {
	t.Parallel()
	// The first block's header, and its output, which shows only once it is read.
	for name, place := range map[string]int{"header": 30, "output": 3000} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			c := console{s, s.pane("--record", "--", "seq", "100000")}
			c.wait(0, "--until=exit")
			s.ok("pane", "close", c.address)
			s.ok("server", "stop")
			first := s.recordingFiles(c.address)[0]
			data := s.read(first)
			data[place] ^= 0xff
			s.must(os.WriteFile(first, data, 0o600))
			s.ok("server", "start")
			for _, flags := range [][]string{{"--scrollback"}, {"--scrollback", "--plain"}} {
				got := s.exits(0, append([]string{"capture", c.address}, flags...)...)
				if whole := strings.Count(got.Stdout, "\n") == 100000; whole == strings.Contains(got.Stderr, "record ls") || name == "output" && whole {
					t.Errorf("%q gave %d lines, and said %q", flags, strings.Count(got.Stdout, "\n"), got.Stderr)
				}
			}
		})
	}
}
