package window

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

// A popup is a run that nobody follows, so that its last screen stays until the window closes it.
type popup struct {
	machine, name string
	launch        messages.Launch
	brief         bool
	// file is removed with it.
	file string
}

// popupOf reads `popup [--cwd DIR] [-- CMD...]`, and a run that has no other flag.
func popupOf(args []string) (p popup, is bool, err error) {
	if len(args) == 0 || args[0] != "popup" && args[0] != "run" {
		return p, false, nil
	}
	rest := args[1:]
	if len(rest) >= 2 && rest[0] == "--cwd" {
		p.launch.Dir, rest = rest[1], rest[2:]
	}
	switch {
	case len(rest) > 0 && rest[0] == "--":
		rest = rest[1:]
	case len(rest) > 0 && strings.HasPrefix(rest[0], "-"):
		return p, args[0] == "popup", errors.New("write popup [--cwd DIR] -- CMD")
	}
	if p.name, p.launch.Argv, p.brief = strings.Join(rest, " "), rest, len(rest) == 0; p.brief {
		p.name, p.launch.Argv = "shell", []string{"sh", "-c", `exec "${SHELL:-sh}"`}
	}
	return p, args[0] == "popup" || !p.brief, nil
}

// openPopup answers the command that asked for it.
func (w *window) openPopup(p popup, dir, workspace string) {
	size := model.PaneSize(w.model.PopupTile(0).Body())
	if !filepath.IsAbs(p.launch.Dir) {
		p.launch.Dir = filepath.Join(dir, p.launch.Dir)
	}
	p.launch.Cols, p.launch.Rows, p.launch.Env = size.X, size.Y, w.model.Launch(p.machine, "").Env
	w.spawn(func() {
		pane, err := startRun(w.ctx, w.client.On(p.machine), messages.Run{Key: wire.NewKey(), Launch: p.launch, Workspace: workspace})
		if err != nil && p.file != "" {
			_ = os.Remove(p.file)
		}
		w.post(w.ctx, func() {
			if w.model.Arrive(model.Arrival{Err: err}); err == nil {
				at := mirror.Address{Machine: p.machine, Pane: pane}
				w.popups[at] = p
				w.model.ShowPopup(at, p.name, p.brief)
			}
		})
	})
}

func startRun(ctx context.Context, c *client.Client, run messages.Run) (pane uint64, err error) {
	started := errors.New("started")
	err = wire.Retry(ctx, c, func() error {
		_, err := wire.Stream(ctx, c, run, func(first messages.Message) error {
			made, _ := first.(messages.PaneMade)
			pane = made.Pane
			return started
		})
		return err
	})
	if errors.Is(err, started) {
		return pane, nil
	}
	return 0, cmp.Or(err, errors.New("the command ended before it could be shown"))
}

func (w *window) closePopup(ctx context.Context, pane mirror.Address, p popup) {
	if p.file != "" {
		_ = os.Remove(p.file)
	}
	// If this fails the pane is listed among the runs.
	_, _ = w.client.On(pane.Machine).ClosePanes(ctx, client.Pane(pane.Pane))
}

// jumpingEditors take +LINE before a file's name.
var jumpingEditors = []string{"vi", "vim", "nvim", "view", "nano", "emacs", "emacsclient", "micro", "kak", "hx"}

// edit opens text in the person's editor, on this machine, from a file that only they can read.
func (w *window) edit(edit model.Edit) {
	file, err := os.CreateTemp("", "tty7-scrollback-*.txt")
	if err == nil {
		_, err = file.WriteString(edit.Text)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(file.Name())
		}
	}
	if err != nil {
		w.model.Arrive(model.Arrival{Err: err})
		return
	}
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	argv := []string{"sh", "-c", editor + ` "$@"`, "sh"}
	if slices.Contains(jumpingEditors, filepath.Base(strings.Fields(editor)[0])) {
		argv = append(argv, fmt.Sprintf("+%d", edit.Line))
	}
	w.openPopup(popup{name: editor, file: file.Name(), launch: messages.Launch{Argv: append(argv, file.Name())}}, cmp.Or(w.options.Dir, "/"), "")
}
