package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"tty7/e2e/rig"
	"tty7/internal/host"
)

const (
	// constantMemory is how much more the larger case may need: about a quarter of its extra output.
	constantMemory = 2e6
	// memoryPace is far shorter than the time for which a copy of the output could exist.
	memoryPace = 200 * time.Microsecond
)

func init() {
	register(measure{100, "long-output", "how the time and memory of `capture --plain` and `exec` grow from 0.8 MiB to 8", measureLongOutput})
}

// A reader is a verb that prints a file's text. prepare makes its pane, and returns the call.
type reader struct {
	name    string
	prepare func(s *session, srv *tty7Server, file string) (func() *exec.Cmd, error)
}

func prepareCapture(s *session, srv *tty7Server, file string) (func() *exec.Cmd, error) {
	p, err := s.openPrinted(srv, file)
	return func() *exec.Cmd { return srv.command("capture", p.String(), "--plain") }, err
}

func prepareExec(_ *session, srv *tty7Server, file string) (func() *exec.Cmd, error) {
	p, err := srv.openShell()
	return func() *exec.Cmd { return srv.execCommand(p, "cat "+quoted(file)) }, err
}

// roomyLog keeps all of 8 MiB. A log of just that size would drop its oldest segment.
func roomyLog(r *rig.Rig) error {
	return os.WriteFile(host.Dir(r.ConfigDir).Config(), []byte(`history_per_pane = "16MiB"`), 0o600)
}

// eagerCollector keeps garbage from counting as memory that the verb needs.
func eagerCollector(r *rig.Rig) error {
	r.Env = append(r.Env, "GOGC=10")
	return nil
}

func measureLongOutput(s *session) ([]row, error) {
	long := s.scaled(logSize, 64<<10)
	short := long / growth
	var rows []row
	for _, verb := range []reader{{"`capture --plain`", prepareCapture}, {"`exec`", prepareExec}} {
		longTime, longMemory, err1 := verb.trials(s, logText(long))
		shortTime, shortMemory, err2 := verb.trials(s, logText(short))
		if err := errors.Join(err1, err2); err != nil {
			return nil, err
		}
		times, err := interleave(s, s.scaled(growthRounds, slowRounds), longTime, shortTime)
		if err != nil {
			return nil, err
		}
		extra, err := interleave(s, slowRounds, longMemory, shortMemory)
		if err != nil {
			return nil, err
		}
		label := fmt.Sprintf("%s of %s", verb.name, mebibytes(long))
		rows = append(rows,
			versusSelf(label, seconds, times[0], mebibytes(short), times[1], noFasterThan(growth)),
			versusSelf("Extra memory for "+label, byteCount, extra[0], mebibytes(short), extra[1], target{aboveOther, atMost, constantMemory}))
	}
	return rows, nil
}

// trials keeps time and memory apart, since watching the memory would slow the call. Memory needs a
// new server each time, whose heap has not grown yet.
func (verb reader) trials(s *session, text []byte) (elapsed, extraMemory func() (float64, error), err error) {
	file, err := s.newFile(text)
	if err != nil {
		return nil, nil, err
	}
	srv, err := s.startTty7(roomyLog)
	if err != nil {
		return nil, nil, err
	}
	call, err := verb.prepare(s, srv, file)
	extraMemory = onNew(func() (*tty7Server, error) { return s.startTty7(roomyLog, eagerCollector) },
		func(srv *tty7Server) (float64, error) {
			call, err := verb.prepare(s, srv, file)
			if err != nil {
				return 0, err
			}
			return peakMemory(srv, call())
		})
	return s.timedCall(call, string(text)), extraMemory, err
}

// peakMemory is the most private memory that the CLI and the server together held beyond the
// server's before the call. The log is shared memory, and is not counted.
func peakMemory(srv *tty7Server, cmd *exec.Cmd) (float64, error) {
	before, err := procSum(srv.processes(), "status", "RssAnon")
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended, pids, peak := make(chan error), append(srv.processes(), cmd.Process.Pid), before
	go func() { ended <- cmd.Wait() }()
	for {
		// A process that has ended has no such field, and the sum is then 0.
		held, _ := procSum(pids, "status", "RssAnon")
		peak = max(peak, held)
		select {
		case err := <-ended:
			return peak - before, err
		case <-time.After(memoryPace):
		}
	}
}
