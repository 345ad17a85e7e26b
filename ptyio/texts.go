package ptyio

import (
	"cmp"
	"errors"
	"slices"
)

const (
	// textsSize holds the messages that wait for a pane's agent, with room for the gaps between them.
	textsSize = 48 << 20
	textsAt   = repliesAt - textsSize
)

// texts maps the area at its first use, since most panes never hold an agent.
func (s *Slot) texts() (area, error) {
	if s.place.texts.bytes == nil {
		mapped, err := s.memory.mapSlot(s.place.at+textsAt, textsSize)
		if err != nil {
			return area{}, err
		}
		s.place.texts = mapped.area
	}
	return s.place.texts, nil
}

// KeepText stores a text in pages that none of the others has. The record holds its Span.
func (s *Slot) KeepText(text string, others []Span) (Span, error) {
	texts, err := s.texts()
	if err != nil {
		return Span{}, err
	}
	free := Span{Size: len(text)}
	for _, other := range slices.SortedFunc(slices.Values(others), func(a, b Span) int { return cmp.Compare(a.At, b.At) }) {
		if free.At+free.Size <= other.At {
			break
		}
		free.At = other.pageEnd()
	}
	if free.At+free.Size > textsSize {
		return Span{}, errors.New("the pane has no room for it")
	}
	copy(texts.bytes[free.At:], text)
	return free, nil
}

// Text copies the text of a Span. It is empty if the memory cannot be mapped.
func (s *Slot) Text(span Span) string {
	texts, err := s.texts()
	if err != nil {
		return ""
	}
	return string(span.of(texts.bytes))
}

// DropText gives a text's pages back to the kernel.
func (s *Slot) DropText(span Span) {
	if texts, err := s.texts(); err == nil {
		texts.part(int64(span.At), int64(span.pageEnd())).erase()
	}
}

func (s Span) pageEnd() int { return int(pageStart(int64(s.At+s.Size) + pageSize - 1)) }
