package cli

import (
	"strings"
	"testing"
	"time"
)

const someTab = "76698a44-0c1d-4e2f-8a3b-5c6d7e8f9a0b"

func TestAddresses(t *testing.T) {
	for address, want := range map[string]uint64{"%42": 42, "42": 42, "%0": 0, "": 0, "%": 0, "%%1": 0, "+1": 0, "-1": 0, "1 ": 0, "1_0": 0, "@1": 0} {
		if got, err := parsePane(address); got != want || (err == nil) != (want != 0) {
			t.Errorf("pane %q is %d, %v", address, got, err)
		}
	}
	for address, want := range map[string]string{
		"@7": "7", "7": "7", "@" + someTab: someTab, strings.ToUpper(someTab): someTab,
		"@0": "", "@": "", "%7": "", someTab[:8]: "", someTab + "0": "",
	} {
		if got, err := parseTab(address); got != want || (err == nil) != (want != "") {
			t.Errorf("tab %q is %q, %v", address, got, err)
		}
	}
}

func TestTheCallersOwnAddressesStayOnItsMachine(t *testing.T) {
	t.Setenv(paneVariable, "%71")
	t.Setenv(workspaceVariable, "api")
	local, far := &app{}, &app{machine: "devbox"}
	if pane, err := local.pane(nil); pane != 71 || err != nil {
		t.Errorf("the caller's pane is %d, %v", pane, err)
	}
	if pane, err := far.pane(nil); err == nil {
		t.Errorf("pane %d was taken to another machine", pane)
	}
	if workspace, err := far.workspace(nil); err == nil {
		t.Errorf("workspace %s was taken to another machine", workspace)
	}
	// This is what a script passes when its variable is unset.
	if pane, err := local.pane([]string{""}); err == nil {
		t.Errorf("an empty address is pane %d", pane)
	}
	if workspace, err := local.workspace([]string{""}); err == nil {
		t.Errorf("an empty address is workspace %q", workspace)
	}
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"%42", "42", "@7", "@" + someTab, "%3x", "007"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if pane, err := parsePane(address); err == nil {
			if paneAddress(pane) != "%"+strings.TrimLeft(strings.TrimPrefix(address, "%"), "0") {
				t.Errorf("%q was read as pane %d", address, pane)
			}
		}
		if tab, err := parseTab(address); err == nil {
			if again, err := parseTab("@" + tab); again != tab || err != nil {
				t.Errorf("%q is tab %q, which reads back as %q, %v", address, tab, again, err)
			}
		}
	})
}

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
