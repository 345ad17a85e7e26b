package holders

import (
	"slices"

	"tty7/messages"
)

// maxUntold is how many requests to show a workspace may wait for a window that is not reading.
const maxUntold = 16

// A register is the rules of who is on which workspace.
type register struct {
	// claims are in the order of their ids. A window's stays until it is released.
	claims []*entry
	lastID uint64
}

type entry struct {
	Claim
	state state
	// others is the count that the window was last told.
	others int
	untold []News
}

type state int

const (
	inForce state = iota
	waiting
	ended
)

func (c *entry) holds() bool { return c.state == inForce && !c.Shared }

func (c *entry) end(by string) {
	c.state, c.untold = ended, append(c.untold, News{Ended: &messages.HoldEnded{By: by}})
}

// shows reports that the claim's window draws the pane that the other's runs in.
func (h Claim) shows(other Claim) bool {
	return h.Pane != 0 && h.Pane == other.Host || h.Workspace != "" && h.Workspace == other.HostWorkspace
}

// on is the claims on a workspace that have not ended.
func (r *register) on(workspace string) (found []*entry) {
	for _, c := range r.claims {
		if c.Workspace == workspace && workspace != "" && c.state != ended {
			found = append(found, c)
		}
	}
	return found
}

func (r *register) take(t take) (Taken, error) {
	if r.wouldNest(t.Claim) {
		return Taken{}, messages.Failf("a window there already shows the pane that this one runs in, so each would shrink the other; detach that one first")
	}
	r.lastID++
	t.Claim.ID = r.lastID
	made, taken := &entry{Claim: t.Claim}, Taken{Claim: t.Claim}
	for _, old := range r.on(made.Workspace) {
		switch {
		case old.Window == made.Window && old.By == made.By:
			old.state = ended // The same window has asked again, and no longer listens there.
		case !old.holds() || made.Shared:
		case !t.Resumed, old.Queued && !made.Queued:
			// A holder that only lost its connection comes before a window that stood in for it.
			taken.From = old.By
			old.end(made.By)
		case made.Queued:
			made.state = waiting
		default:
			made.end(old.By)
		}
	}
	if r.claims = append(r.claims, made); made.state == inForce {
		r.attach(made, taken.From)
	}
	r.settle(made.Workspace)
	return taken, nil
}

// wouldNest reports that the window would be drawn, through other windows, inside itself.
func (r *register) wouldNest(claim Claim) bool {
	seen := map[*entry]bool{}
	var reaches func(from Claim) bool
	reaches = func(from Claim) bool {
		return slices.ContainsFunc(r.claims, func(c *entry) bool {
			if seen[c] || c.state == ended || c.Window == claim.Window || !from.shows(c.Claim) {
				return false
			}
			seen[c] = true
			return c.shows(claim) || reaches(c.Claim)
		})
	}
	return claim.Host != 0 && reaches(claim)
}

// othersThan counts the other windows that may type in the claim's workspace.
func (r *register) othersThan(c *entry) (count int) {
	for _, other := range r.on(c.Workspace) {
		if other != c && other.state == inForce && other.Window != 0 {
			count++
		}
	}
	return count
}

func (r *register) attach(c *entry, from string) {
	c.state, c.others = inForce, r.othersThan(c)
	c.untold = append(c.untold, News{Attached: &messages.WorkspaceAttached{Attached: c.Workspace, TookOverFrom: messages.OrNull(from), Others: c.others}})
}

// settle gives a workspace that has no holder to the window displaced last, and tells the windows
// there how many they are.
func (r *register) settle(workspace string) {
	r.claims = slices.DeleteFunc(r.claims, func(c *entry) bool { return c.state == ended && c.Window == 0 })
	claims := r.on(workspace)
	for _, c := range slices.Backward(claims) {
		if c.state == waiting && !slices.ContainsFunc(claims, (*entry).holds) {
			r.attach(c, "")
		}
	}
	for _, c := range claims {
		if c.state == inForce && c.Window != 0 && c.others != r.othersThan(c) {
			r.attach(c, "")
		}
	}
}

func (r *register) find(id uint64) int {
	return slices.IndexFunc(r.claims, func(c *entry) bool { return c.ID == id })
}

func (r *register) release(claim Claim) (released Released) {
	at := r.find(claim.ID)
	if at < 0 {
		return released
	}
	left := r.claims[at]
	r.claims = slices.Delete(r.claims, at, at+1)
	r.settle(claim.Workspace)
	released.Gone = !slices.ContainsFunc(r.claims, func(c *entry) bool { return c.Window == claim.Window && c.state == inForce })
	released.Last = released.Gone && left.state == inForce
	return released
}

func (r *register) detach(workspace string) {
	for _, c := range r.on(workspace) {
		if c.state == inForce {
			c.end("")
		}
	}
	r.settle(workspace)
}

func (r *register) show(workspace string) bool {
	for _, c := range slices.Backward(r.claims) {
		if c.state == inForce && c.Window != 0 && c.Workspace != "" {
			if len(c.untold) >= maxUntold {
				return false
			}
			c.untold = append(c.untold, News{Show: &messages.ShowWorkspace{Workspace: workspace}})
			return true
		}
	}
	return false
}

func (r *register) names() map[string]string {
	names, held := map[string]string{}, map[string]bool{}
	for _, c := range r.claims {
		if c.state == inForce && c.Workspace != "" && !held[c.Workspace] {
			names[c.Workspace], held[c.Workspace] = c.By, c.holds()
		}
	}
	return names
}
