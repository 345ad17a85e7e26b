package ssh

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"tty7/internal/host"
	"tty7/messages"
)

// programs are in the order of their replacement, so that tty7 never lacks the others.
var programs = []string{"tty7-server", "tty7-app", "tty7"}

// unames holds the shell patterns for what `uname -sm` prints where our programs run.
var unames = map[string]string{
	"linux/amd64":  "'Linux x86_64'",
	"linux/arm64":  "'Linux aarch64'|'Linux arm64'",
	"darwin/amd64": "'Darwin x86_64'",
	"darwin/arm64": "'Darwin arm64'",
}

// Install copies this machine's programs to the target, beside RemoteBin or into ~/.local/bin.
// They replace the old ones only once all have arrived, and a running server is not disturbed.
func Install(ctx context.Context, target Target, env []string) error {
	dir := installDir
	if target.RemoteBin != "" {
		if path.Base(target.RemoteBin) != "tty7" {
			return messages.CauseUsage.Failf("with --install, --remote-bin must end in /tty7")
		}
		dir = strings.TrimSuffix(target.RemoteBin, "tty7")
	}
	target.SSHArgs = append(slices.Clip(target.SSHArgs), "-o", "Compression=yes")
	far, answer, err := runScript(ctx, target, env, installScript(dir))
	if err != nil {
		return err
	}
	defer far.close()
	if answer.word == reportSend {
		defer context.AfterFunc(ctx, far.close)()
		// If the far side stops reading, its report says why.
		if err := pack(patientWriter{far.in}); err != nil && !errors.Is(err, errNotTaken) {
			return fmt.Errorf("cannot install on %s: %w", target.Label(), err)
		}
		far.in.Close()
		if answer, err = far.awaitReport(ctx); err != nil {
			return err
		}
	}
	switch answer.word {
	case reportInstalled:
		return nil
	case reportForeign:
		return fmt.Errorf("%s is %s, and the programs here are for %s/%s; install a build for that system there, then connect without --install",
			target.Label(), answer.detail, runtime.GOOS, runtime.GOARCH)
	}
	return fmt.Errorf("cannot install in %s on %s (%s); choose another place with --remote-bin DIR/tty7", dir, target.Label(), summary(far.finish().stderr))
}

func installScript(dir string) string {
	here, known := unames[runtime.GOOS+"/"+runtime.GOARCH]
	if !known {
		here = "''"
	}
	return strings.Join([]string{
		`case $(uname -sm) in ` + here + `) ;; *) ` + say(reportForeign, "$(uname -sm)") + `; exit ;; esac`,
		`dir=` + farPath(dir),
		`new=$dir/.tty7-install.$$`,
		`trap 'rm -rf "$new"' EXIT`,
		`trap exit HUP PIPE TERM`,
		`mkdir -p "$new" && cd "$new" && ` + say(reportSend, "") + ` && tar -xof - &&`,
		`mv -f ` + strings.Join(programs, " ") + ` .. && ` + say(reportInstalled, "") + ` || ` + say(reportFailed, ""),
	}, "\n")
}

func pack(w io.Writer) error {
	archive := tar.NewWriter(w)
	for _, name := range programs {
		if err := packProgram(archive, name); err != nil {
			return err
		}
	}
	return archive.Close()
}

func packProgram(archive *tar.Writer, name string) error {
	program, err := host.Program(name)
	if err != nil {
		return err
	}
	file, err := os.Open(program)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: info.Size(), ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.Copy(archive, file)
	return err
}

var errNotTaken = errors.New("the far side stopped reading")

// A patientWriter takes as long as a slow link needs, but gives up on one that has stopped.
type patientWriter struct{ pipe *os.File }

func (w patientWriter) Write(p []byte) (int, error) {
	_ = w.pipe.SetWriteDeadline(time.Now().Add(greetingTimeout)) // A closed pipe fails the write too.
	n, err := w.pipe.Write(p)
	if err != nil {
		return n, errNotTaken
	}
	return n, nil
}
