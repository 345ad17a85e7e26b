package ptyio

import (
	"os"
	"testing"
)

func TestAReaderIsNotCaughtUpWhileOutputIsUnread(t *testing.T) {
	_, slot := claimedSlot(t, memoryFile(t), 1<<20)
	master, program, err := os.Pipe()
	must(t, err)
	defer master.Close()
	defer program.Close()
	arrived := make(chan struct{}, 4)
	reader := StartReader(master, slot.Log, func(bool) { arrived <- struct{}{} }, func(read func()) { go read() })
	defer reader.Stop()

	_, err = program.WriteString("last")
	must(t, err)
	if reader.CaughtUp() {
		t.Error("caught up before it was allowed to read")
	}
	reader.Allow(4)
	<-arrived
	if !reader.CaughtUp() || slot.Log.End() != 4 {
		t.Errorf("not caught up with %d bytes in the log", slot.Log.End())
	}
}
