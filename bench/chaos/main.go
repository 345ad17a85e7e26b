//go:build linux

// Chaos abuses a private server and checks that nothing is lost.
//
//	go run ./bench/chaos          kills and panics while panes work
//	go run ./bench/chaos -record  the same, and finds every line on disk
//	go run ./bench/chaos -leak N  opens and closes N panes
//	go run ./bench/chaos -fill    makes panes up to the limit, and one more
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"tty7/e2e/rig"
)

func main() {
	var p plan
	flag.IntVar(&p.panes, "panes", 200, "panes, of which half print and half run commands")
	flag.IntVar(&p.serverKills, "server-kills", 100, "times to kill -9 the server")
	flag.IntVar(&p.keeperKills, "keeper-kills", 10, "times to kill -9 the keeper")
	flag.IntVar(&p.panics, "panics", 1000, "actor panics")
	flag.DurationVar(&p.pace, "pace", 500*time.Millisecond, "each pane's pause between bursts of lines, or between commands")
	flag.Uint64Var(&p.seed, "seed", 1, "orders the faults")
	flag.BoolVar(&p.record, "record", false, "record every pane, and check what is on disk at the end")
	leak := flag.Int("leak", 0, "open and close this many panes instead, and compare resources before and after")
	fill := flag.Bool("fill", false, "make panes up to the limit instead, and one more")
	limit := flag.Duration("limit", 15*time.Minute, "give up after this long")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	report, err := onPrivateServer(ctx, *limit, func(ctx context.Context, s subject) (fmt.Stringer, error) {
		if *fill {
			return fillUp(ctx, s)
		}
		if *leak > 0 {
			return checkLeaks(ctx, s, *leak)
		}
		return p.run(ctx, s)
	})
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "chaos:", err)
		os.Exit(1)
	}
	fmt.Print(report)
}

func onPrivateServer(ctx context.Context, limit time.Duration, run func(context.Context, subject) (fmt.Stringer, error)) (report fmt.Stringer, err error) {
	bin, err := rig.Build(false)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tty7-chaos")
	if err != nil {
		return nil, err
	}
	r, err := rig.New(bin, dir)
	if err != nil {
		return nil, err
	}
	if err = r.Start(); err == nil {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		report, err = run(ctx, subject{Rig: r})
	}
	if err = errors.Join(err, r.Close()); err != nil {
		return nil, fmt.Errorf("%w\nthe server's files are kept in %s", err, dir)
	}
	return report, os.RemoveAll(dir)
}
