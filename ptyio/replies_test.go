package ptyio

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestRepliesOutliveTheirServerAndNotTheirPane(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "memory"))
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	defer file.Close()
	memory, _, err := OpenMemory(file)
	check(err)
	slot, err := memory.NewSlot(1 << 20)
	check(err)
	slot.Log.Cut(0, nil)
	slot.Claim(1)
	// Enough to wrap around, with the last key used twice as it may be after a crash.
	const last, kept = 40, 20
	reply := func(key int64) []byte { return bytes.Repeat([]byte{byte(key)}, 1<<20) }
	for key := int64(1); key < last; key++ {
		check(slot.KeepReply(key, key-kept, reply(key)))
	}
	check(slot.KeepReply(last, last-kept, []byte("lost in the crash")))
	check(slot.KeepReply(last, last-kept, reply(last)))

	memory, slots, err := OpenMemory(file)
	check(err)
	for key := int64(1); key <= last; key++ {
		got, err := slots[0].Reply(key)
		check(err)
		if key >= last-kept && !bytes.Equal(got, reply(key)) || key < last-kept && got != nil {
			t.Errorf("reply %d has %d bytes", key, len(got))
		}
	}
	slots[0].Release()
	slot, err = memory.NewSlot(1 << 20)
	check(err)
	if got, _ := slot.Reply(last); got != nil {
		t.Error("the slot's next pane has a reply")
	}
}
