package client

import (
	"cmp"
	"context"

	"tty7/internal/wire"
	"tty7/messages"
)

// GrepOptions are the flags of grep.
type GrepOptions struct {
	// With no Panes, every pane and recording is searched, or those of the Workspace.
	Panes     []Address
	Workspace string
	// Fixed takes the pattern as plain text, and not as a regular expression in RE2's syntax.
	Fixed, IgnoreCase bool
	// Context is how many lines to give before and after each match.
	Context int
	// Max, if set, ends the search at so many matches.
	Max int
	// Each, if set, receives each match as it is found, in place of the result. Its error ends the search.
	Each func(Match) error
}

// A Match is a line that matched. Machine is set if its pane is not on the client's.
type Match struct {
	messages.Match
	Machine string `json:"machine,omitempty"`
}

// GrepResult has the matches by pane, oldest first. Dropped counts the bytes that could not be searched.
type GrepResult struct {
	Matches messages.List[Match] `json:"matches"`
	Count   int                  `json:"count"`
	Dropped int64                `json:"dropped"`
}

// Grep searches the rendered lines of panes and recordings. It is no error that none matches.
func (c *Client) Grep(ctx context.Context, pattern string, options GrepOptions) (result GrepResult, err error) {
	request := messages.Grep{Pattern: pattern, Workspace: options.Workspace, Fixed: options.Fixed, IgnoreCase: options.IgnoreCase, Context: options.Context}
	each := options.Each
	if each == nil {
		each = func(match Match) error {
			result.Matches = append(result.Matches, match)
			return nil
		}
	}
	search := func(on *Client) error {
		if options.Max > 0 {
			request.Max = options.Max - result.Count
		}
		searched, err := wire.Stream(ctx, on, request, func(message messages.Message) error {
			found, _ := message.(messages.Found)
			for _, line := range found.Matches {
				match := Match{Match: line}
				if result.Count++; on.Machine != c.Machine {
					match.Machine = cmp.Or(on.Machine, messages.MachineLocal)
				}
				if err := each(match); err != nil {
					return err
				}
			}
			return nil
		})
		result.Dropped += searched.Dropped
		return err
	}
	if len(options.Panes) == 0 {
		err = search(c)
		return result, err
	}
	if options.Workspace != "" {
		return result, usagef("give panes or --ws, not both")
	}
	targets, err := c.resolveAll(ctx, options.Panes)
	for len(targets) > 0 && err == nil && (options.Max == 0 || result.Count < options.Max) {
		on := targets[0].Client
		for request.Panes = nil; len(targets) > 0 && targets[0].Client.Machine == on.Machine; targets = targets[1:] {
			request.Panes = append(request.Panes, targets[0].ID)
		}
		err = search(on)
	}
	return result, err
}
