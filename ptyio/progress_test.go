package ptyio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// servers gives a function that starts the next server on one pane's memory.
func servers(t *testing.T) func() *Typings {
	file, err := os.Create(filepath.Join(t.TempDir(), "memory"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	memory, _, err := OpenMemory(file)
	if err != nil {
		t.Fatal(err)
	}
	slot, err := memory.NewSlot(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	return func() *Typings { return memory.typingsAt(slot.place) }
}

// A terminalUntil takes a byte a write, and its server dies when it has so many.
type terminalUntil struct {
	typed []byte
	limit int
}

func (u *terminalUntil) take(p *Progress, pieces ...string) (err error) {
	defer func() { _ = recover() }()
	for _, piece := range pieces {
		err = errors.Join(err, p.Write([]byte(piece), func(rest []byte, counted Counter) error {
			for _, b := range rest {
				if len(u.typed) == u.limit {
					panic("killed")
				}
				_, _ = counted(func() (int, error) { u.typed = append(u.typed, b); return 1, nil })
			}
			return nil
		}))
	}
	return err
}

func TestTypingCarriesOnFromEveryByte(t *testing.T) {
	next := servers(t)
	for cut := range len("hello\t\r") + 1 {
		key, terminal := fmt.Sprint(cut), terminalUntil{limit: cut}
		first := next().Start(key, 1)
		first.Keep(7)
		_ = terminal.take(first, "hello", "\t", "\r")
		typings := next()
		if begun, cutOff := typings.Begun(key); begun != (cut > 0) || cutOff != begun {
			t.Errorf("cut at %d: begun %v, cut off %v", cut, begun, cutOff)
		}
		second, err := typings.Resume(key, 1, time.Now())
		kept := second.Keep(8)
		terminal.limit = -1
		if err = errors.Join(err, terminal.take(second, "hello", "\t", "\r")); err != nil || string(terminal.typed) != "hello\t\r" || (kept == 7) != (cut > 0) {
			t.Errorf("cut at %d: typed %q, kept %d, %v", cut, terminal.typed, kept, err)
		}
		if second.End(true); typings.CutOff() {
			t.Errorf("cut at %d: still cut off", cut)
		}
	}
}

func TestTypingThatCannotCarryOn(t *testing.T) {
	for name, test := range map[string]struct {
		abandon bool
		pid     int
		piece   string
	}{"given up": {true, 1, "hello"}, "another process": {false, 2, "hello"}, "other bytes": {false, 1, "jello"}} {
		next, terminal := servers(t), terminalUntil{limit: 2}
		_ = terminal.take(next().Start("key", 1), "hello")
		typings := next()
		if test.abandon {
			typings.Abandon()
		}
		terminal.limit = -1
		again, _ := typings.Resume("key", test.pid, time.Now())
		if err := terminal.take(again, test.piece); !errors.Is(err, ErrAbandoned) || string(terminal.typed) != "he" {
			t.Errorf("%s: typed %q, %v", name, terminal.typed, err)
		}
	}
}

func TestAKillInsideAWriteIsUnknown(t *testing.T) {
	next := servers(t)
	err := next().Start("key", 1).Write([]byte("x"), func(_ []byte, counted Counter) (err error) {
		_, _ = counted(func() (int, error) {
			// The next server finds the memory as it is at this moment.
			page := next()
			page.writes = &(&Memory{}).writes
			again, _ := page.Resume("key", 1, time.Now())
			err = (&terminalUntil{limit: -1}).take(again, "x")
			return 0, nil
		})
		return err
	})
	if !errors.Is(err, ErrInsideWrite) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyUnansweredRequestsPushOutOneThatMayComeAgain(t *testing.T) {
	for _, answered := range []bool{true, false} {
		typings, sent := servers(t)(), time.Now()
		for i := range 100 {
			p := typings.Start(fmt.Sprint(i), 1)
			_ = (&terminalUntil{limit: -1}).take(p, "x")
			p.End(i > 0 && answered)
		}
		if again, err := typings.Resume("0", 1, sent); again.Resumed != answered || errors.Is(err, ErrForgotten) == answered {
			t.Errorf("answered %v: resumed %v, %v", answered, again.Resumed, err)
		}
	}
}
