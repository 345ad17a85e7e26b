package cells

import "slices"

// A Split says where a new pane goes.
type Split struct {
	Axis Axis
	// Length is the new pane's. A negative one means half.
	Length int
	// Before puts it left of or above the old one. Full makes it span the window.
	Before, Full bool
}

// Split adds a pane beside old, or changes nothing and fails.
func (c *Cell) Split(old, added uint64, how Split) error {
	root, axis := c.Clone(), how.Axis
	target, _ := root.Find(old)
	path := root.ancestors(old)
	if how.Full {
		target, path = root, nil
	}
	room := target.Size[axis] - 1
	length := how.Length
	switch {
	case length < 0 && how.Before:
		length = room - room/2
	case length < 0:
		length = room / 2
	case length > room && how.Before:
		length = 1 // This is what tmux gives, though the largest length would be the natural one.
	}
	fresh := Leaf(added, target.Size)
	fresh.Size[axis] = max(1, min(length, room-1))
	whole := target.Size
	target.Size[axis] = room - fresh.Size[axis]
	target.scaleKids()

	var at step
	switch {
	case path != nil && path[0].parent.Axis == axis:
		at = path[0]
	case !target.isLeaf() && target.Axis == axis:
		if target.Size, at = whole, (step{target, len(target.Kids) - 1}); how.Before {
			at.index = 0
		}
	default:
		*target = Cell{Size: whole, Axis: axis, Kids: []*Cell{new(*target)}}
		at = step{target, 0}
	}
	if !how.Before {
		at.index++
	}
	if at.parent.Kids = slices.Insert(at.parent.Kids, at.index, fresh); !root.Valid() {
		return ErrNoSpace
	}
	*c = *root
	return nil
}

// scaleKids fits them, in proportion, to a size that has changed.
func (c *Cell) scaleKids() {
	axis, before, left := c.Axis, c.span(), c.Size[c.Axis]
	for i, kid := range c.Kids {
		length := left
		if after := len(c.Kids) - 1 - i; after > 0 {
			reserved := max(2*after, kid.Size[axis]-kid.slack(axis))
			length = max(1, min(kid.Size[axis]*c.Size[axis]/before, left-reserved))
		}
		kid.Size[axis], kid.Size[axis.other()] = length, c.Size[axis.other()]
		left -= length + 1
		kid.scaleKids()
	}
}
