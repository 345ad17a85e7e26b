package client

import (
	"io"
	"strings"

	"tty7/messages"
)

// outputSink writes streamed Output, less the bytes that an earlier attempt wrote.
type outputSink struct {
	out io.Writer
	// held has the output if the caller gave no writer.
	held              strings.Builder
	written, repeated int64
}

func newSink(out io.Writer) *outputSink {
	sink := &outputSink{out: out}
	if out == nil {
		sink.out = &sink.held
	}
	return sink
}

func (s *outputSink) take(message messages.Message) error {
	output, _ := message.(messages.Output)
	skip := min(s.repeated, int64(len(output.Data)))
	s.repeated -= skip
	n, err := s.out.Write(output.Data[skip:])
	s.written += int64(n)
	return err
}

// text is the held output. Rendered lines are joined by newlines, and not ended by one.
func (s *outputSink) text(rendered bool) string {
	if rendered {
		return strings.TrimSuffix(s.held.String(), "\n")
	}
	return s.held.String()
}
