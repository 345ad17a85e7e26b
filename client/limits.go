package client

import (
	"tty7/internal/text"
)

// Limits bound the output of one call. Zero is no limit.
type Limits struct {
	// Tail keeps only so many of the last lines.
	Tail int
	// MaxBytes keeps the start and the end, cut at lines, with one line between them that says how
	// much is left out. It is at least MinBytes.
	MaxBytes int
}

// MinBytes is the least MaxBytes.
const MinBytes = text.MinBytes

// Omission is what limits left out, in bytes of text and in lines.
type Omission struct {
	Omitted      int64 `json:"omitted,omitempty"`
	OmittedLines int64 `json:"omitted_lines,omitempty"`
}

// limit puts the limits between the sink and its writer. finish must follow the last output.
func (s *outputSink) limit(limits text.Limits) (finish func() (Omission, error), err error) {
	if min(limits.Head, limits.Tail) < 0 || limits.Bytes != 0 && limits.Bytes < MinBytes {
		return nil, usagef("a limit must be at least 1 line, or %d bytes", MinBytes)
	}
	limited := text.NewExcerpt(s.out, limits)
	s.out = limited
	return func() (Omission, error) {
		omitted, err := limited.Finish()
		return Omission{omitted.Bytes, omitted.Lines}, err
	}, nil
}
