package tmux

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"tty7/cli/tmux/syntax"
	"tty7/messages"
)

// sampleSize is how much of a buffer list-buffers shows.
const sampleSize = 200

// A buffer's text is a label of its own, named by ID.
type buffer struct {
	Name      string
	ID        int64
	Size      int
	Sample    string
	Automatic bool
}

func (b buffer) key() string { return "buffer/" + strconv.FormatInt(b.ID, 10) }

// findBuffer gives the one with a name, or with none the newest automatic one, or else -1.
func (m *model) findBuffer(name string) int {
	return slices.IndexFunc(m.shared.Buffers, func(b buffer) bool { return b.Name == name || name == "" && b.Automatic })
}

func (r *invocation) readBuffer(name string) ([]byte, error) {
	at := r.findBuffer(name)
	if at < 0 && name == "" {
		return nil, errors.New("no buffers")
	} else if at < 0 {
		return nil, fmt.Errorf("no buffer %s", name)
	}
	stored, err := r.data(r.shared.Buffers[at].key())
	return stored[""], err
}

func (r *invocation) dropBuffer(at int) {
	if at >= 0 {
		r.putData("", r.shared.Buffers[at].key(), nil)
		r.shared.Buffers, r.changing = slices.Delete(r.shared.Buffers, at, at+1), true
	}
}

// storeBuffer makes an automatic one if there is no name. As in tmux, empty text changes nothing.
func (r *invocation) storeBuffer(name string, text []byte) error {
	if len(text) > messages.MaxPayload {
		return errors.New("a buffer holds at most 16 MiB")
	} else if len(text) == 0 {
		return nil
	}
	b := buffer{Name: name, ID: time.Now().UnixNano(), Size: len(text), Automatic: name == ""}
	if b.Sample = syntax.Visible(string(text[:min(len(text), sampleSize)])); len(text) > sampleSize || len(b.Sample) > sampleSize {
		b.Sample = b.Sample[:sampleSize] + "..."
	}
	if name != "" {
		r.dropBuffer(r.findBuffer(name))
	}
	for b.Automatic && (b.Name == "" || r.findBuffer(b.Name) >= 0) {
		b.Name, r.shared.NextBuffer = "buffer"+strconv.Itoa(r.shared.NextBuffer), r.shared.NextBuffer+1
	}
	r.shared.Buffers, r.changing = slices.Insert(r.shared.Buffers, 0, b), true
	r.putData("", b.key(), text)
	for at, room := 0, max(1, r.number("buffer-limit", target{})); b.Automatic && at < len(r.shared.Buffers); at++ {
		if !r.shared.Buffers[at].Automatic {
			continue
		}
		if room--; room < 0 {
			r.dropBuffer(at)
			at--
		}
	}
	return nil
}

// namedBuffer finds the one that delete-buffer or set-buffer -n is about.
func (m *model) namedBuffer(a args) (int, error) {
	switch at := m.findBuffer(a.Get('b')); {
	case at >= 0:
		return at, nil
	case a.Has('b'):
		return 0, fmt.Errorf("unknown buffer: %s", a.Get('b'))
	}
	return 0, errors.New("no buffer")
}

func (r *invocation) deleteBuffer(a args) error {
	at, err := r.namedBuffer(a)
	if err == nil {
		r.dropBuffer(at)
	}
	return err
}

func (r *invocation) setBuffer(a args) error {
	if a.Has('n') {
		return r.renameBuffer(a, a.Get('n'))
	}
	if len(a.Operands) == 0 {
		return errors.New("no data specified")
	}
	var before []byte
	if name := a.Get('b'); a.Has('a') && name != "" && r.findBuffer(name) >= 0 && a.Operands[0] != "" {
		var err error
		if before, err = r.readBuffer(name); err != nil {
			return err
		}
	}
	return r.fillBuffer(a, slices.Concat(before, []byte(a.Operands[0])))
}

