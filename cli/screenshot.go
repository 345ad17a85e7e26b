package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tty7/client"
)

func init() { register("screenshot", newScreenshot) }

func newScreenshot(a *app) *cobra.Command {
	file := outputFile{mode: 0o666}
	var format string
	var at cursorFlag
	cmd := &cobra.Command{
		Use:   "screenshot [%PANE]",
		Short: "Draw a pane's screen as PNG, SVG or ANSI text",
		Long: `Draw the screen with its colours, styles and caret. The format follows the name of
the file. With no file it is ANSI on a terminal, and PNG otherwise.

Latin, Greek, Cyrillic and box drawing are built in. A PNG takes other characters,
such as CJK and emoji, from this machine's fonts, and says if one is in none. An
SVG leaves them to the viewer's fonts.`,
		Example: "  tty7 screenshot %3 -o screen.png\n  tty7 screenshot %3 --at 18204 --format ansi",
	}
	flags := cmd.Flags()
	flags.StringVarP(&file.path, "output", "o", "", "write to `FILE`")
	flags.StringVar(&format, "format", "", "`png`, svg or ansi")
	flags.Var(&at, "at", "the screen as it was at the `CURSOR` of a capture, wait or grep")
	a.completeFlag(cmd, "format", func(string) []cobra.Completion { return []string{"png", "svg", "ansi"} })
	return a.onPane(cmd, func(pane client.Address) (err error) {
		options := client.ScreenshotOptions{At: at.value}
		if options.Format, err = a.pictureFormat(format, &file); err != nil {
			return err
		}
		result, err := a.client().Screenshot(a.ctx, pane, options)
		if err != nil {
			return err
		}
		return a.givePicture(result, &file)
	})
}

func (a *app) pictureFormat(asked string, file *outputFile) (client.Format, error) {
	switch extension := strings.ToLower(filepath.Ext(file.path)); {
	case asked != "":
		return client.Format(asked), nil
	case !file.named() && isTerminal(a.paneText()), extension == ".ansi", extension == ".ans", extension == ".txt":
		return client.FormatANSI, nil
	case !file.named(), extension == ".png":
		return client.FormatPNG, nil
	case extension == ".svg":
		return client.FormatSVG, nil
	}
	return "", usagef("the name %q gives no format; end it in .png, .svg or .ansi, or add --format", file.path)
}

func (a *app) givePicture(result client.ScreenshotResult, file *outputFile) error {
	output := a.paneText()
	if file.named() {
		if err := file.open(); err != nil {
			return err
		}
		defer file.close()
		output = file.file
	}
	if result.Format == client.FormatPNG && isTerminal(output) {
		return usagef("a PNG is not written to a terminal; give -o FILE, or use --format ansi")
	}
	if output != nil {
		if _, err := output.Write(result.Data); err != nil {
			return err
		}
		result.Data = nil
	}
	if count := len(result.Missing); count > 0 && !a.json && !a.quiet {
		a.note("no font here has %s (%d in all), so the PNG shows boxes; install one, or use an SVG", strings.Join(result.Missing[:min(count, 5)], " "), count)
	}
	return a.print(result, "")
}

func isTerminal(output io.Writer) bool {
	if tracker, tracked := output.(stdoutTracker); tracked {
		output = tracker.stdout
	}
	file, isFile := output.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
