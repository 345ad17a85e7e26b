package client

import (
	"io"
	"strings"
	"unicode/utf8"

	"tty7/messages"
)

// outputSink writes streamed Output, less the bytes that an earlier attempt wrote.
type outputSink struct {
	out io.Writer
	// held has the output if the caller gave no writer.
	held              strings.Builder
	streamed          bool
	written, repeated int64
}

func newSink(out io.Writer) *outputSink {
	sink := &outputSink{out: out, streamed: out != nil}
	if out == nil {
		sink.out = &sink.held
	}
	return sink
}

func (s *outputSink) take(message messages.Message) error {
	output, _ := message.(messages.Output)
	return s.write(output.Data)
}

func (s *outputSink) write(data []byte) error {
	skip := min(s.repeated, int64(len(data)))
	s.repeated -= skip
	n, err := s.out.Write(data[skip:])
	s.written += int64(n)
	return err
}

// text is the held output. Rendered text lacks its final newline, if it had one.
func (s *outputSink) text(rendered bool) string {
	if rendered {
		return strings.TrimSuffix(s.held.String(), "\n")
	}
	return s.held.String()
}

// Exact has what JSON's string for some output leaves out. It is empty if the output went to a writer.
type Exact struct {
	// Newline is set for plain text. It says whether there was a final newline, which the string lacks.
	Newline *bool `json:"newline,omitempty"`
	// Base64 is set for raw output that is not UTF-8. A string in Go has those bytes as they are.
	Base64 []byte `json:"base64,omitempty"`
}

func (s *outputSink) exact(rendered bool) Exact {
	switch held := s.held.String(); {
	case s.streamed:
	case rendered:
		return Exact{Newline: new(strings.HasSuffix(held, "\n"))}
	case !utf8.ValidString(held):
		return Exact{Base64: []byte(held)}
	}
	return Exact{}
}
