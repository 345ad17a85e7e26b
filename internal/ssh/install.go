package ssh

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"tty7/messages"
)

// Install copies an archive's programs, or with none this machine's, to the target: beside RemoteBin or into
// ~/.local/bin. They replace the old ones only once all have arrived, and a running server is not disturbed.
func Install(ctx context.Context, target Target, env []string, archive string) error {
	b, err := openBuild(archive)
	if err != nil {
		return err
	}
	dir := installDir
	if target.RemoteBin != "" {
		if path.Base(target.RemoteBin) != "tty7" {
			return messages.CauseUsage.Failf("with --install, --remote-bin must end in /tty7")
		}
		dir = strings.TrimSuffix(target.RemoteBin, "tty7")
	}
	target.SSHArgs = append(slices.Clip(target.SSHArgs), "-o", "Compression=yes")
	far, answer, err := runScript(ctx, target, env, installScript(dir, b.platform))
	if err != nil {
		return err
	}
	defer far.close()
	if answer.word == reportSend {
		defer context.AfterFunc(ctx, far.close)()
		// If the far side stops reading, its report says why.
		if err := b.pack(patientWriter{far.in}); err != nil && !errors.Is(err, errNotTaken) {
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
		return b.foreign(target, answer.detail)
	}
	return fmt.Errorf("cannot install in %s on %s (%s); choose another place with --remote-bin DIR/tty7", dir, target.Label(), summary(far.finish().stderr))
}

// foreign is the refusal for a machine whose `uname -sm` is not that of the build's platform.
func (b build) foreign(target Target, uname string) error {
	needed := platformWhere(func(p platform) bool { return slices.Contains(p.unames, uname) })
	switch {
	case needed.name == "":
		return fmt.Errorf("%s is %s, for which tty7 has no build", target.Label(), uname)
	case b.archive == "":
		return fmt.Errorf("%s is %s, and the programs here are for %s; add --archive %s", target.Label(), needed.name, b.platform.name, needed.archive())
	}
	return fmt.Errorf("%s is %s, and %s is for %s; it needs %s", target.Label(), needed.name, b.archive, b.platform.name, needed.archive())
}

func installScript(dir string, on platform) string {
	here := "'" + strings.Join(on.unames, "'|'") + "'"
	return strings.Join([]string{
		`case $(uname -sm) in ` + here + `) ;; *) ` + say(reportForeign, "$(uname -sm)") + `; exit ;; esac`,
		`dir=` + farPath(dir),
		`new=$dir/.tty7-install.$$`,
		`trap 'rm -rf "$new"' EXIT`,
		`trap exit HUP PIPE TERM`,
		`mkdir -p "$new" && cd "$new" && ` + say(reportSend, "") + ` && tar -xmof - &&`,
		`mv -f ` + strings.Join(programs, " ") + ` .. && ` + say(reportInstalled, "") + ` || ` + say(reportFailed, ""),
	}, "\n")
}

func (b build) pack(w io.Writer) error {
	archive := tar.NewWriter(w)
	err := b.each(func(name string, size int64, content io.Reader) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: size, ModTime: time.Now()}); err != nil {
			return err
		}
		_, err := io.Copy(archive, content)
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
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
