package recorder_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"tty7/actors/internal/panes"
	"tty7/actors/internal/panetest"
	"tty7/actors/internal/servertest"
	"tty7/actors/internal/terminal"
	"tty7/messages"
)

func TestAClosedPanesLastOutputIsWrittenBeforeItsSlotGoes(t *testing.T) {
	s := servertest.New(t)
	launch := servertest.Launch()
	launch.Record = true
	opened := panetest.Must(s.Panes.Open(panes.Open{Launch: launch}))
	panetest.Must(s.Keeper.Program(0).WriteString("last words\r\n"))
	open := terminal.Pane{ID: opened.Row.ID, Actor: opened.Actor, Memory: s.Memory}
	panetest.Must(open.Wait(t.Context(), messages.Wait{Text: "last words"}))
	s.Panes.Close(open.ID)
	panetest.Must(0, s.Panes.AwaitClosed(t.Context(), open.ID))

	var text []byte
	for _, path := range panetest.Must(filepath.Glob(filepath.Join(s.Dir.Recordings(), "1", "*.zst"))) {
		text = panetest.Must(panetest.Must(zstd.NewReader(nil)).DecodeAll(panetest.Must(os.ReadFile(path)), text))
	}
	if string(text) != "last words\r\n" {
		t.Errorf("the disk has %q", text)
	}
}
