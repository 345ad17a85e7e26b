package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"tty7/cli/picture"
	"tty7/vtgrid"
)

// runPicture draws the snapshot on standard input, for client.Screenshot.
func runPicture(format string) error {
	snapshot, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	screen, err := vtgrid.Restore(snapshot)
	if err != nil {
		return fmt.Errorf("cannot read the pane's screen, which may come from a newer tty7: %w", err)
	}
	missing, err := picture.Write(os.Stdout, screen, format, picture.Dark())
	if err == nil {
		_, err = os.Stderr.WriteString(strings.Join(missing, "\n"))
	}
	return err
}
