package input

import (
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
)

// answerStart opens a terminal's answer to a request for its attributes: ESC [ ? numbers c.
const answerStart = "\x1b[?"

// Answers counts those answers. Each follows the answers to all earlier queries.
type Answers struct {
	// matched is how much of answerStart has just been read.
	matched int
	count   atomic.Int64
}

// Feed takes all that the terminal sends, from one goroutine.
func (a *Answers) Feed(data []byte) {
	for _, b := range data {
		switch {
		case b == ansi.ESC:
			a.matched = 1
		case a.matched < len(answerStart) && b == answerStart[a.matched]:
			a.matched++
		case a.matched == len(answerStart) && b == 'c':
			a.count.Add(1)
			a.matched = 0
		case a.matched < len(answerStart), strings.IndexByte("0123456789;", b) < 0:
			a.matched = 0
		}
	}
}

// Count is safe to call from any goroutine.
func (a *Answers) Count() int { return int(a.count.Load()) }
