package pane

import (
	"context"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/output"
)

// redrawTime is longer than a program takes between clearing its screen and drawing it again.
const redrawTime = 30 * time.Millisecond

// searchScreen looks at the screen. What is gone must still be so a moment later, and not only in the
// middle of a frame, lest a redraw be taken for it.
func (p handle) searchScreen(ctx context.Context, gone bool, pattern *output.Pattern) (*output.Line, error) {
	for second := false; ; second = true {
		// If the time is up, this is the last look.
		screen, _, err := p.screen(context.WithoutCancel(ctx), false)
		if err != nil {
			return nil, err
		}
		switch found := pattern.OnScreen(ctx, screen); {
		case !gone:
			return found, nil
		case found != nil || screen.Modes().Synchronized || ctx.Err() != nil && !second:
			return nil, nil
		case second:
			return &output.Line{}, nil
		}
		_ = deadline.Sleep(ctx, time.Now().Add(redrawTime))
	}
}
