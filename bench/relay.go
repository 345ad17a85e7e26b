package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// A relay lets the harness and a script in a pane signal to each other through two FIFOs, so that
// neither server's own way of waiting is part of a figure.
type relay struct{ toPane, fromPane *os.File }

func (s *session) newRelay() (relay, error) {
	dir, err := s.newDir()
	if err != nil {
		return relay{}, err
	}
	var ends [2]*os.File
	for i, name := range []string{"to", "from"} {
		path := filepath.Join(dir, name)
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			return relay{}, fmt.Errorf("mkfifo %s: %w", path, err)
		}
		// Open for both reading and writing, a FIFO blocks no opener and loses no signal.
		end, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			return relay{}, err
		}
		context.AfterFunc(s.ctx, func() { end.Close() })
		ends[i] = end
	}
	return relay{ends[0], ends[1]}, nil
}

// reportCommand is the shell command that ends one await.
func (r relay) reportCommand() string { return "echo >" + quoted(r.fromPane.Name()) }

// holdCommand is the shell command that blocks until one release.
func (r relay) holdCommand() string { return "read -r _ <" + quoted(r.toPane.Name()) }

func (r relay) release() error {
	_, err := r.toPane.WriteString("\n")
	return err
}

func (r relay) await() error {
	if err := r.fromPane.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if _, err := r.fromPane.Read(make([]byte, 1)); err != nil {
		return fmt.Errorf("a pane did not report: %w", err)
	}
	return nil
}

// A terminal answers statusQuery only once it has dealt with all that came before it.
const (
	statusQuery  = "\x1b[5n"
	statusAnswer = "\x1b[0n"
)

// printer is the argv of a pane that reports when it is ready. At each release it prints the file,
// and reports when the terminal has taken it all in.
func (r relay) printer(file string) []string {
	return []string{"bash", "-c", fmt.Sprintf(`stty -echo -icanon; while %s && %s; do cat %s; printf '\033[5n'; read -r -d n; done`,
		r.reportCommand(), r.holdCommand(), quoted(file))}
}

// print has a printer print its file, and returns the seconds that this took.
func (r relay) print() (float64, error) {
	began := time.Now()
	if err := r.release(); err != nil {
		return 0, err
	}
	err := r.await()
	return since(began), err
}

// openPrinter makes a pane that is ready to print the file.
func (s *session) openPrinter(srv server, file string) (pane, relay, error) {
	r, err := s.newRelay()
	if err != nil {
		return 0, r, err
	}
	panes, err := srv.open(1, r.printer(file)...)
	if err != nil {
		return 0, r, err
	}
	return panes[0], r, r.await()
}

// openPrinted makes a pane that has printed the file.
func (s *session) openPrinted(srv server, file string) (pane, error) {
	p, r, err := s.openPrinter(srv, file)
	if err == nil {
		_, err = r.print()
	}
	return p, err
}
