package ptyio

import "encoding/binary"

const (
	// repliesSize holds twenty replies of 1 MiB with room to spare. They lie at the slot's end.
	repliesSize = 32 << 20
	repliesAt   = slotStride - repliesSize
	keySize     = 8
)

// replies maps the ring at its first use, since most panes never hold an agent.
func (s *Slot) replies() (*Ring, error) {
	if s.place.replies.bytes == nil {
		mapped, err := s.memory.mapSlot(s.place.at+repliesAt, repliesSize)
		if err != nil {
			return nil, err
		}
		s.place.replies = mapped.area
	}
	return &Ring{bounds: &s.header.replies, area: s.place.replies}, nil
}

// KeepReply stores an agent's reply under a key, and drops those whose keys are below oldest. Keys
// must not fall, except that one may be used again. Only the slot's owner may call it.
func (s *Slot) KeepReply(key, oldest int64, reply []byte) error {
	ring, err := s.replies()
	if err != nil {
		return err
	}
	for ring.used() > 0 && keyAt(ring, ring.Oldest()) < oldest {
		ring.dropBefore(ring.after(ring.Oldest()))
	}
	ring.Push(append(binary.LittleEndian.AppendUint64(nil, uint64(key)), reply...))
	return nil
}

// Reply copies the last one that was stored under a key, or gives nil. Only the slot's owner may call it.
func (s *Slot) Reply(key int64) (reply []byte, err error) {
	ring, err := s.replies()
	if err != nil {
		return nil, err
	}
	for position := ring.Oldest(); position < ring.tail.Load(); position = ring.after(position) {
		if keyAt(ring, position) == key {
			item, _ := ring.Get(position)
			reply = item[keySize:]
		}
	}
	return reply, nil
}

func keyAt(ring *Ring, position int64) int64 {
	var key [keySize]byte
	ring.area.read(key[:], position+lengthSize)
	return int64(binary.LittleEndian.Uint64(key[:]))
}

func (s *Slot) releaseReplies() {
	if s.header.replies.tail.Load() == 0 {
		return
	}
	if ring, err := s.replies(); err == nil {
		ring.area.erase()
	}
}
