package messages

import "slices"

// A reply that is too long for one message, or slow to decode, has its first rows streamed ahead of it.

// PaneRows are the first rows of Panes.
type PaneRows struct{ Panes []Pane }

// Spans are those of a large screen in Captured.
type Spans struct{ Spans []Span }

// Parts gathers them.
type Parts struct {
	panes [][]Pane
	spans [][]Span
}

// Take keeps a message that is a part, and reports that it was one.
func (p *Parts) Take(message Message) bool {
	switch part := message.(type) {
	case PaneRows:
		p.panes = append(p.panes, part.Panes)
	case Spans:
		p.spans = append(p.spans, part.Spans)
	default:
		return false
	}
	return true
}

// Join gives the whole reply.
func (p *Parts) Join(reply Message) Message {
	if list, is := reply.(Panes); is && p.panes != nil {
		list.Panes = slices.Concat(append(p.panes, list.Panes)...)
		return list
	}
	if captured, is := reply.(Captured); is && p.spans != nil && captured.Screen != nil {
		captured.Screen.Spans = slices.Concat(p.spans...)
	}
	return reply
}

func init() {
	register[PaneRows]()
	register[Spans]()
}
