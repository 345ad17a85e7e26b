package client

import (
	"strings"
	"testing"
)

const someTab = "76698a44-0c1d-4e2f-8a3b-5c6d7e8f9a0b"

func TestAddresses(t *testing.T) {
	for address, want := range map[string]uint64{"%42": 42, "42": 42, "%0": 0, "": 0, "%": 0, "%%1": 0, "+1": 0, "-1": 0, "1 ": 0, "1_0": 0, "@1": 0} {
		if got, err := ParsePane(address); got != want || (err == nil) != (want != 0) {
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
	t.Setenv("TTY7_CONFIG_DIR", t.TempDir())
	t.Setenv(PaneVariable, "%71")
	t.Setenv(WorkspaceVariable, "api")
	local, far := &Client{}, new(Client).On("devbox")
	if pane, err := local.OwnPane(); pane != "%71" || err != nil {
		t.Errorf("the caller's pane is %s, %v", pane, err)
	}
	if pane, err := far.OwnPane(); err == nil {
		t.Errorf("pane %s was taken to another machine", pane)
	}
	if workspace, err := far.OwnWorkspace(t.Context()); err == nil {
		t.Errorf("workspace %s was taken to another machine", workspace)
	}
	// This is what a script passes when its variable is unset.
	if pane, err := local.Resolve(t.Context(), ""); err == nil {
		t.Errorf("an empty address is pane %d", pane.ID)
	}
	if workspace, err := local.Tree(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "is empty") {
		t.Errorf("an empty address is workspace %q, %v", workspace.ID, err)
	}
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"%42", "42", "@7", "@" + someTab, "%3x", "007"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if pane, err := ParsePane(address); err == nil {
			if string(Pane(pane)) != "%"+strings.TrimLeft(strings.TrimPrefix(address, "%"), "0") {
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
