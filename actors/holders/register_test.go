package holders

import (
	"fmt"
	"strings"
	"testing"
)

// A desk makes claims on the workspace w, in the names of windows that are one letter each.
type desk struct {
	register
	t    *testing.T
	made map[string]Claim
}

func newDesk(t *testing.T) *desk { return &desk{t: t, made: map[string]Claim{}} }

func (d *desk) claim(name string, resumed bool, claim Claim) error {
	if claim.By, claim.Window = name, uint64(name[0]); claim.Workspace == "" && claim.Pane == 0 {
		claim.Workspace = "w"
	}
	taken, err := d.take(take{claim, resumed})
	d.made[name] = taken.Claim
	return err
}

func (d *desk) hold(name string)  { _ = d.claim(name, false, Claim{}) }
func (d *desk) share(name string) { _ = d.claim(name, false, Claim{Shared: true}) }

// queue is what a displaced window does.
func (d *desk) queue(name string) {
	d.release(d.made[name])
	_ = d.claim(name, true, Claim{Queued: true})
}

// told checks the news since it was last called, and who is named as attached.
func (d *desk) told(want, attached string) {
	d.t.Helper()
	var all []string
	for _, c := range d.claims {
		for _, news := range c.untold {
			switch {
			case c.Window == 0:
			case news.Ended != nil:
				all = append(all, c.By+" ended by "+news.Ended.By)
			case news.Show != nil:
				all = append(all, c.By+" shows "+news.Show.Workspace)
			default:
				all = append(all, fmt.Sprintf("%s with %d", c.By, news.Attached.Others))
			}
		}
		c.untold = nil
	}
	if got := strings.Join(all, ", "); got != want || d.names()["w"] != attached {
		d.t.Errorf("told %q with %q attached, want %q with %q", got, d.names()["w"], want, attached)
	}
}

func TestAWorkspaceGoesBackToTheWindowDisplacedLast(t *testing.T) {
	d := newDesk(t)
	d.hold("a")
	d.hold("b")
	d.told("a with 0, a ended by b, b with 0", "b")
	d.queue("a")
	d.hold("c")
	d.queue("b")
	d.told("c with 0", "c")
	d.release(d.made["c"])
	d.told("b with 0", "b")
	d.detach("w")
	d.told("a with 0, b ended by ", "a")
}

func TestAfterARestartTheHolderComesFirstInEitherOrder(t *testing.T) {
	d := newDesk(t)
	_ = d.claim("a", true, Claim{Queued: true})
	_ = d.claim("b", true, Claim{})
	d.told("a with 0, a ended by b, b with 0", "b")
	d.queue("a")
	_ = d.claim("c", true, Claim{})
	d.told("c ended by b", "b")
}

func TestSharing(t *testing.T) {
	d := newDesk(t)
	d.hold("a")
	d.share("s")
	d.told("a with 0, a with 1, s with 1", "a")
	d.hold("b")
	d.told("a ended by b, b with 1", "b")
	d.release(d.made["b"])
	d.told("s with 0", "s")
	d.show("x")
	d.detach("w")
	d.told("s shows x, s ended by ", "")
}

func TestAScriptsClaimsDoNotPileUp(t *testing.T) {
	d := newDesk(t)
	for n := range 100 {
		if _, err := d.take(take{Claim: Claim{Workspace: "w", By: fmt.Sprint(n)}}); err != nil {
			t.Fatal(err)
		}
	}
	if d.told("", "99"); len(d.claims) != 1 || d.show("x") {
		t.Errorf("%d claims, or one that was asked to show a workspace", len(d.claims))
	}
}

func TestAWindowHasGoneOnlyWithItsLastClaim(t *testing.T) {
	d := newDesk(t)
	d.hold("a")
	first := d.made["a"]
	_ = d.claim("a", false, Claim{Workspace: "next"})
	if left := d.release(first); left != (Released{}) {
		t.Errorf("on its way to another workspace: %+v", left)
	}
	if left := d.release(d.made["a"]); left != (Released{Last: true, Gone: true}) {
		t.Errorf("at its end: %+v", left)
	}
}

func TestWindowsThatWouldShowEachOtherAreRefused(t *testing.T) {
	in := func(host uint64, own, shown string) Claim {
		return Claim{Host: host, HostWorkspace: own, Workspace: shown}
	}
	for name, c := range map[string]struct {
		before  []Claim
		last    Claim
		refused bool
	}{
		"two":               {[]Claim{in(1, "x", "y")}, in(2, "y", "x"), true},
		"three":             {[]Claim{in(1, "x", "y"), in(2, "y", "z")}, in(3, "z", "x"), true},
		"lone panes":        {[]Claim{{Host: 1, Pane: 2, Shared: true}}, Claim{Host: 2, Pane: 1, Shared: true}, true},
		"a chain":           {[]Claim{in(1, "x", "y")}, in(2, "y", "z"), false},
		"its own workspace": {nil, in(1, "x", "x"), false},
		"from outside":      {[]Claim{in(1, "x", "y")}, in(0, "", "x"), false},
	} {
		d := newDesk(t)
		for i, claim := range c.before {
			_ = d.claim(string(rune('a'+i)), false, claim)
		}
		if err := d.claim("z", false, c.last); (err != nil) != c.refused {
			t.Errorf("%s: %v", name, err)
		}
	}
}
