package vtgrid

import (
	"bytes"
	"encoding/base64"
)

// ParseCopy reads the body of an OSC 52, by which a program copies text to the
// clipboard or to the primary selection. A request to read either is not ok.
func ParseCopy(body []byte) (text []byte, primary, ok bool) {
	args, isCopy := bytes.CutPrefix(body, []byte("52;"))
	if !isCopy {
		return nil, false, false
	}
	selections, encoded, _ := bytes.Cut(args, []byte{';'})
	text, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "="))
	return text, string(selections) == "p", err == nil && len(text) > 0
}

// CopyEnd is the offset just past the last byte written of an OSC 52, finished
// or not. For a viewer, a snapshot cannot stand in for those bytes.
func (t *Terminal) CopyEnd() int64 { return t.parser.CopyEnd() }
