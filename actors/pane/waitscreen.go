package pane

import (
	"context"
	"errors"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/output"
	"tty7/ptyio"
)

// redrawTime is longer than a program takes between clearing its screen and drawing it again.
const redrawTime = 30 * time.Millisecond

// searchScreen looks at the screen as it was at the end of a log. What is gone must still be so a
// moment later, lest a redraw be taken for it.
func (p handle) searchScreen(ctx context.Context, gone bool, matches func([]byte) bool, log ptyio.Extent) (*output.Line, error) {
	found, known, err := p.lookAt(log, matches)
	if !gone || err != nil {
		return found, err
	}
	if found != nil || !known {
		return nil, nil
	}
	_ = deadline.Sleep(ctx, time.Now().Add(redrawTime)) // If the time is up, this is the last look.
	if log, err = ask[ptyio.Extent](context.WithoutCancel(ctx), p, getLog{}); err == nil {
		found, known, err = p.lookAt(log, matches)
	}
	if found != nil || !known || err != nil {
		return nil, err
	}
	return &output.Line{}, nil
}

// lookAt tries each row, and each line that wraps over several. It is not known that the text is
// absent if the program is in the middle of a frame, or a flood has overtaken the look.
func (p handle) lookAt(log ptyio.Extent, matches func([]byte) bool) (found *output.Line, known bool, err error) {
	screen, err := output.ScreenAt(p.Memory.Unarchived(log), log.End)
	if errors.Is(err, ptyio.ErrEvicted) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	for _, line := range append(screen.ScreenLines(), output.Shown(screen)...) {
		// A line has lost the blank that ends a prompt such as "Name: ".
		if matches([]byte(line)) || matches([]byte(line+" ")) {
			return &output.Line{Text: line}, true, nil
		}
	}
	return nil, !screen.Modes().Synchronized, nil
}
