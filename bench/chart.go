package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The chart's layout, in pixels.
const (
	chartWidth   = 880
	chartMargin  = 20
	headerHeight = 76
	footerHeight = 40
	barPitch     = 26
	barHeight    = 16
	plotLeft     = 300
	plotRight    = 690
)

const (
	inkColour    = "#1f2328"
	faintColour  = "#656d76"
	gridColour   = "#e4e7eb"
	aheadColour  = "#2f7fc1"
	behindColour = "#d9822b"
)

// A bar's lengths are powers of two, so that twice as good and twice as bad look alike.
type bar struct {
	row    row
	length float64
	// goal is nil if the target is not a ratio.
	goal *float64
}

func (r report) bars() []bar {
	var bars []bar
	for _, row := range r.Rows {
		lead, ok := row.lead()
		if !ok || row.Against != tmuxName {
			continue
		}
		b := bar{row: row, length: math.Log2(lead)}
		if row.Target.Quantity == ratioToOther {
			b.goal = new(math.Log2(row.Ours.Unit.lead(row.Target.Limit)))
		}
		bars = append(bars, b)
	}
	return bars
}

// An axis runs between two whole powers of two.
type axis struct{ low, high float64 }

func axisFor(bars []bar) axis {
	a := axis{-1, 1}
	for _, b := range bars {
		for _, length := range []*float64{&b.length, b.goal} {
			if length != nil {
				a = axis{min(a.low, math.Floor(*length)), max(a.high, math.Ceil(*length))}
			}
		}
	}
	return a
}

func (a axis) x(length float64) float64 {
	return plotLeft + (length-a.low)/(a.high-a.low)*(plotRight-plotLeft)
}

// chart draws how many times better than tmux each figure is.
func (r report) chart() string {
	bars := r.bars()
	a, bottom := axisFor(bars), float64(headerHeight+len(bars)*barPitch)
	var c canvas
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" font-family="Helvetica, Arial, sans-serif">`+"\n",
		chartWidth, bottom+footerHeight)
	c.box(0, 0, chartWidth, bottom+footerHeight, "#ffffff")
	c.text(chartMargin, 30, 17, "start", inkColour, "How many times better than "+r.Tmux)
	c.text(chartMargin, 50, 12, "start", faintColour, "Logarithmic scale. Right of the line tty7 is ahead, left of it tmux. A black tick is the target.")
	c.text(plotRight+90, headerHeight-6, 12, "end", faintColour, "tty7")
	c.text(chartWidth-chartMargin, headerHeight-6, 12, "end", faintColour, tmuxName)
	const mostGridLines = 8
	step := math.Ceil((a.high - a.low) / mostGridLines)
	for length := math.Ceil(a.low/step) * step; length <= a.high; length += step {
		c.box(a.x(length)-0.5, headerHeight, 1, bottom-headerHeight, gridColour)
		label := times(math.Exp2(length))
		if length < 0 {
			label = "1/" + digits(math.Exp2(-length))
		}
		c.text(a.x(length), bottom+18, 12, "middle", faintColour, label)
	}
	for i, b := range bars {
		c.bar(b, a, float64(headerHeight+i*barPitch+barPitch/2))
	}
	c.box(a.x(0)-0.5, headerHeight, 1, bottom-headerHeight, faintColour)
	return c.String() + "</svg>\n"
}

type canvas struct{ strings.Builder }

func (c *canvas) bar(b bar, a axis, middle float64) {
	baseline, colour := middle+4.5, aheadColour
	if b.length < 0 {
		colour = behindColour
	}
	// A closing remark in brackets is for the table, which has the room.
	label, _, _ := strings.Cut(b.row.Label, " (")
	c.text(plotLeft-12, baseline, 13, "end", inkColour, withoutBackquotes(label))
	left, right := a.x(min(b.length, 0)), a.x(max(b.length, 0))
	c.box(left, middle-barHeight/2, right-left, barHeight, colour)
	if b.goal != nil {
		c.box(a.x(*b.goal)-1, middle-barHeight/2-2, 2, barHeight+4, inkColour)
	}
	c.text(plotRight+90, baseline, 13, "end", colour, b.row.Ours.String())
	c.text(chartWidth-chartMargin, baseline, 13, "end", faintColour, b.row.Other.String())
}

func (c *canvas) box(x, y, width, height float64, colour string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, colour)
}

func (c *canvas) text(x, y float64, size int, anchor, colour, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" font-size="%d" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, size, anchor, colour, html.EscapeString(text))
}
