package main

// A row sets a figure of tty7's beside another, and holds it to a target.
type row struct {
	Measure string `json:"measure"`
	// Label may hold `code` in backquotes.
	Label string `json:"label"`
	Ours  figure `json:"tty7"`
	// Against says what Other is a figure of. It is tmuxName for tmux.
	Against string `json:"against"`
	Other   figure `json:"other"`
	Target  target `json:"target,omitzero"`
}

// A quantity is what a target limits.
type quantity string

const (
	ratioToOther quantity = "ratio"
	ownFigure    quantity = "figure"
	aboveOther   quantity = "excess"
)

type relation string

const (
	atMost  relation = "≤"
	under   relation = "<"
	atLeast relation = "≥"
)

// A target such as {ratioToOther, atMost, 0.6}. A row without one only informs.
type target struct {
	Quantity quantity `json:"quantity"`
	Relation relation `json:"relation"`
	Limit    float64  `json:"limit"`
}

// sameCost is the most by which two costs may differ and still count as equal.
const sameCost = 1.2

type verdict string

const (
	met      verdict = "met"
	missed   verdict = "missed"
	noTarget verdict = ""
)

// ratio is ours over the other. There is none unless the other is above zero.
func (r row) ratio() (float64, bool) {
	if r.Other.Value <= 0 {
		return 0, false
	}
	return r.Ours.Value / r.Other.Value, true
}

// lead is how many times better ours is: more for a speed, less for any other unit.
func (r row) lead() (float64, bool) {
	ratio, ok := r.ratio()
	if !ok || ratio <= 0 {
		return 0, false
	}
	return r.Ours.Unit.lead(ratio), true
}

func (u unit) lead(ratio float64) float64 {
	if u == bytesPerSecond {
		return ratio
	}
	return 1 / ratio
}

func (r row) verdict() verdict {
	value, known := r.Ours.Value, true
	switch r.Target.Quantity {
	case ratioToOther:
		value, known = r.ratio()
	case aboveOther:
		value -= r.Other.Value
	case ownFigure:
	default:
		return noTarget
	}
	if known && r.Target.allows(value) {
		return met
	}
	return missed
}

func (t target) allows(value float64) bool {
	switch t.Relation {
	case atLeast:
		return value >= t.Limit
	case under:
		return value < t.Limit
	default:
		return value <= t.Limit
	}
}

func (t target) describe(u unit) string {
	switch t.Quantity {
	case ratioToOther:
		return string(t.Relation) + " " + times(t.Limit)
	case aboveOther:
		return string(t.Relation) + " " + u.format(t.Limit) + " more"
	case ownFigure:
		return string(t.Relation) + " " + u.format(t.Limit)
	}
	return ""
}

func times(ratio float64) string { return digits(ratio) + "×" }

// versusTmux is a row of two medians.
func versusTmux(label string, u unit, ours, theirs []float64, t target) row {
	return row{Label: label, Ours: u.median(ours), Against: tmuxName, Other: u.median(theirs), Target: t}
}

// against is the same figure of ours beside the median of other samples.
func (r row) against(name string, samples []float64, t target) row {
	r.Against, r.Other, r.Target = name, r.Ours.Unit.median(samples), t
	return r
}

// versusSelf is a row of two medians of tty7's, under different conditions.
func versusSelf(label string, u unit, ours []float64, name string, other []float64, t target) row {
	return row{Label: label, Ours: u.median(ours)}.against(name, other, t)
}
