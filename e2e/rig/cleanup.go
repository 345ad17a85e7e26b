package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"tty7/internal/host"
)

// raceReport starts the names of the files that the race detector writes.
const raceReport = "race-report"

// startWatchdog stops the server when this process lets go of a pipe, which
// also happens if it is killed or times out before Close.
func (r *Rig) startWatchdog() error {
	r.watchdog = exec.Command("sh", "-c", `read -r _; exec "$0" server stop`, filepath.Join(r.Bin, "tty7"))
	r.watchdog.Env = r.Env
	r.watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // outlives a Ctrl-C to the tests
	lifeline, err := r.watchdog.StdinPipe()
	if err != nil {
		return err
	}
	r.lifeline = lifeline
	return r.watchdog.Start()
}

// Close stops the server, ends whatever else the rig started, and reports any
// data race, and any panic that `debug crash` did not ask for.
func (r *Rig) Close() error {
	r.Run("server", "stop")
	r.killLeftovers()
	r.lifeline.Close()
	_ = r.watchdog.Wait() // it was killed, or found no server to stop
	return r.faults()
}

// Log is the server's log so far.
func (r *Rig) Log() string {
	text, _ := os.ReadFile(host.Dir(r.ConfigDir).Log()) // no server, no log
	return string(text)
}

// killLeftovers knows the rig's own processes by the config directory that they inherited.
// A keeper and a server replace each other, so it looks again until it finds nothing new.
func (r *Rig) killLeftovers() {
	marker := []byte("TTY7_CONFIG_DIR=" + r.Dir + "/")
	for killed, before := map[int]bool{}, -1; len(killed) > before; {
		before = len(killed)
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, path := range environments {
			if environment, _ := os.ReadFile(path); bytes.Contains(environment, marker) {
				pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
				killed[pid] = true
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended by itself
			}
		}
	}
}

func (r *Rig) faults() error {
	var faults []error
	reports, _ := filepath.Glob(filepath.Join(r.Dir, raceReport+"*"))
	for _, path := range reports {
		report, err := os.ReadFile(path)
		faults = append(faults, err, errors.New(string(report)))
	}
	log := r.Log()
	for line := range strings.Lines(log) {
		crashed := strings.Contains(line, "panic") || strings.HasPrefix(line, "fatal error:") || strings.Contains(line, "DATA RACE")
		if crashed && !strings.Contains(line, "debug crash") {
			return errors.Join(append(faults, fmt.Errorf("the server crashed:\n%s", log))...)
		}
	}
	return errors.Join(faults...)
}
