package output

import (
	"bytes"

	"tty7/internal/shell"
)

// WithoutPrompts is the parts of a range that lie outside its shells' prompts. If it ends at a
// prompt, a line editor may have drawn that again, so an unfinished line with escapes is left out too.
func (r Range) WithoutPrompts(endsAtPrompt bool) (parts []Range, err error) {
	player, err := OpenPlayer(r.View, r.From)
	if err != nil {
		return nil, err
	}
	from, promptFrom := r.From, int64(-1)
	player.Terminal.OnOSC = func(body []byte, start int64) {
		switch mark, isMark := shell.ParseMark(body); {
		case !isMark || mark.Token == "":
		case (mark.Kind == shell.CommandEnd || mark.Kind == shell.PromptStart) && promptFrom < 0:
			promptFrom = max(start, from)
		case mark.Kind == shell.PromptEnd && promptFrom >= 0:
			parts = append(parts, Range{r.View, from, promptFrom})
			from, promptFrom = player.Terminal.Offset(), -1
		}
	}
	if err := player.Play(r.View, r.To); err != nil {
		return nil, err
	}
	last := Range{r.View, from, r.To}
	if endsAtPrompt {
		var line bytes.Buffer
		unfinished := last.Tail(1)
		if _, err := unfinished.Raw(&line); err == nil && bytes.ContainsAny(line.Bytes(), "\x1b\r") && !bytes.HasSuffix(line.Bytes(), newline) {
			last.To = unfinished.From
		}
	}
	return append(parts, last), nil
}
