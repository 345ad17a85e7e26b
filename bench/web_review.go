package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod"

	"tty7/client"
)

const (
	webWorktrees = 20
	// webDiffFunction is five lines of a diff.
	webDiffFunction = "// total%d adds up the prices.\nfunc total%[1]d(prices []int) int {\n\treturn sum(prices, \"net\", %[1]d)\n}\n\n"
)

// timeReview goes from the inbox to a pane's changes, and ends when their first screen has been painted.
const timeReview = `async pane => {
	const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
	location.hash = "#/"
	while (document.querySelector(".code")) await painted()
	await painted()
	const drawn = new Promise(resolve => {
		const observer = new MutationObserver(() => document.querySelector(".code") && resolve(observer.disconnect()))
		observer.observe(document.querySelector("#patch"), {childList: true})
	})
	const began = performance.now()
	location.hash = "#//" + pane + "/changes"
	await drawn
	await painted()
	return (performance.now() - began) / 1000
}`

// timeScrolling gives the time of each frame of a fast scroll.
const timeScrolling = `async frames => {
	const times = [], frame = () => new Promise(requestAnimationFrame)
	for (let last = await frame(); times.length < frames; ) {
		document.querySelector("#diff").scrollBy(0, 100)
		const now = await frame()
		times.push((now - last) / 1000)
		last = now
	}
	return times
}`

func init() {
	register(measure{126, "web-review", "the first screen of a diff in Chromium, scrolling it, and an idle inbox with 20 worktrees", measureWebReview})
}

func measureWebReview(s *session) ([]row, error) {
	srv, err1 := s.startTty7()
	repo, err2 := s.newDir()
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	git := func(dir, script string) (float64, error) {
		cmd := exec.CommandContext(s.ctx, "sh", "-ec", script)
		cmd.Dir, cmd.Env = dir, srv.rig.Env
		took, _, err := s.timed(cmd)
		return took, err
	}
	if _, err := git(repo, "git config --global user.name t; git config --global user.email t@example.com; git init -qb main; git commit -qm first --allow-empty"); err != nil {
		return nil, err
	}
	count := s.scaled(webWorktrees, 2)
	var page *rod.Page
	var trials []func() (float64, error)
	for n := range count {
		made, err := srv.client.NewWorktree(s.ctx, client.WorktreeOptions{Repo: repo})
		if err != nil {
			return nil, err
		}
		files, lines := 3, 100
		if n == 1 {
			files, lines = 300, 10_000
		}
		texts := make([]strings.Builder, files)
		for i := range lines / strings.Count(webDiffFunction, "\n") {
			fmt.Fprintf(&texts[i%files], webDiffFunction, i)
		}
		for i := range texts {
			err = errors.Join(err, os.WriteFile(filepath.Join(made.Path, fmt.Sprintf("prices%03d.go", i)), []byte(texts[i].String()), 0o600))
		}
		if _, committed := git(made.Path, "git add .; git commit -qm work"); errors.Join(err, committed) != nil {
			return nil, errors.Join(err, committed)
		}
		trials = append(trials, func() (float64, error) {
			own, err := git(made.Path, "git status --porcelain; git diff main >/dev/null")
			if err != nil {
				return 0, err
			}
			took, err := page.Timeout(patience).Eval(timeReview, made.Pane)
			if err != nil {
				return 0, err
			}
			return took.Value.Num() - own, nil
		})
	}
	page, pids, err := s.openPage(srv, "#/", rod.Eval(`count => document.querySelectorAll("#lists ins").length === count`, count))
	if err == nil {
		err = s.awaitRest(pids)
	}
	if err != nil {
		return nil, err
	}
	idle, err := s.cpuShare(pids, time.Duration(s.scaled(int(webIdleWindow), int(idleWindow))))
	if err != nil {
		return nil, err
	}
	screens, err := interleave(s, s.scaled(20, 5), trials[0], trials[1])
	if err != nil {
		return nil, err
	}
	var frames [2][]float64
	for i := range frames {
		_, err := trials[i]()
		if err != nil {
			return nil, err
		}
		scrolled, err := page.Timeout(patience).Eval(timeScrolling, s.scaled(600, 60))
		if err == nil {
			err = scrolled.Value.Unmarshal(&frames[i])
		}
		if err != nil {
			return nil, err
		}
	}
	const small = "100 lines"
	return []row{
		versusSelf("First screen of a diff of 10,000 lines in 300 files in Chromium, beyond git's time", seconds, screens[1], small, screens[0], target{ratioToOther, atMost, 2}),
		{
			Label: "A frame while that diff scrolls, 95th percentile", Ours: seconds.percentile(frames[1], 95),
			Against: small, Other: seconds.percentile(frames[0], 95), Target: target{ownFigure, under, 0.034},
		},
		versusSelf(fmt.Sprintf("CPU of an idle page with %d worktrees, `tty7 web` and the server", count), percent,
			[]float64{100 * idle}, "one core", []float64{100}, target{ownFigure, under, 1}),
	}, nil
}
