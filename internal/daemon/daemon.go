// Package daemon starts a server in the background and waits for one to come or go.
//
// Callers do not coordinate: each starts a keeper, the keepers race for the
// lock, and each tells its starter how that went.
package daemon

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"tty7/internal/host"
)

const (
	serverProgram = "tty7-server"
	// answerTimeout is far beyond a start or a recovery, even on a loaded machine.
	answerTimeout = 20 * time.Second
	// startAttempts allows for meeting servers that are on their way out.
	startAttempts = 5
	// socketPause is the wait between looks for a socket that is not there.
	socketPause = 10 * time.Millisecond
)

var errNotListening = errors.New("no server is listening")

// Start returns once a server answers in dir, and says whether this call started it.
func Start(dir host.Dir) (started bool, err error) {
	if err := dir.Prepare(); err != nil {
		return false, err
	}
	if err := dir.CheckHost(); err != nil {
		return false, err
	}
	if err := awaitAnswer(dir); !errors.Is(err, errNotListening) {
		return false, err
	}
	for range startAttempts {
		if err := launch(dir); !errors.Is(err, ErrRunning) {
			return err == nil, err
		}
		// The lock's holder may be stopping, or be about to make its socket again.
		err := awaitAnswer(dir)
		for until := time.Now().Add(answerTimeout); errors.Is(err, errNotListening) && Alive(dir); err = awaitAnswer(dir) {
			if time.Now().After(until) {
				return false, stuck(dir, "has not stopped")
			}
			time.Sleep(socketPause)
		}
		if !errors.Is(err, errNotListening) {
			return false, err
		}
	}
	return false, fmt.Errorf("servers keep starting and stopping; see %s", dir.Log())
}

// Foreground replaces this process with the keeper. It returns only an error.
func Foreground(dir host.Dir) error {
	keeper, err := keeperCommand(dir)
	if err != nil {
		return err
	}
	return fmt.Errorf("cannot run %s: %w", keeper.Path, syscall.Exec(keeper.Path, keeper.Args, keeper.Environ()))
}

// AwaitExit returns once the server, its keeper and their panes have gone.
func AwaitExit(dir host.Dir) error {
	lock, err := os.Open(dir.Lock())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	free := make(chan error, 1)
	go func() {
		err := syscall.Flock(int(lock.Fd()), syscall.LOCK_SH)
		lock.Close()
		free <- err
	}()
	select {
	case err := <-free:
		return err
	case <-time.After(answerTimeout):
		return stuck(dir, "has not stopped")
	}
}

func keeperCommand(dir host.Dir) (*exec.Cmd, error) {
	program, err := host.Program(serverProgram)
	if err != nil {
		return nil, err
	}
	keeper := exec.Command(program, "keeper")
	env := host.Env(os.Environ())
	env.FillPath()
	keeper.Env = append(env, host.DirVariable+"="+string(dir))
	return keeper, nil
}

// launch starts a keeper and returns what it reports.
func launch(dir host.Dir) error {
	keeper, err := keeperCommand(dir)
	if err != nil {
		return err
	}
	reports, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reports.Close()
	keeper.Env = append(keeper.Env, reportVariable+"=1")
	keeper.ExtraFiles = []*os.File{theirs}
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = keeper.Start()
	theirs.Close()
	if err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	report, _ := io.ReadAll(reports)
	if string(report) == readyReport {
		go keeper.Wait() //nolint:errcheck // Only so that a long-lived caller is left no zombie.
		return nil
	}
	ended := keeper.Wait()
	switch string(report) {
	case runningReport:
		return ErrRunning
	case "":
		return fmt.Errorf("%s ended before it was ready (%w); see %s", keeper.Path, ended, dir.Log())
	}
	return errors.New(string(report))
}

// awaitAnswer connects and says nothing. A server of any version hangs up on
// that, while a connection that nobody accepts waits or is reset.
func awaitAnswer(dir host.Dir) error {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: dir.Socket()})
	if err != nil {
		return errNotListening
	}
	defer conn.Close()
	if err := errors.Join(conn.SetDeadline(time.Now().Add(answerTimeout)), conn.CloseWrite()); err != nil {
		return errNotListening
	}
	_, err = io.Copy(io.Discard, conn)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return stuck(dir, "does not answer")
	case err != nil:
		return errNotListening
	}
	// macOS ends a connection that nobody will accept as if it had been answered.
	if _, err := os.Stat(dir.Socket()); err != nil || !Alive(dir) {
		return errNotListening
	}
	return nil
}

func stuck(dir host.Dir, symptom string) error {
	pid, _ := os.ReadFile(dir.Lock())
	return fmt.Errorf("the server %s after %v; see %s, or end it and its panes with `kill %s`",
		symptom, answerTimeout, dir.Log(), strings.TrimSpace(string(pid)))
}
