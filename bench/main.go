// Command bench measures tty7's real programs beside tmux, in turn, in one run.
//
// A measure is a file that registers itself. It starts the servers that it needs, takes its
// samples through interleave, checks that both sides did the same work, and returns rows.
// It reads /proc, so it runs on Linux only.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// quickScale keeps a run to about 150 panes.
const quickScale = 0.05

type options struct {
	bin, tmux, only, json, doc string
	scale                      float64
	quick, list                bool
}

func main() {
	var o options
	flag.StringVar(&o.bin, "bin", "bin", "the `directory` of tty7's programs")
	flag.StringVar(&o.tmux, "tmux", "tmux", "the tmux `program` to compare with")
	flag.StringVar(&o.only, "only", "", "take only these measures, as `NAME,...`")
	flag.StringVar(&o.json, "json", "", "write the results, with every sample, to this `file`")
	flag.StringVar(&o.doc, "doc", "", "put the table between the markers of this Markdown `file`, and the chart beside it")
	flag.Float64Var(&o.scale, "scale", 1, "multiply pane counts, input sizes and repeats by this `fraction`")
	flag.BoolVar(&o.quick, "quick", false, fmt.Sprint("the same as -scale ", quickScale))
	flag.BoolVar(&o.list, "list", false, "list the measures")
	flag.Parse()
	if o.quick {
		o.scale = quickScale
	}
	// Signals stay caught to the end, so that a second Ctrl-C cannot cut the cleaning short.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	if err := run(ctx, o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (err error) {
	chosen, err := choose(registered, o.only)
	switch {
	case err != nil:
		return err
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected %q; name measures with -only", flag.Arg(0))
	case !(o.scale > 0 && o.scale <= 1):
		return fmt.Errorf("-scale must be above 0 and at most 1, not %v", o.scale)
	case o.list:
		for _, m := range chosen {
			fmt.Printf("%-14s %s\n", m.name, m.about)
		}
		return nil
	}
	if o.doc != "" {
		// A wrong name should not cost a whole run.
		if _, err := documentWith(o.doc, ""); err != nil {
			return err
		}
	}
	s, err := newSession(ctx, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.dir)) }()
	results, err := newReport(s)
	if err != nil {
		return err
	}
	var failed error
	results.Rows, failed = takeAll(s, chosen)
	fmt.Print("\n", results.text())
	if o.json != "" {
		failed = errors.Join(failed, results.writeJSON(o.json))
	}
	if failed != nil || o.doc == "" {
		return failed
	}
	return results.publish(o.doc)
}

// takeAll goes on after a measure fails, so that one run shows every fault.
func takeAll(s *session, measures []measure) ([]row, error) {
	rows := []row{}
	var failed []string
	for i, m := range measures {
		fmt.Fprintf(os.Stderr, "[%2d/%d] %-14s ", i+1, len(measures), m.name)
		began := time.Now()
		taken, err := s.take(m)
		if s.ctx.Err() != nil {
			fmt.Fprintln(os.Stderr)
			return rows, errors.New("interrupted")
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, " FAILED: %v\n", err)
			failed = append(failed, m.name)
			continue
		}
		fmt.Fprintf(os.Stderr, " %.0f s\n", time.Since(began).Seconds())
		for _, r := range taken {
			r.Measure = m.name
			rows = append(rows, r)
		}
	}
	if len(failed) > 0 {
		return rows, fmt.Errorf("could not measure %s", strings.Join(failed, ", "))
	}
	return rows, nil
}
