package actors

import (
	"cmp"

	"tty7/actors/internal/recorder"
	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/messages"
)

func init() { handleOutput(export) }

func export(c *call, p terminal.Pane, _ messages.Export) (exported messages.Exported, err error) {
	if p.Actor != nil {
		if _, err := supervise.AskWithin[messages.Done](c.ctx, p.Actor, recorder.Seal{}); err != nil {
			return exported, err
		}
	}
	reader, err := c.panes.Recorder.Store.Reader(p.ID)
	if reader == nil {
		return exported, cmp.Or(err, noRecording(p.ID))
	}
	exported.Pane = p.ID
	exported.Bytes, exported.Dropped, err = reader.Export(c)
	return exported, err
}
