package window

import (
	"os"

	"tty7/internal/config"
)

// rereadSettings is called before each input is acted on. So a change counts from the next key, and an
// idle window looks at nothing.
func (w *window) rereadSettings() {
	now, _ := os.Stat(w.client.Dir.Config()) // With no file, there are the defaults.
	was := w.settings
	if w.settings = now; was == nil && now == nil || was != nil && now != nil && was.ModTime().Equal(now.ModTime()) && was.Size() == now.Size() {
		return
	}
	settings, err := config.Load(w.client.Dir.Config())
	if err == nil {
		err = w.model.Configure(settings.Window)
	}
	if err != nil {
		w.settingsProblem = "the settings stay as they were: " + err.Error()
		return
	}
	w.terminal.mouse = settings.Window.Mouse
	w.terminal.reportMouse(w.terminal.set.Hover)
}