func (r *invocation) renameBuffer(a args, name string) error {
	at, err := r.namedBuffer(a)
	if err != nil {
		return err
	} else if name == "" {
		return errors.New("new name is empty")
	}
	taken := r.findBuffer(name)
	if taken != at {
		r.shared.Buffers[at].Name, r.shared.Buffers[at].Automatic = name, false
		r.dropBuffer(taken)
	}
	return nil
}

func (r *invocation) listBuffers(a args) error {
	for _, b := range r.shared.Buffers {
		created, _ := moment(b.ID)
		r.list(a, `#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"`, scope{r: r, extra: map[string]string{
			"buffer_name": b.Name, "buffer_size": strconv.Itoa(b.Size), "buffer_sample": b.Sample, "buffer_created": created,
		}})
	}
	return nil
}

// fileError words a failure as tmux does.
func fileError(err error, path string) error {
	if failure, is := errors.AsType[*os.PathError](err); is {
		cause := failure.Err.Error()
		return fmt.Errorf("%s%s: %s", strings.ToUpper(cause[:1]), cause[1:], path)
	}
	return err
}

// readFile takes - for standard input. The writer of a pipe may be another tmux command, which needs the lock.
func (r *invocation) readFile(path string) (text []byte, err error) {
	if info, err := os.Stat(path); path == "-" || err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		if err := r.release(); err != nil {
			return nil, err
		}
	}
	source := r.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(err, path)
		}
		defer file.Close()
		source = file
	}
	if text, err = io.ReadAll(io.LimitReader(source, messages.MaxPayload+1)); len(text) > messages.MaxPayload {
		return nil, fmt.Errorf("%s is over the limit of 16 MiB", path)
	}
	return text, cmp.Or(fileError(err, path), r.open(false, 0))
}

func (r *invocation) loadBuffer(a args) error {
	text, err := r.readFile(r.expand(a.Operands[0], r.current()))
	if err != nil {
		return err
	}
	return r.fillBuffer(a, text)
}

// fillBuffer also sets the clipboard for -w. The caller's pane asks for that, and the window obeys the one in focus.
func (r *invocation) fillBuffer(a args, text []byte) error {
	if p := r.pane(r.here); a.Has('w') && p != nil && p.window.session.holder != "" && len(text) > 0 {
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			_, _ = fmt.Fprintf(terminal, "\x1b]52;c;%s\a", base64.StdEncoding.EncodeToString(text))
			_ = terminal.Close()
		}
	}
	return r.storeBuffer(a.Get('b'), text)
}

// saveBuffer is show-buffer too, which has no path.
func (r *invocation) saveBuffer(a args) error {
	text, err := r.readBuffer(a.Get('b'))
	path := r.expand(a.Operand(0), r.current())
	if err != nil || len(a.Operands) == 0 || path == "-" {
		r.printed.Write(text)
		return err
	}
	if err := r.release(); err != nil {
		return err
	}
	mode := os.O_TRUNC
	if a.Has('a') {
		mode = os.O_APPEND
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err == nil {
		_, err = file.Write(text)
		err = cmp.Or(err, file.Close())
	}
	return fileError(err, path)
}

func (r *invocation) pasteBuffer(a args) error {
	t, err := r.target(a, aPane)
	name := a.Get('b')
	switch {
	case err != nil:
		return err
	case t.pane.dead():
		return errors.New("target pane has exited")
	case name == "" && r.findBuffer("") < 0:
		return nil
	}
	text, err := r.readBuffer(name)
	if err != nil {
		return err
	}
	separator, id := "\r", r.shared.Buffers[r.findBuffer(name)].ID
	if a.Has('r') {
		separator = "\n"
	}
	send := messages.Send{Text: bytes.ReplaceAll(text, []byte("\n"), []byte(a.Or('s', separator)))}
	send.Paste = a.Has('p') && r.screenOf(t.pane).Modes.BracketedPaste
	// The buffer stays if it could not be delivered.
	if err := r.deliver(t.pane, []messages.Send{send}, false); err != nil || !a.Has('d') {
		return err
	}
	if err = r.load(0); err == nil {
		r.dropBuffer(slices.IndexFunc(r.shared.Buffers, func(b buffer) bool { return b.ID == id }))
	}
	return err
}
