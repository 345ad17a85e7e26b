package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/creack/pty"

	"tty7/bench/workload"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// outputSize is twice a pane's log, so that eviction is part of the figure.
	outputSize   = 16 << 20
	outputRounds = 5
	// drainBuffer is above what one read of a pty can return.
	drainBuffer = 128 << 10
)

func init() {
	register(measure{10, "output", "taking four kinds of output through a pane, beside a bare pty too", measureOutput})
}

func measureOutput(s *session) ([]row, error) {
	names := map[string]string{"ascii": "ASCII log", "colour": "coloured text", "cjk": "CJK with emoji", "tui": "TUI redraws"}
	var rows []row
	for _, kind := range workload.All() {
		speeds, err := outputSpeeds(s, kind.Generate(s.scaled(outputSize, 64<<10)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kind.Name, err)
		}
		first := versusTmux("Output: "+names[kind.Name], bytesPerSecond, speeds[0], speeds[1], target{ratioToOther, atLeast, 2})
		rows = append(rows, first, first.against("a bare pty", speeds[2], target{ratioToOther, atLeast, 0.9}))
	}
	return rows, nil
}

// outputSpeeds returns the samples of tty7, of tmux and of a bare pty.
func outputSpeeds(s *session, data []byte) ([][]float64, error) {
	file, err := s.newFile(data)
	if err != nil {
		return nil, err
	}
	ours, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	ourPane, ourRelay, err1 := s.openPrinter(ours, file)
	theirPane, theirRelay, err2 := s.openPrinter(theirs, file)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	bare, err := s.startBarePty(file)
	if err != nil {
		return nil, err
	}
	speed := func(r relay) func() (float64, error) {
		return func() (float64, error) {
			elapsed, err := r.print()
			return float64(len(data)) / elapsed, err
		}
	}
	speeds, err := interleave(s, outputRounds, speed(ourRelay), speed(theirRelay), speed(bare.relay))
	if err != nil {
		return nil, err
	}
	logged, err := ours.bytesTaken(ourPane)
	if err != nil {
		return nil, err
	}
	if sent, drained := outputRounds*int64(terminalSize(data)+len(statusQuery)), bare.finish(); logged != sent || drained != sent {
		return nil, fmt.Errorf("of %d bytes, tty7 took %d and the bare pty %d", sent, logged, drained)
	}
	return speeds, errors.Join(s.sameScreens(ours.screenCommand(ourPane), theirs.screenCommand(theirPane)), ours.stop(), theirs.stop())
}

// terminalSize is the size of data once a terminal device has put a CR before each LF.
func terminalSize(data []byte) int { return len(data) + bytes.Count(data, []byte("\n")) }

func (t *tty7Server) bytesTaken(p pane) (int64, error) {
	request := messages.Capture{Pane: uint64(p), Since: new(int64(0))}
	captured, err := wire.Stream(t.s.ctx, t.client, request, func(messages.Message) error { return nil })
	return captured.Bytes + captured.Dropped, err
}

func (s *session) sameScreens(ours, theirs *exec.Cmd) error {
	ourScreen, err1 := s.output(ours)
	theirScreen, err2 := s.output(theirs)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return sameText("tty7's screen, against tmux's", ourScreen, theirScreen)
}

// A barePty is the limit for any terminal: it reads, and does nothing but answer the closing query.
type barePty struct {
	relay   relay
	printer *exec.Cmd
	drained chan int64
}

func (s *session) startBarePty(file string) (*barePty, error) {
	r, err := s.newRelay()
	if err != nil {
		return nil, err
	}
	argv := r.printer(file)
	b := &barePty{relay: r, printer: exec.Command(argv[0], argv[1:]...), drained: make(chan int64, 1)}
	master, err := pty.StartWithSize(b.printer, &pty.Winsize{Cols: paneCols, Rows: paneRows})
	if err != nil {
		return nil, err
	}
	go func() {
		defer master.Close()
		b.drained <- drain(master)
		close(b.drained)
	}()
	s.atEnd(func() error { b.finish(); return nil })
	return b, r.await()
}

// finish ends the printer and returns the number of bytes that were read.
func (b *barePty) finish() int64 {
	_ = b.printer.Process.Signal(os.Kill) // It may be finished already.
	_ = b.printer.Wait()
	return <-b.drained
}

func drain(terminal io.ReadWriter) (total int64) {
	// The end of the last read stays in front of the buffer, since a read may split the query.
	const kept = len(statusQuery)
	buffer := make([]byte, kept+drainBuffer)
	for {
		n, err := terminal.Read(buffer[kept:])
		if err != nil {
			return total
		}
		total += int64(n)
		copy(buffer, buffer[n:n+kept])
		if string(buffer[:kept]) == statusQuery {
			_, _ = io.WriteString(terminal, statusAnswer) // If the printer has gone, the next read says so.
		}
	}
}
