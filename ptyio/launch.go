package ptyio

// MaxLaunch is the room in a slot for how its pane was started.
const MaxLaunch = 60 << 10

// launchPlaces lie in the gaps between largeRecords and the notes.
var launchPlaces = [...]Span{{4 << 10, MaxLaunch}, {448 << 10, MaxLaunch}}

// A Span is a part of a slot. The zero one is empty.
type Span struct{ At, Size int }

func (s Span) of(bytes []byte) []byte { return bytes[s.At : s.At+s.Size] }

// SaveLaunch keeps at most MaxLaunch bytes, and leaves those of current as they are. A launch is kept
// apart from the record because it is large and seldom changes. The record holds its Span.
func (s *Slot) SaveLaunch(launch []byte, current Span) Span {
	place := launchPlaces[0]
	if short := s.first.launch; len(launch) < short.Size && short.At != current.At {
		place = short
	} else if place.At == current.At {
		place = launchPlaces[1]
	}
	return Span{place.At, copy(place.of(s.place.bytes), launch)}
}

// Launch is the bytes of a Span.
func (s *Slot) Launch(span Span) []byte { return span.of(s.place.bytes) }

// Append adds a few bytes of the server's own to a log that has no Reader, if there is room.
func (l *Log) Append(data []byte) {
	if end := l.End(); end+int64(len(data)) <= l.area.reach(l.header.start.Load()) {
		l.area.write(data, end)
		l.header.end.Add(int64(len(data)))
	}
}
