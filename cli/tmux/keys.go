package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tty7/cli/tmux/cells"
	"tty7/messages"
)

// maxRepeat bounds send-keys -N, since each key is a write of its own.
const maxRepeat = 100_000

// tmux's names for keys, in lower case, and tty7's. Only these are keys: any other word is text.
var keyNames = [...][2]string{
	{"enter", "enter"}, {"kpenter", "enter"}, {"escape", "escape"}, {"tab", "tab"}, {"btab", "backtab"}, {"space", "space"}, {"bspace", "backspace"},
	{"dc", "delete"}, {"delete", "delete"}, {"ic", "insert"}, {"insert", "insert"}, {"home", "home"}, {"end", "end"},
	{"up", "up"}, {"down", "down"}, {"left", "left"}, {"right", "right"},
	{"npage", "pagedown"}, {"pagedown", "pagedown"}, {"pgdn", "pagedown"}, {"ppage", "pageup"}, {"pageup", "pageup"}, {"pgup", "pageup"},
}

// translate gives tty7's name for the key that a word names, or else the text that it stands for.
func translate(word string) (key, text string) {
	if digits, is := strings.CutPrefix(word, "0x"); is {
		if code, err := strconv.ParseUint(digits, 16, 21); err == nil {
			return "", string(rune(code))
		}
	}
	var modifiers string
	base := word
	if len(base) > 1 && base[0] == '^' {
		modifiers, base = "C-", base[1:]
	}
	for len(base) > 2 && base[1] == '-' && strings.ContainsRune("cmsCMS", rune(base[0])) {
		modifiers, base = modifiers+strings.ToUpper(base[:2]), base[2:]
	}
	lower := strings.ToLower(base)
	number, err := strconv.Atoi(strings.TrimPrefix(lower, "f"))
	switch at := slices.IndexFunc(keyNames[:], func(pair [2]string) bool { return pair[0] == lower }); {
	case at >= 0 && modifiers+lower == "space":
		return "", " "
	case at >= 0:
		return modifiers + keyNames[at][1], ""
	case err == nil && lower == "f"+strconv.Itoa(number) && number >= 1 && number <= 12:
		return modifiers + lower, ""
	case modifiers+lower == "C-m":
		return "enter", "" // so that it gets the pause that Enter needs after text
	case modifiers == "" && len(lower) == 3 && strings.HasPrefix(lower, "kp") && strings.Contains("0123456789/*-+.", lower[2:]):
		return "", lower[2:]
	case modifiers != "" && utf8.RuneCountInString(base) == 1:
		return modifiers + base, ""
	}
	return "", word
}

// sendsOf packs words into as few sends as it can. A send is text and then keys.
func sendsOf(words []string, literal, hex bool) (sends []messages.Send) {
	for _, word := range words {
		key, text := "", word
		if code, err := strconv.ParseUint(strings.TrimPrefix(word, "0x"), 16, 8); hex && err == nil {
			text = string([]byte{byte(code)})
		} else if hex {
			continue
		} else if !literal {
			key, text = translate(word)
		}
		if key+text == "" {
			continue
		}
		if sends == nil || text != "" && sends[len(sends)-1].Keys != nil {
			sends = append(sends, messages.Send{})
		}
		last := &sends[len(sends)-1]
		if last.Text = append(last.Text, text...); key != "" {
			last.Keys = append(last.Keys, key)
		}
	}
	for i, send := range sends {
		if last := len(send.Keys) - 1; last >= 0 && send.Keys[last] == "enter" {
			sends[i].Keys, sends[i].Enter = send.Keys[:last], true
		}
	}
	return sends
}

func (r *invocation) sendKeys(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	times, err := cells.Number(r.expand(a.Or('N', "1"), t), 1, maxRepeat)
	switch {
	case err != nil:
		return fmt.Errorf("repeat count %w", err)
	case a.Has('X'):
		return errors.New("not in a mode")
	case a.Has('K') && len(r.clients()) > 0:
		return errors.New("send-keys -K is not supported by tty7")
	case a.Has('K'):
		return nil // The keys are for a client, and tmux too does nothing if there is none.
	case a.Has('R'):
		if err := do(r, messages.ResetScreen{Pane: t.pane.Pane}); err != nil {
			return err
		}
	}
	return r.deliver(t.pane, sendsOf(slices.Repeat(a.Operands, times), a.Has('l'), a.Has('H')), true)
}

func (r *invocation) sendPrefix(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	key := r.option("prefix", t)
	if a.Has('2') {
		key = r.option("prefix2", t)
	}
	return r.deliver(t.pane, sendsOf(without([]string{key}, "None"), false, false), true)
}

// deliver types into a pane and, if the input may spread, into those that are synchronized with it.
func (r *invocation) deliver(p *pane, sends []messages.Send, spreads bool) error {
	if p.InputOff {
		return nil
	}
	synchronized := func(p *pane) bool { return r.option("synchronize-panes", p.target()) == "on" }
	receivers := []uint64{p.Pane}
	if spreads && synchronized(p) && !p.window.Zoomed {
		for _, other := range without(p.window.panes, p) {
			if synchronized(other) && !other.InputOff && !other.dead() {
				receivers = append(receivers, other.Pane)
			}
		}
	}
	failure := r.release()
	for _, id := range receivers {
		var err error
		for i := 0; i < len(sends) && err == nil; i++ {
			sends[i].Pane = id
			err = do(r, sends[i])
		}
		failure = cmp.Or(failure, err)
	}
	return failure
}
