package window

import (
	"context"
	"fmt"
	"time"

	"tty7/cli/window/model"
	"tty7/cli/window/scrollback"
	"tty7/client"
)

// A search stops at maxFound lines or after grepTime, since the person's keys wait for it.
const (
	maxFound = 1000
	grepTime = 10 * time.Second
)

func (w *window) grep(c *client.Client, text string) (arrival model.Arrival) {
	ctx, cancel := context.WithTimeout(w.ctx, grepTime)
	defer cancel()
	result, err := c.Grep(ctx, scrollback.Pattern(text).String(), client.GrepOptions{Max: maxFound})
	if cut := ctx.Err() != nil; cut || result.Count == maxFound {
		arrival.Notice = fmt.Sprintf("these are the first %d matches; `tty7 grep` gives all", result.Count)
	} else if err != nil {
		return model.Arrival{Err: err}
	}
	arrival.Found = &model.Found{Text: text}
	for _, match := range result.Matches {
		arrival.Found.Matches = append(arrival.Found.Matches, match.Match)
	}
	return arrival
}
