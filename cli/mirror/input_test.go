package mirror

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"tty7/messages"
)

// The server is modelled as a count and a terminal, behind a connection that breaks at any moment.
func TestInputArrivesOnceOverConnectionsThatBreak(t *testing.T) {
	for seed := range uint64(50) {
		random, in := rand.New(rand.NewPCG(seed, 0)), newInput()
		var typed, terminal []byte
		var up []messages.Keys
		var down []messages.Typed
		var wanted, size int
		for step := 0; step < 300 || !in.idle(); step++ {
			switch choice := random.IntN(20); {
			case choice < 4 && step < 300:
				data := bytes.Repeat([]byte{byte(step)}, 1+random.IntN([]int{3, 3 * piece}[random.IntN(2)]))
				in.add(data, time.Time{})
				typed = append(typed, data...)
			case choice == 4 && step < 300:
				wanted = step
				in.resize(messages.ResizePane{Cols: wanted})
			case choice == 5:
				if len(up) > 0 {
					terminal = append(terminal, up[0].Data[:random.IntN(len(up[0].Data)+1)]...)
				}
				up, down = nil, nil
				in.resume(messages.Typed{Offset: int64(len(terminal)), Pid: 1}, time.Time{})
			case choice < 14 && len(up) > 0:
				if up[0].Offset != int64(len(terminal)) {
					t.Fatalf("seed %d: keys at %d follow %d bytes", seed, up[0].Offset, len(terminal))
				}
				if terminal = append(terminal, up[0].Data...); up[0].Size != nil {
					size = up[0].Size.Cols
				}
				if up[0].Confirm {
					down = append(down, messages.Typed{Offset: int64(len(terminal)), Pid: 1})
				}
				up = up[1:]
			case len(down) > 0:
				in.confirm(down[0], time.Time{})
				down = down[1:]
			}
			urgent := random.IntN(4) == 0
			for keys, more := in.next(urgent); more; keys, more = in.next(urgent) {
				up = append(up, keys)
			}
			if in.sent > credit || step > 100_000 {
				t.Fatalf("seed %d: %d bytes are on their way at step %d", seed, in.sent, step)
			}
		}
		if !bytes.Equal(terminal, typed) || size != wanted {
			t.Errorf("seed %d: %d bytes of %d arrived, and the size %d for %d", seed, len(terminal), len(typed), size, wanted)
		}
	}
}

func TestKeysAreNotKeptForAnotherProcess(t *testing.T) {
	in := newInput()
	in.resume(messages.Typed{Pid: 1}, time.Time{})
	in.add([]byte("y\r"), time.Time{})
	if in.resume(messages.Typed{Pid: 2}, time.Time{}) {
		t.Error("keys for one process would be typed into the next")
	}
}
