package ptyio

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAReaderIsNotCaughtUpWhileOutputIsUnread(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "memory"))
	check(err)
	defer file.Close()
	memory, _, err := OpenMemory(file)
	check(err)
	slot, err := memory.NewSlot(1 << 20)
	check(err)
	master, program, err := os.Pipe()
	check(err)
	defer master.Close()
	defer program.Close()
	arrived := make(chan struct{}, 4)
	reader := StartReader(master, slot.Log, func() { arrived <- struct{}{} })
	defer reader.Stop()

	_, err = program.WriteString("last")
	check(err)
	if reader.CaughtUp() {
		t.Error("caught up before it was allowed to read")
	}
	reader.Allow(4)
	<-arrived
	if !reader.CaughtUp() || slot.Log.End() != 4 {
		t.Errorf("not caught up with %d bytes in the log", slot.Log.End())
	}
}
