package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod"

	"tty7/e2e/browser"
)

const (
	webPanes = 100
	// webIdleWindow is long enough to hold one of the page's heartbeats.
	webIdleWindow = 16 * time.Second
)

// timeEcho has the page note when a key reaches its field, and when the frame with its echo has been painted.
const timeEcho = `key => {
	window.echoed = new Promise(resolve => {
		let began
		addEventListener("beforeinput", event => began = event.timeStamp, {once: true, capture: true})
		const pane = document.querySelector(".pane")
		const observer = new MutationObserver(() => {
			if (!pane.querySelector(".scroller").textContent.includes(key)) return
			observer.disconnect()
			requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - began) / 1000)))
		})
		observer.observe(pane, {subtree: true, childList: true})
	})
}`

func init() {
	register(measure{125, "web", "key to echo in Chromium, and the CPU of an idle page with 100 panes", measureWeb})
}

func measureWeb(s *session) ([]row, error) {
	theirs, err := onNew(s.startTmux, func(t *tmuxServer) (echo, error) { return echoRound(s, t) })()
	if err != nil {
		return nil, err
	}
	srv, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	count := s.scaled(webPanes, 2)
	if _, err := s.openIdle(srv, count-1); err != nil {
		return nil, err
	}
	echoing, err := srv.open(1, "sh", "-c", "stty raw -echo; printf "+echoReady+"; exec cat")
	if err != nil {
		return nil, err
	}
	page, pids, err := s.openPage(srv, fmt.Sprintf("#//%d", uint64(echoing[0])), rod.Eval(`(count, text) =>
		document.querySelectorAll(".workspace a.line").length === count && document.querySelector(".scroller")?.textContent.includes(text) === true`, count, echoReady))
	if err != nil {
		return nil, err
	}
	if err := s.awaitRest(pids); err != nil {
		return nil, err
	}
	idle, err := s.cpuShare(pids, time.Duration(s.scaled(int(webIdleWindow), int(idleWindow))))
	if err != nil {
		return nil, err
	}
	key := firstKey
	echoes, err := interleave(s, s.scaled(windowKeys, 10), func() (float64, error) {
		key++
		_, err := page.Eval(timeEcho, string(key))
		if err := errors.Join(err, s.pause(keyPace), page.InsertText(string(key))); err != nil {
			return 0, err
		}
		took, err := page.Timeout(patience).Eval(`() => echoed`)
		if err != nil {
			return 0, err
		}
		return took.Value.Num(), nil
	})
	if err != nil {
		return nil, err
	}
	// The peer is not named tmuxName, since a terminal's own drawing is not in its figure.
	const peer = "tmux on a pty"
	return []row{
		versusSelf("Key to painted echo in Chromium", seconds, echoes[0], peer, []float64{theirs.quiet}, target{ownFigure, under, 0.030}),
		versusSelf(fmt.Sprintf("CPU of an idle page with %d panes, `tty7 web` and the server", count), percent,
			[]float64{100 * idle}, peer, []float64{100 * theirs.idle}, target{ownFigure, under, 1}),
	}, nil
}

// openPage goes to one of the page's addresses, and waits until it is ready. It also returns the processes that serve and run the page.
func (s *session) openPage(srv *tty7Server, address string, ready *rod.EvalOptions) (*rod.Page, []int, error) {
	web := srv.command("web")
	stdout, err := web.StdoutPipe()
	if err == nil {
		err = web.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	s.atEnd(func() error { return errors.Join(web.Process.Signal(os.Interrupt), web.Wait()) })
	url, err1 := bufio.NewReader(stdout).ReadString('\n')
	dir, err2 := s.newDir()
	if err := errors.Join(err1, err2); err != nil {
		return nil, nil, err
	}
	chromium, err := browser.Start(dir)
	if err != nil {
		return nil, nil, err
	}
	s.atEnd(chromium.Stop)
	page, err := chromium.Open(1440, 900, false)
	if err == nil {
		err = page.Navigate(strings.TrimSpace(url) + address)
	}
	if err == nil {
		err = page.Timeout(patience).Wait(ready)
	}
	if err != nil {
		return nil, nil, err
	}
	renderers, err := chromium.Renderers()
	return page, slices.Concat(srv.processes(), []int{web.Process.Pid}, renderers), err
}
