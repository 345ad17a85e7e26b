package ptyio

// MaxLaunch is the room in a slot for how its pane was started.
const MaxLaunch = 60 << 10

// launchPlaces lie in the gaps between recordPlaces and the notes.
var launchPlaces = [...]int{4 << 10, 448 << 10}

// A Span says where in its slot a launch is. The zero one is empty.
type Span struct{ At, Size int }

// SaveLaunch keeps at most MaxLaunch bytes, and leaves those of current as they are. A launch is kept
// apart from the record because it is large and seldom changes. The record holds its Span.
func (s *Slot) SaveLaunch(launch []byte, current Span) Span {
	at := launchPlaces[0]
	if at == current.At {
		at = launchPlaces[1]
	}
	return Span{at, copy(s.place.bytes[at:at+MaxLaunch], launch)}
}

// Launch is the bytes of a Span.
func (s *Slot) Launch(span Span) []byte { return s.place.bytes[span.At : span.At+span.Size] }

// Append adds a few bytes of the server's own to a log that has no Reader, if there is room.
func (l *Log) Append(data []byte) {
	if end := l.End(); end+int64(len(data)) <= l.area.reach(l.header.start.Load()) {
		l.area.write(data, end)
		l.header.end.Add(int64(len(data)))
	}
}
