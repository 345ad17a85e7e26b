package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// The variables by which a pane knows where it is.
const (
	paneVariable      = "TTY7_PANE"
	workspaceVariable = "TTY7_WS"
)

// wholeNumber accepts decimal digits and nothing else.
func wholeNumber(text string) (uint64, bool) {
	number, err := strconv.ParseUint(text, 10, 63)
	return number, err == nil
}

// parsePane reads %42 or 42.
func parsePane(address string) (uint64, error) {
	pane, ok := wholeNumber(strings.TrimPrefix(address, "%"))
	if !ok || pane == 0 {
		return 0, fmt.Errorf("%q is not a pane address; write one as %%42 (`tty7 pane ls` lists them)", address)
	}
	return pane, nil
}

func paneAddress(pane uint64) string { return "%" + strconv.FormatUint(pane, 10) }

func paneAddresses(panes []uint64) string {
	addresses := make([]string, len(panes))
	for i, pane := range panes {
		addresses[i] = paneAddress(pane)
	}
	return strings.Join(addresses, " ")
}

func tabAddress(ordinal int) string { return "@" + strconv.Itoa(ordinal) }

// parseTab reads an ordinal or a UUID, with or without the @, into the form that requests take.
func parseTab(address string) (string, error) {
	tab := strings.ToLower(strings.TrimPrefix(address, "@"))
	if ordinal, ok := wholeNumber(tab); ok && ordinal > 0 {
		return strconv.FormatUint(ordinal, 10), nil
	}
	if isUUID(tab) {
		return tab, nil
	}
	return "", fmt.Errorf("%q is not a tab address; write @7 or the tab's whole id (`tty7 tab ls` lists them)", address)
}

// isUUID stands in for a library whose imports would slow every start.
func isUUID(text string) bool {
	shape := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdef", r) {
			return '0'
		}
		return r
	}, text)
	return shape == "00000000-0000-0000-0000-000000000000"
}

// here reads one of the caller's own addresses, which mean nothing on another machine.
func (a *app) here(variable string) string {
	if a.machine != "" {
		return ""
	}
	return os.Getenv(variable)
}

func (a *app) noAddress(wanted string) error {
	if a.machine != "" {
		return fmt.Errorf("not inside a tty7 shell on %s; name %s", a.machine, wanted)
	}
	return fmt.Errorf("not inside a tty7 shell; name %s", wanted)
}

// pane is the pane that the first of args names or, with no args, the caller's own.
func (a *app) pane(args []string) (uint64, error) {
	if len(args) > 0 {
		return parsePane(args[0])
	}
	own := a.here(paneVariable)
	if own == "" {
		return 0, a.noAddress("a pane, such as %42 (`tty7 pane ls` lists them)")
	}
	pane, err := parsePane(own)
	if err != nil {
		return 0, fmt.Errorf("$%s: %w", paneVariable, err)
	}
	return pane, nil
}

// panes is pane for any number of addresses. One that is repeated counts once.
func (a *app) panes(args []string) ([]uint64, error) {
	var panes []uint64
	seen := map[uint64]bool{}
	for at := range max(len(args), 1) {
		pane, err := a.pane(args[at:])
		if err != nil {
			return nil, err
		}
		if !seen[pane] {
			panes, seen[pane] = append(panes, pane), true
		}
	}
	return panes, nil
}

// workspace is the workspace that the first of args names or, with no args, the caller's own.
func (a *app) workspace(args []string) (string, error) {
	if len(args) == 0 {
		if own := a.here(workspaceVariable); own != "" {
			return own, nil
		}
		return "", a.noAddress("a workspace (`tty7 ls` lists them)")
	}
	// An unset shell variable must not match a workspace by its empty prefix.
	if args[0] == "" {
		return "", errors.New("the workspace address is empty; `tty7 ls` lists workspaces")
	}
	return args[0], nil
}
