package host

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// loginTime is how long a profile may take before the server's own environment stands in.
	loginTime = 5 * time.Second
	// strayTime is how long something that the profile started may hold its output open.
	strayTime = 100 * time.Millisecond
	// divider parts what a profile prints from the environment.
	divider = "-tty7-environment-"
)

// LoginEnv is the environment of the account's login shell, for callers on another machine. Its PATH is
// an interactive shell's, since many accounts set that only in .bashrc or .zshrc.
var LoginEnv = sync.OnceValue(func() []string { return login(AccountShell(), os.Environ()) })

// launchdPath is the PATH of a program that macOS starts, which no profile has added Homebrew's to.
const launchdPath = "/usr/bin:/bin:/usr/sbin:/sbin"

// FillPath replaces launchd's PATH with the login's. A pane's shell is not made a login shell for that,
// because the system's profile would then reorder a PATH that its caller had chosen.
func (e *Env) FillPath() {
	if e.Get("PATH") == launchdPath {
		e.Set("PATH", Env(LoginEnv()).Get("PATH"))
	}
}

func login(shell string, own []string) []string {
	env := environmentOf(shell, "-l", own)
	if path := environmentOf(shell, "-i", env).Get("PATH"); path != "" {
		env.Set("PATH", path)
	}
	return env
}

// environmentOf gives what a shell makes of env, or env itself if the shell does not say.
func environmentOf(shell, option string, env []string) Env {
	ctx, cancel := context.WithTimeout(context.Background(), loginTime)
	defer cancel()
	command := exec.CommandContext(ctx, shell, option, "-c", "printf %s "+divider+"; /usr/bin/env -0")
	command.Env, command.SysProcAttr, command.WaitDelay = env, &syscall.SysProcAttr{Setsid: true}, strayTime
	output, _ := command.Output()
	_, entries, _ := strings.Cut(string(output), divider)
	end := strings.LastIndexByte(entries, 0)
	if end < 0 {
		return env
	}
	return strings.Split(entries[:end], "\x00")
}

// AccountShell is the account's shell in the password file. os/user does not give it.
var AccountShell = sync.OnceValue(func() string {
	accounts, _ := os.ReadFile("/etc/passwd")
	for account := range strings.Lines(string(accounts)) {
		fields := strings.Split(strings.TrimSpace(account), ":")
		if len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) && fields[6] != "" {
			return fields[6]
		}
	}
	if shell := os.Getenv("SHELL"); shell != "" {
		return shell
	}
	return "/bin/sh"
})
