package cli

import (
	"cmp"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/client"
)

func init() { register("export", newExport) }

func newExport(a *app) *cobra.Command {
	// A recording may hold secrets, so its export is the owner's alone too.
	file := outputFile{mode: 0o600}
	cmd := &cobra.Command{
		Use:   "export [%PANE]",
		Short: "Write a pane's recording as an asciicast",
		Long: `Write a pane's recording in asciicast v2, with its timing and resizes. The pane
must have been recorded; see ` + "`tty7 record --help`.",
		Example: "  tty7 export %3 -o build.cast\n  asciinema play build.cast",
	}
	cmd.Flags().StringVarP(&file.path, "output", "o", "", "write to `FILE`")
	a.onPane(cmd, func(pane client.Address) error {
		output := a.paneText()
		if file.named() {
			output = &file
		}
		result, err := a.client().Export(a.ctx, pane, output)
		if err = cmp.Or(err, file.close()); err == nil && result.Dropped > 0 {
			a.note("%d bytes of output are missing from the recording; each gap has a marker", result.Dropped)
		}
		return a.done(result, err)
	})
	cmd.ValidArgsFunction = a.completeFirst(a.recordingCandidates)
	return cmd
}

// An outputFile is the -o of a verb. It is made at the first write, so that a verb that fails
// before then leaves an existing file alone.
type outputFile struct {
	path string
	mode os.FileMode
	file *os.File
}

func (f *outputFile) named() bool { return f.path != "" && f.path != "-" }

func (f *outputFile) open() (err error) {
	if f.file == nil {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOCTTY, f.mode)
	}
	return err
}

func (f *outputFile) Write(data []byte) (int, error) {
	if err := f.open(); err != nil {
		return 0, err
	}
	return f.file.Write(data)
}

func (f *outputFile) close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}
