package mirror

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"tty7/messages"
)

// This file reads git's patch. Only the files that someone looks at are split into lines, so a large
// diff opens as fast as a small one.

const (
	// A file with more than foldLines changed lines is folded until it is asked for.
	foldLines = 2000
	// A file's part of the patch is not kept if it is over maxFilePatch, or comes after maxPatch in all.
	maxFilePatch, maxPatch = 4 << 20, 64 << 20
	// maxLineBytes is as much of one line as is shown.
	maxLineBytes = 4 << 10
	fileHeader   = "diff --git "
)

// A LineKind says what a line of a diff is.
type LineKind string

const (
	Context LineKind = "context"
	Added   LineKind = "added"
	Removed LineKind = "removed"
	// A Hunk line starts a stretch of the file, and a Note says something about it, such as a new mode.
	Hunk LineKind = "hunk"
	Note LineKind = "note"
)

// A Line has its number in the Old file and the New one, or 0 where it is not in that file. Its Text is Visible.
type Line struct {
	Kind LineKind `json:"kind"`
	Old  int      `json:"old,omitempty"`
	New  int      `json:"new,omitempty"`
	Text string   `json:"text"`
}

// IsCode reports a line of the file itself, on which one can comment.
func (l Line) IsCode() bool { return l.Old+l.New > 0 }

// A File is one file's changes. It is for one goroutine at a time.
type File struct {
	messages.DiffFile
	// Folded says why the lines are not shown at first, or is empty. Unfolds says that they can be.
	Folded  string `json:"folded,omitempty"`
	Unfolds bool   `json:"unfolds,omitempty"`

	patch []byte
	lines []Line
	// spans has each line's once they have been worked out.
	spans [][]Span
}

// Lines is empty for a file that is folded and does not unfold.
func (f *File) Lines() []Line {
	if f.patch != nil {
		f.lines, f.patch = parseLines(string(f.patch)), nil
	}
	return f.lines
}

func parseLines(patch string) (lines []Line) {
	var old, new int
	inHunk := false
	for text := range strings.Lines(patch) {
		text = strings.TrimSuffix(text, "\n")
		switch {
		case strings.HasPrefix(text, "@@ -"):
			from, rest, _ := strings.Cut(text[len("@@ -"):], " +")
			old, new, inHunk = leadingNumber(from), leadingNumber(rest), true
			lines = append(lines, Line{Kind: Hunk, Text: lineText(strings.TrimSuffix(text, "\r"))})
		case strings.HasPrefix(text, fileHeader):
			inHunk = false
		case !inHunk:
			if strings.HasPrefix(text, "old mode ") || strings.HasPrefix(text, "new mode ") || strings.HasPrefix(text, "new file mode ") && !strings.HasSuffix(text, "100644") {
				lines = append(lines, Line{Kind: Note, Text: lineText(text)})
			}
		case strings.HasPrefix(text, "+"):
			lines, new = append(lines, Line{Added, 0, new, lineText(text[1:])}), new+1
		case strings.HasPrefix(text, "-"):
			lines, old = append(lines, Line{Removed, old, 0, lineText(text[1:])}), old+1
		case strings.HasPrefix(text, `\`):
			lines = append(lines, Line{Kind: Note, Text: "no newline at the end of the file"})
		default:
			// As in git, a carriage return shows only on a line that has changed.
			text = strings.TrimSuffix(strings.TrimPrefix(text, " "), "\r")
			lines, old, new = append(lines, Line{Context, old, new, lineText(text)}), old+1, new+1
		}
	}
	return lines
}

func leadingNumber(text string) int {
	number, _ := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	return number
}

func lineText(text string) string {
	if len(text) <= maxLineBytes {
		return Visible(text)
	}
	return fmt.Sprintf("%s… (%d more bytes)", Visible(strings.ToValidUTF8(text[:maxLineBytes], "")), len(text)-maxLineBytes)
}

// Visible replaces whatever could act on a terminal, or reorder the text around it, with a sign for it.
// Tabs stay.
func Visible(text string) string {
	const controlPictures, deletePicture = '␀', '␡'
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
		case r < ' ':
			return controlPictures + r
		case r == unicode.MaxASCII:
			return deletePicture
		case r > unicode.MaxASCII && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A patchSplitter is given a patch, and keeps each file's part apart, within the limits on size.
type patchSplitter struct {
	parts []patchPart
	kept  int
	// header is the start of the current line, for as long as that is or may be a file's header.
	header []byte
	inBody bool
	// lastHeader tells a second part for one file, as git makes when a file becomes a symbolic link.
	lastHeader string
}

type patchPart struct {
	text     []byte
	tooLarge bool
}

func (s *patchSplitter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		ended := piece[len(piece)-1] == '\n'
		if !s.inBody && (len(s.header) > 0 || piece[0] == fileHeader[0]) {
			s.header = append(s.header, piece...)
			n := min(len(s.header), len(fileHeader))
			if isHeader := string(s.header[:n]) == fileHeader[:n]; isHeader && !ended {
				continue
			} else if isHeader && string(s.header) != s.lastHeader {
				s.parts, s.lastHeader = append(s.parts, patchPart{}), string(s.header)
			}
			piece, s.header = s.header, s.header[:0]
		}
		s.keep(piece)
		s.inBody = !ended
	}
	return len(data), nil
}

func (s *patchSplitter) keep(text []byte) {
	if len(s.parts) == 0 {
		return
	}
	switch part := &s.parts[len(s.parts)-1]; {
	case part.tooLarge:
	case len(part.text)+len(text) > maxFilePatch || s.kept+len(text) > maxPatch:
		s.kept, *part = s.kept-len(part.text), patchPart{tooLarge: true}
	default:
		s.kept, part.text = s.kept+len(text), append(part.text, text...)
	}
}

// files pairs the parts with git's list, which has the same order.
func (s *patchSplitter) files(listed []messages.DiffFile) ([]*File, error) {
	if len(listed) != len(s.parts) {
		return nil, fmt.Errorf("git listed %d files, and its patch has %d", len(listed), len(s.parts))
	}
	files := make([]*File, len(listed))
	for i, part := range s.parts {
		f := &File{DiffFile: listed[i], patch: part.text}
		switch changed := f.Added + f.Removed; {
		case f.Binary:
			f.Folded, f.patch = "a binary file", nil
		case part.tooLarge:
			f.Folded = "too large to show; `tty7 worktree diff` prints it"
		case changed > foldLines:
			f.Folded, f.Unfolds = fmt.Sprintf("a large change, of %d lines", changed), true
		}
		files[i] = f
	}
	return files, nil
}
