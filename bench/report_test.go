package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sampleReport() report {
	speed := versusTmux("Output", bytesPerSecond, []float64{40e6}, []float64{10e6}, target{ratioToOther, atLeast, 2})
	return report{
		Version: reportVersion, Date: "2000-01-02", Hardware: "2 cores", Tty7: "tty7 1", Tmux: "tmux 3", Scale: 1,
		Rows: []row{
			speed,
			speed.against("a bare pty", []float64{80e6}, target{ratioToOther, atLeast, 0.8}),
			versusTmux("`a <b> | c`", byteCount, []float64{30e3}, []float64{7500}, target{ownFigure, atMost, 40e3}),
			versusTmux("Idle", percent, []float64{0}, []float64{0}, target{}),
		},
	}
}

func TestTextTable(t *testing.T) {
	want := `tty7 1 beside tmux 3 on 2 cores, 2000-01-02.

Measure       tty7  Against     Its figure  Ratio  Target   Result
Output     40 MB/s  tmux           10 MB/s     4×  ≥ 2×     met
           40 MB/s  a bare pty     80 MB/s   0.5×  ≥ 0.8×   missed
a <b> | c    30 kB  tmux            7.5 kB     4×  ≤ 40 kB  met
Idle            0%  tmux                0%

Targets met: 2 of 3. tmux is ahead on: a <b> | c.
`
	if diff := cmp.Diff(want, sampleReport().text()); diff != "" {
		t.Error(diff)
	}
}

func TestScaledRunSaysSo(t *testing.T) {
	r := sampleReport()
	r.Scale = 0.1
	if !strings.Contains(r.markdown("x.svg"), "Scaled to 0.1") {
		t.Error(r.caption())
	}
}

func TestPublishReplacesOnlyWhatIsBetweenTheMarkers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "speed.md")
	if err := os.WriteFile(path, []byte("above\n"+beginMarker+"\nold\n"+endMarker+"\nbelow\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll(`above
<!-- bench:begin -->
tty7 1 beside tmux 3 on 2 cores, 2000-01-02.

![tty7 beside tmux](speed.svg)

| Measure | tty7 | Against | Its figure | Ratio | Target | Result |
|---|---:|---|---:|---:|---|---|
| Output | 40 MB/s | tmux | 10 MB/s | 4× | ≥ 2× | met |
|  | 40 MB/s | a bare pty | 80 MB/s | 0.5× | ≥ 0.8× | missed |
| 'a <b> \| c' | 30 kB | tmux | 7.5 kB | 4× | ≤ 40 kB | met |
| Idle | 0% | tmux | 0% |  |  |  |

Targets met: 2 of 3. tmux is ahead on: 'a <b> | c'.
<!-- bench:end -->
below
`, "'", "`")
	for range 2 {
		if err := sampleReport().publish(path); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Error(diff)
		}
	}
	chart, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "speed.svg"))
	var drawn struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart, &drawn); err != nil || !slices.Contains(drawn.Texts, "a <b> | c") {
		t.Errorf("the chart has the texts %q: %v", drawn.Texts, err)
	}
}

func TestPublishLeavesAFileWithoutMarkersAlone(t *testing.T) {
	for _, text := range []string{"", beginMarker, endMarker, endMarker + beginMarker} {
		path := filepath.Join(t.TempDir(), "speed.md")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := sampleReport().publish(path)
		if after, _ := os.ReadFile(path); err == nil || string(after) != text {
			t.Errorf("%q became %q, with the error %v", text, after, err)
		}
	}
}

func TestTheManualHasTheMarkersAndEveryMeasure(t *testing.T) {
	_, err := documentWith("../docs/dev/benchmarks.md", "")
	methods, unread := os.ReadFile("../docs/dev/benchmarks.md")
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	for _, m := range registered {
		if !strings.Contains(string(methods), "`"+m.name+"`") {
			t.Errorf("docs/dev/benchmarks.md does not give the method of `%s`", m.name)
		}
	}
}

func TestBarsShowWhoIsAhead(t *testing.T) {
	bars := sampleReport().bars()
	if len(bars) != 2 || bars[0].length != 2 || *bars[0].goal != 1 || bars[1].length != -2 || bars[1].goal != nil {
		t.Fatalf("got %+v", bars)
	}
	if a := axisFor(bars); a.x(-2) != plotLeft || a.x(2) != plotRight {
		t.Errorf("the axis is %+v", a)
	}
}

func TestRowJSON(t *testing.T) {
	got, err := json.Marshal(sampleReport().Rows[0])
	want := `{"measure":"","label":"Output","tty7":{"value":40000000,"unit":"B/s","samples":[40000000]},"against":"tmux",` +
		`"other":{"value":10000000,"unit":"B/s","samples":[10000000]},"target":{"quantity":"ratio","relation":"≥","limit":2},"ratio":4,"verdict":"met"}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
