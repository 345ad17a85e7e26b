package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"tty7/client"
)

const (
	// maxText is the most that one text may take once it is encoded. Even if it is all digits it is
	// well under the 25,000 tokens at which Claude Code cuts a result.
	maxText = 24 << 10
	// maxResult leaves room for the fields around a full text.
	maxResult = maxText + 4<<10
	// noticeRoom is for the line that says what was left out.
	noticeRoom = 160
	// keptEnd is how much of each end of one output is kept for paging.
	keptEnd = 8 << 20
	// maxPaged bounds all that is kept. The oldest goes first.
	maxPaged = 64 << 20
)

// pageable keeps as much of one output as can be paged.
var pageable = client.Limits{MaxBytes: 2 * keptEnd}

func init() {
	register(tool{name: "read_more", does: reads, description: "Read the next page of a result that was cut."}, readMore)
}

// output collects what a command prints: all of it, or past a limit its start and its end.
type output struct {
	start, end []byte
	written    int
	// newline says that the last byte was one, which String leaves out.
	newline bool
}

func (o *output) Write(data []byte) (int, error) {
	if o.written += len(data); len(data) > 0 {
		o.newline = data[len(data)-1] == '\n'
	}
	room := min(keptEnd-len(o.start), len(data))
	o.start, o.end = append(o.start, data[:room]...), append(o.end, data[room:]...)
	if len(o.end) > 2*keptEnd {
		o.end = append(o.end[:0], o.end[len(o.end)-keptEnd:]...)
	}
	return len(data), nil
}

func (o *output) String() string {
	gap := ""
	if lost := o.written - len(o.start) - len(o.end); lost > 0 {
		gap = fmt.Sprintf("\n[%d bytes are not kept; redirect so much output to a file]\n", lost)
	}
	return strings.TrimSuffix(string(o.start)+gap+string(o.end), "\n")
}

// pages holds the texts that were cut, by number.
type pages struct {
	mu     sync.Mutex
	texts  []string
	first  int // the number of texts[0], less one
	amount int
}

func (p *pages) keep(text string) (id int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.texts, p.amount = append(p.texts, text), p.amount+len(text)
	for p.amount > maxPaged && len(p.texts) > 1 {
		p.amount -= len(p.texts[0])
		p.texts = slices.Delete(p.texts, 0, 1)
		p.first++
	}
	return p.first + len(p.texts)
}

func (p *pages) text(id int) (string, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id <= p.first || id > p.first+len(p.texts) {
		return "", false
	}
	return p.texts[id-p.first-1], true
}

// clip keeps the start and the end of a text that is too long, with a line that says how to read the rest.
func (s *session) clip(text string) string { return s.clipTo(text, maxText) }

func (s *session) clipTo(text string, room int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(fitStart(text, room)) == len(text) {
		return text
	}
	// The end has the larger share, since a command's verdict is there.
	start := fitStart(text, room/3)
	end := fitEnd(text, room-room/3-noticeRoom)
	return fmt.Sprintf("%s\n[%d earlier bytes left out; read_more has them at id %d, offset %d]\n%s",
		strings.TrimSuffix(start, "\n"), len(text)-len(start)-len(end), s.pages.keep(text), len(start), end)
}

// abridge keeps a result from repeating the whole of a long argument.
func abridge(argument string) string {
	const room = 256
	if start := fitStart(argument, room); start != argument {
		return start + "..."
	}
	return argument
}

// fitStart is as much of the start of text as fits in room once it is encoded. It ends with a line,
// unless that would waste half of it.
func fitStart(text string, room int) string {
	for at, r := range text {
		if room -= encodedSize(r); room >= 0 {
			continue
		}
		if line := strings.LastIndexByte(text[:at], '\n') + 1; line > at/2 {
			return text[:line]
		}
		return text[:at]
	}
	return text
}

// fitEnd is fitStart from the other end.
func fitEnd(text string, room int) string {
	for at := len(text); at > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		if room -= encodedSize(r); room >= 0 {
			at -= size
			continue
		}
		if _, lines, found := strings.Cut(text[at:], "\n"); found && len(lines) > (len(text)-at)/2 {
			return lines
		}
		return text[at:]
	}
	return text
}

// encodedSize is the room that a character takes in a JSON string.
func encodedSize(r rune) int {
	switch {
	case strings.ContainsRune("\"\\\n\r\t\b\f", r):
		return len(`\n`)
	case r < ' ', r == '\u2028', r == '\u2029':
		return len(`\u001b`)
	}
	return utf8.RuneLen(r)
}

type readMoreInput struct {
	ID     int `json:"id"`
	Offset int `json:"offset"`
}

// page has the offset of the Next one, unless it is the last.
type page struct {
	Text string `json:"text"`
	Next int    `json:"next_offset,omitempty"`
}

func readMore(_ context.Context, s *session, in readMoreInput) (page, error) {
	text, kept := s.pages.text(in.ID)
	switch {
	case !kept:
		return page{}, fmt.Errorf("no result with id %d is kept; `capture` reads a pane's output again", in.ID)
	case in.Offset < 0 || in.Offset > len(text):
		return page{}, fmt.Errorf("the offset is from 0 to %d", len(text))
	}
	for in.Offset < len(text) && !utf8.RuneStart(text[in.Offset]) {
		in.Offset--
	}
	out := page{Text: fitStart(text[in.Offset:], maxText)}
	if next := in.Offset + len(out.Text); next < len(text) {
		out.Next = next
	}
	return out, nil
}

// lastThatFit is as much of the end of a list as a result has room for, and never less than one row.
func lastThatFit[Row any](rows []Row) (kept []Row, omitted int) { return lastWithin(rows, maxText) }

func lastWithin[Row any](rows []Row, room int) (kept []Row, omitted int) {
	for at, row := range slices.Backward(rows) {
		encoded, _ := encode(row)
		if room -= len(encoded) + len(","); room < 0 && at < len(rows)-1 {
			return rows[at+1:], at + 1
		}
	}
	return rows, 0
}
