// Command picture draws the README's picture of the window, from the real programs.
//
//	go run ./docs/picture > docs/window.svg
//
// The agents in the picture are scripts that report their status as real ones do.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"tty7/cli/picture"
	"tty7/e2e/rig"
	"tty7/vtgrid"
)

//go:embed scene.sh
var scene string

func main() {
	cols := flag.Int("cols", 124, "the terminal's width")
	rows := flag.Int("rows", 25, "the terminal's height")
	light := flag.Bool("light", false, "use a light theme")
	format := flag.String("format", picture.SVG, "svg, png or ansi")
	keys := flag.String("keys", "", `type this first, with escapes as in a Go string: \x02? is C-b ?`)
	until := flag.String("until", "", "text that the screen must show once the keys are typed; | separates steps in both")
	flag.Parse()
	// The window tints a diff to suit the background that its terminal reports.
	theme, background := picture.Dark(), "#1d1e22"
	if *light {
		theme, background = picture.Light(), "#fafafa"
	}
	screen, err := stage(*cols, *rows, background, *keys, *until)
	if err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
	if _, err := picture.Write(os.Stdout, screen, *format, theme); err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

func stage(cols, rows int, background, keys, until string) (screen *vtgrid.Terminal, err error) {
	if keys, err = strconv.Unquote(`"` + keys + `"`); err != nil {
		return nil, fmt.Errorf("-keys: %w", err)
	}
	bin, err := rig.Build(false)
	if err != nil {
		return nil, err
	}
	var outer, inner *rig.Rig
	for _, r := range []**rig.Rig{&outer, &inner} {
		dir, _ := os.MkdirTemp("", "tty7-picture-") // rig.New reports a directory that is missing
		defer os.RemoveAll(dir)
		if *r, err = rig.New(bin, dir); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, (*r).Close()) }()
		if err = (*r).Start(); err != nil {
			return nil, err
		}
	}
	terminal, err := outer.OpenTerminal(inner, cols, rows, "sh", "-c", `printf '\033]11;`+background+`\a'; `+"tty7 new ~ --name api >/dev/null && exec tty7")
	if err != nil {
		return nil, err
	}
	if _, err := terminal.Await(showing("help")); err != nil {
		return nil, err
	}
	script := exec.Command("bash", "-eu", "-c", scene)
	script.Dir, script.Env, script.Stderr = inner.Home, inner.Env, os.Stderr
	if err := script.Run(); err != nil {
		return nil, fmt.Errorf("scene.sh: %w", err)
	}
	if _, err := terminal.Await(showing("1 waiting")); err != nil {
		return nil, err
	}
	if err := terminal.Type("\x02i"); err != nil {
		return nil, err
	}
	if screen, err = terminal.Await(showing("y yes", "3 No", "+64", "+32")); err != nil || keys == "" {
		return screen, err
	}
	awaited := strings.Split(until, "|")
	for i, part := range strings.Split(keys, "|") {
		if err = terminal.Type(part); err == nil {
			screen, err = terminal.Await(showing(awaited[min(i, len(awaited)-1)]))
		}
		if err != nil {
			return nil, err
		}
	}
	return screen, nil
}

func showing(texts ...string) func(*vtgrid.Terminal) bool {
	return func(screen *vtgrid.Terminal) bool {
		for _, text := range texts {
			if !strings.Contains(rig.Text(screen), text) {
				return false
			}
		}
		return true
	}
}
