package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/internal/host"
	"tty7/messages"
)

const (
	// recordingFile is how much is printed at a time to fill a recording.
	recordingFile = 16 << 20
	grepRounds    = 5
	// rareLine is printed once with each file.
	rareLine = "panic: the one line that is looked for\n"
)

var recordingMiB = flag.Int("recording-mib", 1024, "the size of the recording that is read and searched, before -scale")

func init() {
	register(measure{81, "recording", "what recording costs a pane, and what a build log takes on disk", measureRecordingCost})
	register(measure{82, "recorded", "`capture --tail` and `grep` on a large recording", measureRecorded})
}

func recordEverything(r *rig.Rig) error {
	if err := os.MkdirAll(r.ConfigDir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.ConfigDir, "config.toml"), []byte("record = true\nrecord_total = \"1TiB\"\n"), 0o600)
}

func measureRecordingCost(s *session) ([]row, error) {
	recorded, err1 := s.startTty7(recordEverything)
	plain, err2 := s.startTty7()
	text := logText(s.scaled(outputSize, 64<<10))
	file, err3 := s.newFile(text)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	var trials []func() (float64, error)
	var panes []pane
	for _, srv := range []*tty7Server{recorded, plain} {
		p, r, err := s.openPrinter(srv, file)
		if err != nil {
			return nil, err
		}
		panes, trials = append(panes, p), append(trials, func() (float64, error) {
			elapsed, err := r.print()
			return float64(len(text)) / elapsed, err
		})
	}
	const rounds = 3 * outputRounds
	speeds, err := interleave(s, rounds, trials...)
	if err != nil {
		return nil, err
	}
	if _, err := recorded.finishRecording(panes[0], rounds*(terminalSize(text)+len(statusQuery))); err != nil {
		return nil, err
	}
	size, err := buildLogSize(s, recorded)
	return []row{versusSelf("Output: ASCII log, recorded", bytesPerSecond, speeds[0], "not recorded", speeds[1], target{ratioToOther, atLeast, 0.9}), size}, err
}

// buildLogSize records a real log: the commands with which Go would build its standard library.
func buildLogSize(s *session, srv *tty7Server) (row, error) {
	log, err := s.output(exec.CommandContext(s.ctx, "go", "build", "-n", "-a", "std"))
	if err != nil {
		return row{}, err
	}
	file, err := s.newFile([]byte(log))
	if err != nil {
		return row{}, err
	}
	p, err := s.openPrinted(srv, file)
	if err != nil {
		return row{}, err
	}
	kept, err := srv.finishRecording(p, terminalSize([]byte(log))+len(statusQuery))
	return versusSelf("A build log on disk", byteCount, []float64{float64(kept.StoredBytes)}, "its size", []float64{float64(len(log))}, target{ratioToOther, atMost, 0.2}), err
}

// finishRecording stops it, and fails unless it has just so many bytes.
func (t *tty7Server) finishRecording(p pane, size int) (messages.Recording, error) {
	kept, err := t.client.StopRecording(t.s.ctx, client.Pane(uint64(p)))
	if err == nil && (kept.Bytes != int64(size) || kept.LostBytes > 0) {
		err = fmt.Errorf("of %d bytes, %d were recorded and %d lost", size, kept.Bytes, kept.LostBytes)
	}
	return kept, err
}

func measureRecorded(s *session) ([]row, error) {
	srv, err := s.startTty7(recordEverything)
	if err != nil {
		return nil, err
	}
	size := s.scaled(*recordingMiB<<20, 1<<20)
	text := append([]byte(rareLine), logText(min(size, recordingFile))...)
	copies := max(1, size/recordingFile)
	large, err := s.openRepeated(srv, text, copies)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(bytes.Lines(text))
	end := bytes.Join(lines[len(lines)-tailLines:], nil)
	small, err := s.openRepeated(srv, end, 1)
	if err != nil {
		return nil, err
	}
	tail := func(p pane) func() (float64, error) {
		return s.timedCall(func() *exec.Cmd {
			return srv.command("capture", p.String(), "--plain", "--tail", strconv.Itoa(tailLines))
		}, string(end))
	}
	var rows []row
	for _, state := range []string{"open", "closed"} {
		samples, err := interleave(s, s.calls(), tail(large), tail(small))
		if err == nil && state == "open" {
			size = copies * (terminalSize(text) + len(statusQuery))
			if _, err = srv.finishRecording(large, size); err == nil {
				_, err = srv.client.ClosePanes(s.ctx, client.Pane(uint64(large)))
			}
		}
		if err != nil {
			return nil, err
		}
		label := fmt.Sprintf("`capture --plain --tail 20` on a recording of %s, %s", mebibytes(size), state)
		rows = append(rows, versusSelf(label, seconds, samples[0], "a new pane", samples[1], target{ratioToOther, atMost, 2}))
	}
	searches, err := grepSpeeds(s, srv, large, size, copies)
	return append(rows, searches...), err
}

// openRepeated makes a pane that has printed a text so many times.
func (s *session) openRepeated(srv *tty7Server, text []byte, copies int) (pane, error) {
	file, err := s.newFile(text)
	if err != nil {
		return 0, err
	}
	p, r, err := s.openPrinter(srv, file)
	for i := 0; i < copies && err == nil; i++ {
		_, err = r.print()
	}
	return p, err
}

// grepSpeeds searches one recording, which takes one processor. The pipeline beside it may take two.
func grepSpeeds(s *session, srv *tty7Server, p pane, size, copies int) ([]row, error) {
	dir := filepath.Join(host.Dir(srv.rig.ConfigDir).Recordings(), strconv.FormatUint(uint64(p), 10))
	speed := func(command func() *exec.Cmd, line string) func() (float64, error) {
		call := s.timedCall(command, strings.Repeat(line, copies))
		return func() (float64, error) {
			elapsed, err := call()
			return float64(size) / elapsed, err
		}
	}
	speeds, err := interleave(s, grepRounds,
		speed(func() *exec.Cmd { return srv.command("grep", "panic: .*", p.String()) }, p.String()+": "+rareLine),
		speed(func() *exec.Cmd {
			return exec.CommandContext(s.ctx, "sh", "-c", "zstd -dc "+quoted(dir)+"/* | grep -ao 'panic: .*'")
		}, rareLine))
	if err != nil {
		return nil, err
	}
	return []row{versusSelf("`grep` over that recording", bytesPerSecond, speeds[0], "zstd -dc, then grep", speeds[1], target{ownFigure, atLeast, 200e6})}, nil
}
