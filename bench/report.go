package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
	"github.com/google/renameio/v2"
)

const (
	reportVersion = 1
	beginMarker   = "<!-- bench:begin -->"
	endMarker     = "<!-- bench:end -->"
)

// A report is the result of one run.
type report struct {
	Version  int     `json:"version"`
	Date     string  `json:"date"`
	Hardware string  `json:"hardware"`
	Tty7     string  `json:"tty7"`
	Tmux     string  `json:"tmux"`
	Scale    float64 `json:"scale"`
	Rows     []row   `json:"rows"`
}

func newReport(s *session) (report, error) {
	ours, err := s.output(exec.CommandContext(s.ctx, filepath.Join(s.bin, "tty7"), "--version"))
	if err != nil {
		return report{}, fmt.Errorf("%w; run `make build`, or name the programs' directory with -bin", err)
	}
	theirs, err := s.output(exec.CommandContext(s.ctx, s.tmux, "-V"))
	if err != nil {
		return report{}, err
	}
	kernel, err := os.ReadFile("/proc/sys/kernel/osrelease")
	processor, unnamed := procField("/proc/cpuinfo", "model name")
	if unnamed != nil { // as on arm64
		processor = runtime.GOARCH
	}
	return report{
		Version:  reportVersion,
		Date:     time.Now().Format(time.DateOnly),
		Hardware: fmt.Sprintf("%d cores of %s, Linux %s", runtime.NumCPU(), processor, strings.TrimSpace(string(kernel))),
		Tty7:     strings.Replace(strings.TrimSpace(ours), " version", "", 1),
		Tmux:     strings.TrimSpace(theirs),
		Scale:    s.scale,
	}, err
}

func (r report) caption() string {
	caption := fmt.Sprintf("%s beside %s on %s, %s.", r.Tty7, r.Tmux, r.Hardware, r.Date)
	if r.Scale != 1 {
		caption += fmt.Sprintf(" Scaled to %v; the targets are meant for the full size.", r.Scale)
	}
	return caption
}

// summary counts the targets and says where tmux is ahead.
func (r report) summary() string {
	verdicts := map[verdict]int{}
	var behind []string
	for _, row := range r.Rows {
		verdicts[row.verdict()]++
		if lead, ok := row.lead(); ok && row.Against == tmuxName && lead < 1 {
			behind = append(behind, row.Label)
		}
	}
	summary := fmt.Sprintf("Targets met: %d of %d.", verdicts[met], verdicts[met]+verdicts[missed])
	if len(behind) > 0 {
		summary += " tmux is ahead on: " + strings.Join(behind, "; ") + "."
	}
	return summary
}

// cells is the table, headings first. A label that repeats the one above it is left out.
func (r report) cells() [][]string {
	cells := [][]string{{"Measure", "tty7", "Against", "Its figure", "Ratio", "Target", "Result"}}
	for i, row := range r.Rows {
		label, ours, ratio := row.Label, row.Ours.String(), ""
		if i > 0 && r.Rows[i-1].Label == label {
			label = ""
		}
		if value, ok := row.ratio(); ok {
			ratio = times(value)
		}
		cells = append(cells, []string{label, ours, row.Against, row.Other.String(), ratio,
			row.Target.describe(row.Ours.Unit), string(row.verdict())})
	}
	return cells
}

func numeric(column int) bool { return column == 1 || column == 3 || column == 4 }

func withoutBackquotes(text string) string { return strings.ReplaceAll(text, "`", "") }

func (r report) text() string {
	cells := r.cells()
	widths := make([]int, len(cells[0]))
	for _, line := range cells {
		for i := range line {
			line[i] = withoutBackquotes(line[i])
			widths[i] = max(widths[i], displaywidth.String(line[i]))
		}
	}
	var table strings.Builder
	for _, line := range cells {
		for i, cell := range line {
			padding := strings.Repeat(" ", widths[i]-displaywidth.String(cell))
			line[i] = cell + padding
			if numeric(i) {
				line[i] = padding + cell
			}
		}
		fmt.Fprintln(&table, strings.TrimRight(strings.Join(line, "  "), " "))
	}
	return fmt.Sprintf("%s\n\n%s\n%s\n", r.caption(), &table, withoutBackquotes(r.summary()))
}

func (r report) markdown(chartName string) string {
	var table strings.Builder
	for n, line := range r.cells() {
		rule := "|"
		for i, cell := range line {
			table.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
			if rule += "---"; numeric(i) {
				rule += ":"
			}
			rule += "|"
		}
		table.WriteString("|\n")
		if n == 0 {
			table.WriteString(rule + "\n")
		}
	}
	return fmt.Sprintf("%s\n\n![tty7 beside tmux](%s)\n\n%s\n%s\n", r.caption(), chartName, &table, r.summary())
}

// MarshalJSON adds what follows from a row's figures.
func (r row) MarshalJSON() ([]byte, error) {
	type fields row
	ratio, _ := r.ratio()
	return json.Marshal(struct {
		fields
		Ratio   float64 `json:"ratio,omitempty"`
		Verdict verdict `json:"verdict,omitempty"`
	}{fields(r), ratio, r.verdict()})
}

func (r report) writeJSON(path string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}

// publish puts the table into a Markdown file, and the chart into an SVG file of the same name.
func (r report) publish(path string) error {
	chartPath := strings.TrimSuffix(path, filepath.Ext(path)) + ".svg"
	document, err := documentWith(path, r.markdown(filepath.Base(chartPath)))
	if err != nil {
		return err
	}
	return errors.Join(renameio.WriteFile(chartPath, []byte(r.chart()), 0o644), renameio.WriteFile(path, []byte(document), 0o644))
}

// documentWith is the file's text with body between its markers.
func documentWith(path, body string) (string, error) {
	document, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	before, rest, _ := strings.Cut(string(document), beginMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return "", fmt.Errorf("%s has no place for the table; add the lines %s and %s", path, beginMarker, endMarker)
	}
	return before + beginMarker + "\n" + body + endMarker + after, nil
}
