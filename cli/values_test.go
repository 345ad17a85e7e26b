package cli

import (
	"testing"
	"time"
)

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "2": 2 * time.Second, "0.5": 500 * time.Millisecond, "90s": 90 * time.Second,
		"1h30m": 90 * time.Minute, "250ms": 250 * time.Millisecond, "18446744073709551615": longest,
	} {
		if d := (duration{unit: time.Second}); d.Set(text) != nil || *d.value != want {
			t.Errorf("%s is %s, want %v", text, d.String(), want)
		}
	}
	for _, text := range []string{"", "-1", "-1s", "NaN", "soon", "1,5"} {
		if d := (duration{unit: time.Second}); d.Set(text) == nil {
			t.Errorf("%q is %s", text, d.String())
		}
	}
}

func TestTablesPadByWidthAndHideControls(t *testing.T) {
	got := table{header: []string{"NAME", "N"}, rows: [][]string{{"日本語", "1"}, {"e\u0301", ""}, {"\x1b[2J\n\u009b", "3"}}}.String()
	if want := "NAME    N\n日本語  1\ne\u0301\n?[2J??  3\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
