package render

import (
	"image"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
)

const (
	formCols, formLabelCols = 76, 12
	formTextRows            = 6
	// maxComposedRows is how much of a long message is in sight above the hint line.
	maxComposedRows = 8
)

func (r *Renderer) drawForm() {
	f := r.Form
	width := min(formCols, r.Size.X-frameCols)
	status := say(strings.Join(strings.Fields(f.Problem), " "), bad).wrap(width, true)
	if f.Starting {
		status = []phrase{say("making the worktree…", warning)}
	}
	inside := r.drawBox(image.Pt(formCols, 5+formTextRows+len(status)), "New task"+either(f.Machine != "", " on "+mirror.ShortName(f.Machine), ""))
	for i, name := range []string{"Repository", "Agent", "Task"} {
		line, active := row(inside, inside.Min.Y+1+2*i), f.At == i
		r.addButton(line, func() { f.At = i })
		r.write(line, say(name, either(active, keycap, quiet)))
		line.Min.X = min(line.Min.X+formLabelCols, line.Max.X)
		switch field := &f.Fields[i]; {
		case i == model.TextField:
			area := image.Rect(line.Min.X, line.Min.Y, line.Max.X, inside.Max.Y-len(status)).Intersect(inside)
			if caret := r.drawText(area, field); active {
				r.caret = caret
			}
		case active:
			r.drawQuestion(line, field)
			others := r.Suggestions()
			at := slices.Index(others, field.Text())
			r.write(line.Add(image.Pt(0, 1)).Intersect(inside), say(strings.Join(slices.Concat(others[at+1:], others[:max(at, 0)]), "  "), quiet))
		default:
			r.write(line, say(field.Text(), plain))
		}
	}
	for y, text := range status {
		r.write(row(inside, inside.Max.Y-len(status)+y), text)
	}
}

// layOut wraps an answer that may have several lines, and says where its caret is. Only the text near
// the caret is laid out, since no more fits on a screen.
func layOut(q *model.Question, width int) (rows []phrase, caret image.Point) {
	const reach = 4 << 10
	split := func(text []rune) (rows []phrase) {
		for line := range strings.SplitSeq(string(text), "\n") {
			rows = append(rows, say(expandTabs(line, 0), plain).wrap(width-1, false)...)
		}
		return rows
	}
	before := q.Before[max(0, len(q.Before)-reach):]
	upTo := split(before)
	return split(slices.Concat(before, q.After[:min(reach, len(q.After))])), image.Pt(upTo[len(upTo)-1].width(), len(upTo)-1)
}

// drawText keeps the caret's row in sight, and returns where the caret is.
func (r *Renderer) drawText(area image.Rectangle, q *model.Question) image.Point {
	rows, caret := layOut(q, area.Dx())
	top := max(0, caret.Y-area.Dy()+1)
	for y := top; y < len(rows); y++ {
		r.write(row(area, area.Min.Y+y-top), rows[y])
	}
	return area.Min.Add(caret).Sub(image.Pt(0, top))
}

// drawAsking draws the question on the hint line, and above that if it needs more room.
func (r *Renderer) drawAsking(line image.Rectangle) {
	q := &r.Question
	if q.Choices != "" {
		rows := say(q.Prompt, urgent).wrap(line.Dx()-2, true)
		for y, text := range rows {
			at := row(r.Canvas.Bounds(), line.Max.Y-len(rows)+y)
			r.fill(at, " ", plain)
			r.caret = r.write(at, append(say(" ", urgent), text...).and(" ", urgent).and(" ", plain)).Min
		}
		r.caret.X = min(r.caret.X, r.Size.X-1)
		return
	}
	prompt := say(" "+q.Prompt+" ", selected).and(" ", plain)
	if len(q.Completions) > 0 {
		above := row(r.Canvas.Bounds(), line.Min.Y-1)
		r.fill(above, " ", plain)
		r.write(above, say(" "+strings.Join(q.Completions, "  "), accent))
	}
	if !q.Multiline() || line.Dx()-prompt.width() < formLabelCols {
		r.fill(line, " ", plain)
		r.drawQuestion(r.write(line, prompt), q)
		return
	}
	rows, _ := layOut(q, line.Dx()-prompt.width())
	line.Min.Y = max(0, line.Max.Y-min(len(rows), maxComposedRows))
	r.fill(line, " ", plain)
	line.Min.X = r.write(row(line, line.Min.Y), prompt).Min.X
	r.caret = r.drawText(line, q)
}

func (r *Renderer) drawPopup() {
	p, area := r.Popup, r.PopupArea()
	if p.Body().Empty() {
		return
	}
	r.fill(area, " ", plain)
	r.Buttons = r.Buttons[:0]
	frame := uv.RoundedBorder().Style(accent)
	frame.Draw(uv.ScreenBuffer{RenderBuffer: r.Canvas}, area)
	title := row(p.Area, p.Area.Min.Y)
	title.Min.X++
	if code := r.Mirror.Machine(p.Machine).Panes[p.Pane].ExitCode; p.Ended && code != nil {
		title = r.writeRight(title, exitText(*code))
	}
	r.write(title, say(" "+p.Name+" ", keycap))
	switch {
	case p.Copying != nil:
		r.drawScrollback(&p.View)
	case p.Problem != "":
		r.drawParagraph(p.Body(), p.Problem)
	default:
		r.drawScreen(&p.View, true)
	}
}
