// Package browser drives a headless Chromium, for the tests and the benchmark of tty7 web.
package browser

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// Program is looked for on PATH.
const Program = "chromium"

// A Browser has a profile of its own, and can reach only 127.0.0.1.
type Browser struct {
	*rod.Browser
	process *exec.Cmd
	pipe    pipe
}

// A pipe carries the DevTools protocol, with a NUL after each message. It opens no port, and
// Chromium exits when it closes, so a test that is killed leaves no browser.
type pipe struct {
	to, from *os.File
	reader   *bufio.Reader
}

func (p pipe) Send(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	return bytes.TrimSuffix(message, []byte{0}), err
}

// Start keeps all the browser's files in dir.
func Start(dir string) (*Browser, error) {
	requests, to, err1 := os.Pipe()
	from, answers, err2 := os.Pipe()
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	// Chromium's sandbox does not start as root, nor in most containers.
	process := exec.Command(Program, "--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
		"--no-first-run", "--no-startup-window", "--disable-extensions", "--disable-background-networking", "--disable-component-update",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+filepath.Join(dir, "profile"))
	process.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	process.ExtraFiles = []*os.File{requests, answers}
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := errors.Join(process.Start(), requests.Close(), answers.Close()); err != nil {
		return nil, errors.Join(err, to.Close(), from.Close())
	}
	b := &Browser{process: process, pipe: pipe{to, from, bufio.NewReader(from)}}
	b.Browser = rod.New().Client(cdp.New().Start(b.pipe)).NoDefaultDevice()
	if err := b.Connect(); err != nil {
		return nil, errors.Join(err, b.Stop())
	}
	return b, nil
}

// Stop returns once the browser has exited.
func (b *Browser) Stop() error {
	closed := b.pipe.to.Close()
	err := b.process.Wait()
	_ = syscall.Kill(-b.process.Process.Pid, syscall.SIGKILL) // Its helpers have usually gone already.
	return errors.Join(closed, err, b.pipe.from.Close())
}

// Open makes a blank page of that size, which behaves as if it had the focus.
func (b *Browser) Open(width, height int, phone bool) (*rod.Page, error) {
	page, err := b.Page(proto.TargetCreateTarget{NewWindow: true})
	if err != nil {
		return nil, err
	}
	return page, errors.Join(
		page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1, Mobile: phone}),
		proto.EmulationSetTouchEmulationEnabled{Enabled: phone}.Call(page),
		proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(page))
}

// Renderers is the pids of the processes that run pages.
func (b *Browser) Renderers() (pids []int, err error) {
	info, err := proto.SystemInfoGetProcessInfo{}.Call(b)
	if err != nil {
		return nil, err
	}
	for _, process := range info.ProcessInfo {
		if process.Type == "renderer" {
			pids = append(pids, process.ID)
		}
	}
	return pids, nil
}
