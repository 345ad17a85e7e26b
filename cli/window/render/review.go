package render

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"path"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
)

// Below numberedCols a line has one number, and not both its old and its new.
const numberedCols = 90

// tokenStyles keep clear of red and green, which say what has changed.
var tokenStyles = map[mirror.Token]uv.Style{
	mirror.KeywordToken: {Fg: ansi.Magenta}, mirror.TypeToken: {Fg: ansi.Cyan}, mirror.FunctionToken: {Fg: ansi.Blue},
	mirror.StringToken: {Fg: ansi.Yellow}, mirror.NumberToken: {Fg: ansi.Cyan}, mirror.CommentToken: {Attrs: uv.AttrFaint | uv.AttrItalic},
}

// A diffRow is one row of the screen. tint colours what its text leaves of it.
type diffRow struct {
	text, right phrase
	tint        color.Color
	ruled       bool
}

func (r *Renderer) drawReview() {
	area, review := r.Middle(), r.Review
	r.drawReviewTitle(row(area, area.Min.Y))
	area.Min.Y++
	switch {
	case review.Problem != "":
		r.drawParagraph(area, review.Problem)
	case review.Changes == nil:
	case review.Empty():
		r.writeCentred(area, say(either(review.Changes.OnlyNew, "nothing is new since the last look", "nothing has changed"), quiet))
	case area.Empty():
	default:
		if files := area; area.Dx() >= besideCols {
			files.Max.X = min(area.Dx()/4, 44)
			area.Min.X = files.Max.X + 1
			r.drawFiles(files)
			r.drawDivider(files)
		}
		r.drawDiff(area)
	}
}

func (r *Renderer) drawParagraph(area image.Rectangle, text string) {
	area = area.Inset(min(2, area.Dy()/4))
	for y, line := range say(strings.Join(strings.Fields(text), " "), plain).wrap(area.Dx(), true) {
		r.write(row(area, area.Min.Y+y), line)
	}
}

func (r *Renderer) drawReviewTitle(line image.Rectangle) {
	review := r.Review
	title := say(" "+r.Mirror.Machine(review.Pane.Machine).Title(review.Pane.Pane), strong)
	var state phrase
	if changes := review.Changes; changes != nil {
		title = say(" "+cmp.Or(mirror.Text(changes.Branch), changes.Name), strong)
		if changes.Target != nil {
			title = title.and(" → "+*changes.Target, quiet)
		}
		title = append(title.and("  "+model.Count(len(changes.Files), "file"), plain), counts(changes.Counts())...)
		if changes.OnlyNew {
			title = title.and("  ", plain).and(" new since the last look ", selected)
		} else if changes.LastLook != "" {
			title = title.and("  changed since the last look", quiet)
		}
	}
	if count := len(r.Comments()); count > 0 {
		state = say(" "+model.Count(count, "comment")+" to send ", urgent)
	}
	if review.Busy != "" {
		state = say(" "+review.Busy+"… ", warning)
	}
	r.write(r.writeRight(line, state), title)
}

func statusMark(file *mirror.File) piece {
	style := map[string]uv.Style{"added": good, "deleted": bad, "renamed": accent}[file.Status]
	return piece{strings.ToUpper(cmp.Or(file.Status, "?")[:1]), either(style == plain, uv.Style{Fg: ansi.Yellow}, style)}
}

// drawFiles draws only the rows that are in sight, however many files there are.
func (r *Renderer) drawFiles(area image.Rectangle) {
	review, files := r.Review, r.Review.Changes.Files
	r.drawList(row(area, area.Min.Y), []listRow{heading("files")}, new(0), model.Place{})
	area.Min.Y++
	top := max(0, min(review.Cursor.File-area.Dy()/2, len(files)-area.Dy()))
	for i := top; i < min(len(files), top+area.Dy()); i++ {
		line, mark := row(area, area.Min.Y+i-top), statusMark(files[i])
		dir, name := path.Split(mirror.Visible(files[i].Path))
		rest := r.writeRight(line, counts(files[i].Added, files[i].Removed).and(" ", plain))
		r.write(rest, say(" "+mark.text+" ", mark.style).and(name, plain).and(" "+strings.TrimSuffix(dir, "/"), quiet))
		if i == review.Cursor.File {
			r.restyle(line, selected)
		}
		r.addButton(line, func() { review.ShowFile(i) })
	}
}

// drawDiff keeps the name of the file at the top while its lines scroll under that.
func (r *Renderer) drawDiff(area image.Rectangle) {
	review := r.Review
	if review.Cursor.Before(review.Top) {
		review.Top = review.Cursor
	}
	at, room := review.Cursor, area.Dy()-1-len(r.diffRows(review.Cursor, area.Dx()))
	for review.Top.Before(at) {
		above := review.Step(at, -1)
		if room -= len(r.diffRows(above, area.Dx())); room < 0 && (above.Line != model.Heading || above != review.Top) {
			review.Top = at
		}
		at = above
	}
	y := area.Min.Y
	draw := func(spot model.Spot, rows []diffRow) {
		for i, diff := range rows {
			line := row(area, y)
			r.fill(line, either(diff.ruled, "─", " "), either(diff.ruled, quiet, uv.Style{Bg: diff.tint}))
			r.write(r.writeRight(line, diff.right), diff.text)
			if y++; spot == review.Cursor && (i == 0 && spot.Line != model.Heading || diff.ruled) {
				line.Max.X = min(line.Max.X, line.Min.X+diff.text[:either(diff.ruled, 3, 1)].width())
				r.restyle(line, selected)
			}
			r.addButton(row(area, y-1), func() { review.Cursor = spot })
		}
	}
	name := model.Spot{File: review.Top.File, Line: model.Heading}
	draw(name, r.diffRows(name, area.Dx())[1:])
	at = either(review.Top == name, review.Step(name, 1), review.Top)
	for last := name; at != last && y < area.Max.Y; last, at = at, review.Step(at, 1) {
		draw(at, r.diffRows(at, area.Dx()))
	}
}

