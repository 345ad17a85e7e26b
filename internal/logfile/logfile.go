// Package logfile is the rotating log that the keeper and the server share.
// Either may rotate it; the other follows at its next line.
package logfile

import (
	"log/slog"
	"os"
	"runtime/debug"
	"sync"

	"gopkg.in/natefinch/lumberjack.v2"
)

// The log takes at most 15 MB of disk: the current file and two before it.
const (
	megabytesPerFile = 5
	oldFilesKept     = 2
)

// Open returns a logger that appends to path, where the stack of a crash of
// this process also goes. A line that cannot be written is dropped: a full
// disk must not stop the server.
func Open(path string) *slog.Logger {
	w := &writer{rotating: &lumberjack.Logger{Filename: path, MaxSize: megabytesPerFile, MaxBackups: oldFilesKept}}
	w.follow()
	return slog.New(slog.NewTextHandler(w, nil))
}

type writer struct {
	mu       sync.Mutex
	rotating *lumberjack.Logger
	current  os.FileInfo
}

func (w *writer) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.follow()
	defer w.follow()
	return w.rotating.Write(line)
}

// follow moves to the file now at the path, if that is a new one. Closing
// lumberjack makes it reopen in append mode, which a file it made is not in.
func (w *writer) follow() {
	path := w.rotating.Filename
	if info, err := os.Stat(path); err == nil && os.SameFile(info, w.current) {
		return
	}
	w.rotating.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	if debug.SetCrashOutput(file, debug.CrashOptions{}) == nil {
		w.current, _ = file.Stat()
	}
}
