package daemon

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"tty7/internal/host"
	"tty7/messages"
)

// logTail is about a screenful.
const logTail = 40

// LogTail is the end of the server's log, which need not exist yet.
func LogTail(dir host.Dir) (messages.LogTail, error) {
	text, err := os.ReadFile(dir.Log())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	lines := slices.Collect(strings.Lines(string(text)))
	lines = lines[max(0, len(lines)-logTail):]
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\n")
	}
	return messages.LogTail{Path: dir.Log(), Lines: lines}, err
}

// LogFollower is a command that prints the log's tail and then each new line, across rotations.
func LogFollower(log string) []string {
	return []string{"tail", "-n", strconv.Itoa(logTail), "-F", log}
}
