package actors

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tty7/internal/host/build"
	"tty7/internal/host/paths"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

// checkTime is how long a new build gets to say whether it can take over.
const checkTime = 10 * time.Second

func init() {
	handle(status)
	handle(stopServer)
	handle(restartServer)
}

func status(c *call, _ messages.GetStatus) (messages.Status, error) {
	open, err := c.Directory.Known(c.ctx)
	return messages.Status{
		Pid: os.Getpid(), UptimeSecs: int64(time.Since(c.started).Seconds()), Panes: len(open),
		ControlVersion: messages.Version, ProtocolVersion: keeper.ProtocolVersion, Build: build.Version(),
		Socket: c.Dir.Socket(), KeeperPid: c.Keeper.KeeperPid(), Notices: slices.Concat(c.notices, c.triggers.Failures(c.ctx)), FailedRestart: c.Keeper.Origin().FailedRestart,
	}, err
}

func stopServer(c *call, _ messages.StopServer) (messages.Done, error) {
	_ = c.Directory.SaveAll(context.Background()) // A database that is stuck must not keep the server up.
	c.panes.Recorder.SealAll()
	return messages.Done{}, c.leaveAfter(c.Keeper.Stop())
}

func restartServer(c *call, request messages.RestartServer) (messages.Done, error) {
	program, err := request.Program, error(nil)
	if program == "" {
		program, err = paths.Program("tty7-server")
	}
	if err == nil {
		err = c.checkSuccessor(program)
	}
	if err != nil {
		return messages.Done{}, messages.Failf("the running server is kept, because the new build cannot take its panes: %v", err)
	}
	return messages.Done{}, c.leaveAfter(c.Keeper.Restart(program))
}

// leaveAfter ends this server once the reply is out, unless the keeper refused. New callers queue
// for the next one.
func (c *call) leaveAfter(refusal error) error {
	if refusal == nil {
		c.stopAccepting()
		c.afterwards = c.quit
	}
	return refusal
}

func (s *server) checkSuccessor(program string) error {
	ctx, cancel := context.WithTimeout(context.Background(), checkTime)
	defer cancel()
	check := exec.CommandContext(ctx, program, "check")
	check.WaitDelay = time.Second // A child that it leaves may hold its output open.
	output, err := check.Output()
	if ctx.Err() != nil {
		return messages.Failf("%s did not answer in %v", program, checkTime)
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		reason, _, _ := strings.Cut(string(failed.Stderr), "\n")
		return errors.New(strings.TrimPrefix(reason, "tty7-server: "))
	} else if err != nil {
		return messages.Failf("%s: %v", program, err)
	}
	var theirs Compatibility
	if json.Unmarshal(output, &theirs) != nil {
		return messages.Failf("%s is not a tty7 server", program)
	}
	if theirs.Keeper != compatibility.Keeper || theirs.Memory != compatibility.Memory {
		return messages.Failf("it has keeper protocol %d and memory version %d, not %d and %d; `tty7 server restart --hard` ends the panes and starts it",
			theirs.Keeper, theirs.Memory, compatibility.Keeper, compatibility.Memory)
	}
	return nil
}