// diffRows is a line, wrapped, with its comment. For a file's name it starts with a gap.
func (r *Renderer) diffRows(at model.Spot, width int) (rows []diffRow) {
	file := r.Review.Changes.Files[at.File]
	if at.Line == model.Heading {
		mark, name := statusMark(file), mirror.Visible(either(file.From != "", file.From+" → ", "")+file.Path)
		text := say("─ ", quiet).and(mark.text+" ", mark.style).and(name+" ", strong)
		rows = []diffRow{{}, {text: text, right: counts(file.Added, file.Removed).and(fmt.Sprintf(" %d/%d ", at.File+1, len(r.Review.Changes.Files)), quiet), ruled: true}}
		if r.Review.Folded(at.File) {
			rows = append(rows, diffRow{text: say("  folded"+either(file.Folded != "", ": ", "")+file.Folded+either(file.Folded == "" || file.Unfolds, "; z opens it", ""), quiet)})
		}
		return rows
	}
	line := file.Lines()[at.Line]
	gutter := fmt.Sprintf("%5s", number(cmp.Or(line.New, line.Old)))
	if width >= numberedCols {
		gutter = fmt.Sprintf("%5s%5s", number(line.Old), number(line.New))
	}
	gutter += " "
	sign, side, tint, strongTint := r.sideOf(line.Kind)
	var code phrase
	for _, span := range file.Spans(at.Line) {
		style := either(line.IsCode(), tokenStyles[span.Token], uv.Style{Fg: ansi.Cyan, Attrs: uv.AttrFaint})
		if style.Bg = either(span.Changed, strongTint, tint); tint == nil && sign != " " {
			style = uv.Style{Fg: side.Fg, Attrs: either[uint8](span.Changed, uv.AttrReverse, 0)}
		}
		code = append(code, piece{expandTabs(span.Text, code.width()), style})
	}
	side.Bg = tint
	blank := strings.Repeat(" ", len(gutter))
	for i, part := range code.wrap(width-len(gutter)-2, true) {
		lead := say(either(i == 0, gutter, blank), either(sign == " ", quiet, side)).and(either(i == 0, sign, " ")+" ", side)
		rows = append(rows, diffRow{text: append(lead, part...), tint: tint})
	}
	for _, comment := range r.Comments() {
		if !line.IsCode() || !comment.SameLine(mirror.CommentOn(file, line)) {
			continue
		}
		for text := range strings.SplitSeq(comment.Text, "\n") {
			for _, part := range say(expandTabs(text, 0), plain).wrap(width-len(gutter)-2, true) {
				rows = append(rows, diffRow{text: append(say(blank+"┃ ", warning), part...)})
			}
		}
	}
	return rows
}

func number(n int) string { return either(n == 0, "", fmt.Sprint(n)) }

// sideOf tints the terminal's own background, so that it suits any theme. There are no tints if that is not known.
func (r *Renderer) sideOf(kind mirror.LineKind) (sign string, style uv.Style, tint, strongTint color.Color) {
	sign, style, hue := "+", good, [3]int{46, 160, 67}
	if kind == mirror.Removed {
		sign, style, hue = "-", bad, [3]int{248, 81, 73}
	} else if kind != mirror.Added {
		return " ", plain, nil, nil
	}
	red, green, blue, known := r.Background().RGB()
	if !known {
		return sign, style, nil, nil
	}
	mix := func(percent int) color.Color {
		part := func(ground uint8, to int) uint8 { return uint8((int(ground)*(100-percent) + to*percent) / 100) }
		return color.RGBA{R: part(red, hue[0]), G: part(green, hue[1]), B: part(blue, hue[2]), A: 0xff}
	}
	return sign, style, mix(14), mix(36)
}

func (r *Renderer) reviewHints() (all []hint) {
	changes := r.Review.Changes
	add := func(useful bool, key, does string) { all = append(all, either(useful, []hint{{key, does}}, nil)...) }
	add(len(r.Comments()) > 0 && !r.Watching(), "S", "send comments")
	add(!r.Review.Empty() && !r.Watching(), "c", "comment")
	add(changes != nil && changes.LastLook != "", "n", either(changes != nil && changes.OnlyNew, "all changes", "only what is new"))
	add(changes != nil && changes.Managed && !r.Watching(), "M", "merge")
	add(!r.Review.Empty(), "[ ]", "file")
	add(!r.Review.Empty(), "{ }", "hunk")
	add(true, "r", "read again")
	add(!r.Review.Empty(), "z", "fold")
	return append(all, hint{"q", "close"})
}
