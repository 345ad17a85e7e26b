package shell

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A line editor takes longer for each character the more it holds, and draws them all. So a long
// script goes past it: in chunks, into a variable, which a short line then runs. Until that line is
// entered nothing has begun, and the script can be left where it is.

const (
	// MaxScript is the most text that one exec runs.
	MaxScript = 4 << 20

	// loadKey makes the shell read one chunk from the terminal. It answers with an L mark, whose length
	// counts the chunks of this script that it has.
	loadKey = "\x1b[19;8~"
	// loadVersion is the first version of the scripts that has it.
	loadVersion = 3
	// maxLine, and for fish maxFishLines, is what an editor takes in a few milliseconds.
	maxLine      = 4 << 10
	maxFishLines = 10
	// chunkSize is what a shell reads in a few tens of milliseconds, and few enough round trips for ssh.
	chunkSize = 64 << 10
)

// runLoaded is the line that runs a script which has been loaded.
func runLoaded(dialect Dialect) string {
	switch dialect {
	case Zsh: // Its eval parses all of the text first, in quadratic time if the lines are alike.
		return `. <(builtin print -r -- "$__tty7_text")`
	case Fish: // So does that of fish 4, for any lines. The block gives the commands their terminal back.
		return `printf %s 'begin; ' $__tty7_text \n\n'end </dev/tty' | source`
	}
	return `eval "$__tty7_text"`
}

func (e Editor) loads(text string) bool {
	return e.Dialect != "" && e.Version >= loadVersion && (len(text) > maxLine || e.Dialect == Fish && strings.Count(text, "\n") > maxFishLines)
}

// Chunks is what to type before the Line of text, each once the shell has answered the one before.
// There are none if the line holds the text itself.
func (e Editor) Chunks(text string) (chunks [][]byte) {
	if !e.loads(text) {
		return nil
	}
	// The first character says whether the chunk starts a script or adds to it.
	for start := "="; text != ""; start = "+" {
		size := min(len(text), chunkSize)
		for size < len(text) && size < chunkSize+utf8.UTFMax && !utf8.RuneStart(text[size]) {
			size++
		}
		chunk := append(make([]byte, 0, size+size/8), loadKey+start...)
		for _, b := range []byte(text[:size]) {
			// Only printable ASCII means the same to every locale and relay. ssh, for one, acts on a ~ after a line feed.
			if b < ' ' || b > '~' || b == '\\' {
				chunk = fmt.Appendf(chunk, `\x%02x`, b)
			} else {
				chunk = append(chunk, b)
			}
		}
		chunks, text = append(chunks, append(chunk, e.chunkEnd()...)), text[size:]
	}
	return chunks
}

func (e Editor) chunkEnd() string {
	if e.Dialect == Fish {
		return "\n"
	}
	return "\a"
}
