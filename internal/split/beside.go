package split

// A box is a part of the unit square, by axis: across and then down.
type box struct{ from, to [2]float64 }

// Beside is the pane that lies next to one along an axis, after it or before it, and shares most of its
// edge. There is none at the edge of the tab.
func (n Node) Beside(pane uint64, axis Axis, after bool) (next uint64, found bool) {
	boxes := map[uint64]box{}
	n.measure(box{to: [2]float64{1, 1}}, boxes)
	along, own, most := axis.index(), boxes[pane], 0.0
	for _, other := range n.Panes() {
		b := boxes[other]
		touches := after && b.from[along] == own.to[along] || !after && b.to[along] == own.from[along]
		if shared := min(b.to[1-along], own.to[1-along]) - max(b.from[1-along], own.from[1-along]); touches && shared > most {
			next, most = other, shared
		}
	}
	return next, most > 0
}

func (a Axis) index() int {
	if a == Horizontal {
		return 0
	}
	return 1
}

func (n Node) measure(room box, into map[uint64]box) {
	if n.Split == nil {
		into[n.Leaf.Pane] = room
		return
	}
	a, b, along := room, room, n.Split.Axis.index()
	a.to[along] = room.from[along] + n.Split.Ratio*(room.to[along]-room.from[along])
	b.from[along] = a.to[along]
	n.Split.A.measure(a, into)
	n.Split.B.measure(b, into)
}
