package output

import (
	"bytes"
	"io"
	"strings"
)

// WithoutEcho passes lines of text on to out, less the first showing of each line that was typed.
// A line editor may draw its prompt again before one.
func WithoutEcho(out io.Writer, typed Typed) io.Writer {
	if !typed.Echoed {
		return out
	}
	return &stripper{out: out, typed: typedLines(typed.Text)}
}

type stripper struct {
	out   io.Writer
	typed []string
	line  []byte
	// begun says that the echo of the first line has come, which it does before anything else.
	begun bool
}

func (s *stripper) Write(data []byte) (int, error) {
	rest := data
	for len(s.typed) > 0 && len(rest) > 0 {
		piece, after, ended := bytes.Cut(rest, []byte{'\n'})
		s.line, rest = append(s.line, piece...), after
		if !ended {
			break
		}
		if err := s.endLine(); err != nil {
			return 0, err
		}
	}
	if len(rest) == 0 {
		return len(data), nil
	}
	_, err := s.out.Write(rest)
	return len(data), err
}

func (s *stripper) endLine() error {
	line := s.line
	s.line = s.line[:0]
	if strings.HasSuffix(" "+strings.TrimSpace(string(line)), " "+s.typed[0]) {
		s.typed, s.begun = s.typed[1:], true
		return nil
	}
	if !s.begun {
		s.typed = nil
	}
	_, err := s.out.Write(append(line, '\n'))
	return err
}
