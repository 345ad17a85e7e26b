package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A measure gives some rows of the table. It fails if the sides did not do the same work.
type measure struct {
	// rank is its place in the run and in the table.
	rank        int
	name, about string
	take        func(*session) ([]row, error)
}

var registered []measure

func register(m measure) { registered = append(registered, m) }

// choose returns the measures that a comma-separated list names, or all if it is empty, by rank.
func choose(all []measure, list string) ([]measure, error) {
	chosen := slices.SortedFunc(slices.Values(all), func(a, b measure) int { return cmp.Compare(a.rank, b.rank) })
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, name := range names {
		if !slices.ContainsFunc(all, func(m measure) bool { return m.name == name }) {
			return nil, fmt.Errorf("no measure is called %q; -list shows them", name)
		}
	}
	return slices.DeleteFunc(chosen, func(m measure) bool { return len(names) > 0 && !slices.Contains(names, m.name) }), nil
}
