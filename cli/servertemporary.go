package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"tty7/client"
)

// serveTemporarily starts a server in a new directory, and removes both when standard input ends or a
// signal comes. So a program that holds the other end of that pipe leaves nothing, however it ends.
func (a *app) serveTemporarily() (err error) {
	// The reader of standard output may be gone already, and that must not end this process.
	ending, stop := signal.NotifyContext(a.ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	dir, err := os.MkdirTemp("", "tty7-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	own, err := client.At(dir)
	if err != nil {
		return err
	}
	uncancelled := context.WithoutCancel(a.ctx)
	defer func() {
		_, failure := own.StopServer(uncancelled)
		err = errors.Join(err, failure)
	}()
	started, err := own.StartServer(uncancelled)
	if err != nil {
		return err
	}
	if err := a.print(struct {
		client.ServerResult
		ConfigDir string `json:"config_dir"`
	}{started, string(own.Dir)}, string(own.Dir)); err != nil {
		return err
	}
	inputEnded := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, a.stdin)
		close(inputEnded)
	}()
	select {
	case <-inputEnded:
	case <-ending.Done():
	}
	return nil
}
