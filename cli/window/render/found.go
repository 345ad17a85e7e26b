package render

import (
	"fmt"
	"image"
	"strings"

	"tty7/cli/window/model"
)

// drawFound lists a search's matches, a row each, and keeps the chosen one in sight.
func (r *Renderer) drawFound(found *model.Found) {
	inside := r.drawBox(image.Pt(max(1, r.Size.X-frameCols), len(found.Matches)), fmt.Sprintf("%s: %d of %d", found.Text, found.Chosen+1, len(found.Matches)))
	r.Page.Top = max(0, found.Chosen-inside.Dy()+1, min(r.Page.Top, found.Chosen))
	for i := r.Page.Top; i < min(len(found.Matches), r.Page.Top+inside.Dy()); i++ {
		match, line := found.Matches[i], row(inside, inside.Min.Y+i-r.Page.Top)
		name := "(closed)"
		if _, known := r.Server.Panes[match.Pane]; known {
			name = r.Server.PaneName(match.Pane)
		}
		text := strings.Join(strings.Fields(match.Line), " ")
		r.write(line, say(fmt.Sprintf("%%%d %s  ", match.Pane, name), quiet).and(text, plain))
		if i == found.Chosen {
			r.restyle(line, selected)
		}
	}
}
