package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tty7/client"
)

func offlineJob(t testing.TB) func(*app) {
	local, err := client.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	job := &batchJob{batch: &batch{parent: &app{}}}
	return func(a *app) {
		a.ctx, a.local, a.job = t.Context(), local, job
		a.stdin, a.stdout, a.stderr = strings.NewReader(""), io.Discard, io.Discard
	}
}

// Each line's error shows how it was read, so it must not depend on what the parser read before.
func TestAReusedCommandKeepsNothing(t *testing.T) {
	lines := []string{
		"capture", "capture %1 --screen --since 3", "capture %1 --screen", "capture %1 --command last", "capture %1 --since 3", "capture %1 --head 1", "capture %1 --tail 1",
		"exec %1 -- true", "exec %1 true", "exec %1 --stdin", "exec", "exec --help", "-m box exec %1 -- true",
		"send %1 --key nokey", "send %1 --key tab", "send %1", "send %1 x --wait --regex (", "send %1 x --wait", "send %1 x", "send %1 --stdin", "send %1 --click 1,1", "send %1 x --tail 1",
		"wait %1 --all", "wait %1 --any", "wait %1 --text=", "wait %1 --changed", "wait %1 --since 1", "wait %1 --screen --text x --until free", "wait %1 --gone",
		"pane close --orphans", "pane close --exited", "pane close %1", "pane ls --ws a", "pane ls b", "pane resize %1 --cols 9", "pane resize %1", "pane move",
	}
	t.Setenv(client.PaneVariable, "")
	setUp := offlineJob(t)
	for _, second := range lines {
		want := fmt.Sprint(new(parsers).execute(strings.Fields(second), setUp))
		for _, first := range lines {
			var reused parsers
			if verbsFor(strings.Fields(first))[0].name != verbsFor(strings.Fields(second))[0].name {
				continue
			}
			_ = reused.execute(strings.Fields(first), setUp)
			if got := fmt.Sprint(reused.execute(strings.Fields(second), setUp)); got != want {
				t.Errorf("%s, after %s:\n got %s\nwant %s", second, first, got, want)
			}
		}
	}
}

func TestACommandIsBuiltOnce(t *testing.T) {
	var ps parsers
	setUp, roots := offlineJob(t), map[*cobra.Command]bool{}
	for range 3 {
		_ = ps.execute(strings.Fields("send %1 x --key tab --enter --wait --timeout 1"), setUp)
		roots[ps.idle["send"][0].root] = true
	}
	send, _, _ := ps.idle["send"][0].root.Find([]string{"send"})
	send.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || flag.Value.String() != flag.DefValue {
			t.Errorf("--%s is still %s", flag.Name, flag.Value)
		}
	})
	if len(roots) != 1 {
		t.Errorf("it was built %d times", len(roots))
	}
}

func BenchmarkParse(b *testing.B) {
	setUp, args := offlineJob(b), strings.Fields("capture %1 --screen --since 1") // refused before it dials
	b.Run("anew", func(b *testing.B) {
		for b.Loop() {
			_ = new(parsers).execute(args, setUp)
		}
	})
	b.Run("reused", func(b *testing.B) {
		var ps parsers
		for b.Loop() {
			_ = ps.execute(args, setUp)
		}
	})
}
