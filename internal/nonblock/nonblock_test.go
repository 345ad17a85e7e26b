package nonblock

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
	"time"
)

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(r.Close(), w.Close()) })
	return r, w
}

func TestAnOutboxKeepsTheOrderOfMoreThanItsFileHolds(t *testing.T) {
	r, w := pipe(t)
	emptied := make(chan struct{})
	out := NewOutbox(w, func() { close(emptied) })
	var want bytes.Buffer
	for n := range 100_000 {
		fmt.Fprintln(io.MultiWriter(out, &want), n)
	}
	if !out.Backlog() {
		t.Fatal("the pipe took it all")
	}
	go func() {
		<-emptied
		_ = w.Close()
	}()
	if got, err := io.ReadAll(NewStream(r)); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("%d of %d bytes came, or out of order: %v", len(got), want.Len(), err)
	}
}

func TestAStreamFailsAsItsFileWould(t *testing.T) {
	r, w := pipe(t)
	_ = r.SetReadDeadline(time.Now())
	if _, err := NewStream(r).Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a late read gave %v", err)
	}
	_ = r.Close()
	if _, err := NewStream(w).Write([]byte("x")); err == nil {
		t.Error("a write with no reader succeeded")
	}
}
