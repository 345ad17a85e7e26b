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

	"tty7/internal/daemon"
	"tty7/internal/host"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

// checkTime is how long a new build gets to say whether it can take over.
const checkTime = 10 * time.Second

func (r *root) status(messages.GetStatus) (report[messages.Status], error) {
	open := r.known.CountOpen()
	return func(ctx context.Context) (messages.Status, error) {
		return messages.Status{
			Pid: os.Getpid(), UptimeSecs: int64(time.Since(r.started).Seconds()), Panes: open,
			ControlVersion: messages.Version, ProtocolVersion: keeper.ProtocolVersion, Build: host.Version(),
			Socket: r.Dir.Socket(), KeeperPid: r.Keeper.KeeperPid(), Notices: slices.Concat(r.notices, r.triggers.Failures(ctx)), FailedRestart: r.Keeper.Origin().FailedRestart,
		}, nil
	}, nil
}

// A caller on this machine does the next three without a server.

func (*server) startServer(messages.StartServer) (messages.ServerStarted, error) {
	return messages.ServerStarted{}, nil
}

func (s *server) logTail(context.Context, messages.GetLogTail) (messages.LogTail, error) {
	return daemon.LogTail(s.Dir)
}

func (s *server) checkConfig(context.Context, messages.CheckConfig) (messages.ConfigChecked, error) {
	return daemon.CheckConfig(s.Dir), nil
}

func (s *server) stopServer(ctx context.Context, _ messages.StopServer) (messages.Done, error) {
	open, _ := s.Index.Open(ctx)
	_ = s.Index.Save(open...) // A database that is stuck must not keep the server up.
	s.panes.SealRecordings()
	return messages.Done{}, s.leaveAfter(s.Keeper.Stop())
}

func (s *server) restartServer(_ context.Context, request messages.RestartServer) (messages.Done, error) {
	program, err := request.Program, error(nil)
	if program == "" {
		program, err = host.Program("tty7-server")
	}
	if err == nil {
		err = s.checkSuccessor(program)
	}
	if err != nil {
		return messages.Done{}, messages.Failf("the running server is kept, because the new build cannot take its panes: %v", err)
	}
	return messages.Done{}, s.leaveAfter(s.Keeper.Restart(program))
}

// leaveAfter ends this server once the reply is out, unless the keeper refused. New callers queue
// for the next one.
func (s *server) leaveAfter(refusal error) error {
	if refusal == nil {
		s.stopAccepting()
		s.quit()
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
	if theirs.Snapshot < compatibility.Snapshot {
		return messages.Failf("it is too old to read their screens; `tty7 server restart --hard` ends the panes and starts it")
	}
	return nil
}
