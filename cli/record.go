package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("record", newRecord) }

func newRecord(a *app) *cobra.Command {
	start := a.onPane(&cobra.Command{
		Use:     "start [%PANE]",
		Short:   "Keep a pane's output on disk, from its present screen on",
		Example: "  tty7 record start %3",
	}, func(pane client.Address) error { return a.done(a.client().StartRecording(a.ctx, pane)) })
	stop := a.onPane(&cobra.Command{
		Use:     "stop [%PANE]",
		Short:   "Record no more of a pane, and keep what there is",
		Example: "  tty7 record stop %3",
	}, func(pane client.Address) error { return a.done(a.client().StopRecording(a.ctx, pane)) })
	ls := &cobra.Command{
		Use:     "ls",
		Short:   "List the recordings, those of closed panes too",
		Example: "  tty7 record ls",
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return list(a, (*client.Client).Recordings, recordingTable) },
	}
	rm := &cobra.Command{
		Use:               "rm %PANE",
		Short:             "Stop a pane's recording and delete it",
		Example:           "  tty7 record rm %3",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeFirst(a.recordingCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.done(a.client().RemoveRecording(a.ctx, client.Address(args[0])))
		},
	}
	cmd := group("record", "Keep panes' output on disk", "  tty7 record start %3\n  tty7 record ls", start, stop, ls, rm)
	cmd.Long = `No output reaches the disk unless you ask: here, with --record on a new pane, or
with record = true in config.toml. capture, history, grep, screenshot and export
work on all of a recording, also after its pane has closed or the machine has
restarted. Only what is printed is recorded, never what is typed.`
	return cmd
}

func recordingTable(reply messages.Recordings) table {
	t := table{header: []string{"PANE", "NAME", "STARTED", "ENDED", "OUTPUT", "STORED"}, whenEmpty: "no recordings"}
	for _, r := range reply.Recordings {
		t.add(paneAddress(r.Pane), orDash(r.Name), timeCell(r.Started), timeCell(r.Ended), sizeCell(r.Bytes), sizeCell(r.StoredBytes))
		if r.Problem != nil {
			t.footer = append(t.footer, fmt.Sprintf("%s: %s", paneAddress(r.Pane), *r.Problem))
		}
		if r.LostBytes > 0 {
			t.footer = append(t.footer, fmt.Sprintf("%s: %s of output is lost", paneAddress(r.Pane), sizeCell(r.LostBytes)))
		}
	}
	return t
}

func timeCell(stamp *string) string {
	at, err := time.Parse(time.RFC3339, orEmpty(stamp))
	if err != nil {
		return "-"
	}
	return at.Local().Format("2006-01-02 15:04")
}

func sizeCell(bytes int64) string {
	size, unit := float64(bytes), -1
	for ; size >= 1024; unit++ {
		size /= 1024
	}
	if unit < 0 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGTPE"[unit])
}

func (a *app) recordingCandidates(string) (words []cobra.Completion) {
	reply, _ := a.client().Recordings(a.ctx)
	for _, r := range reply.Recordings {
		words = append(words, described(paneAddress(r.Pane), cmp.Or(orEmpty(r.Name), timeCell(r.Started))))
	}
	return words
}
