package client

import (
	"io"
	"sync"
	"time"

	"tty7/internal/text"
)

// plainPause is how long a run must be quiet before the lines still on its screen are written.
// Until then they may be drawn again, as progress bars are.
const plainPause = 500 * time.Millisecond

// plainOutput turns a run's bytes into text.
type plainOutput struct {
	out io.Writer
	// eager says that somebody may be watching out.
	eager bool

	lock  sync.Mutex
	text  *text.Live
	timer *time.Timer
}

// begin comes before any output, once the pane's size is known.
func (p *plainOutput) begin(cols, rows int) { p.text = text.NewLive(p.out, cols, rows) }

func (p *plainOutput) Write(data []byte) (int, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.timer != nil {
		p.timer.Reset(plainPause)
	} else if p.eager {
		p.timer = time.AfterFunc(plainPause, p.flush)
	}
	return p.text.Write(data)
}

func (p *plainOutput) flush() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.text != nil {
		_ = p.text.Flush() // The next write gives the same error.
	}
}

func (p *plainOutput) close() error {
	p.lock.Lock()
	defer p.lock.Unlock()
	text := p.text
	p.text = nil
	if text == nil {
		return nil
	}
	return text.Close()
}
