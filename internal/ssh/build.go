package ssh

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"tty7/internal/host"
)

// programs are in the order of their replacement, so that tty7 never lacks the others.
var programs = []string{"tty7-server", "tty7-app", "tty7"}

// A platform is one that tty7 is built for.
type platform struct {
	name string
	// unames is what `uname -sm` prints there.
	unames []string
	// Its programs start with magic, and name their processor at an offset.
	magic, processor string
	offset           int
}

const elf, machO = "\x7fELF", "\xcf\xfa\xed\xfe"

var platforms = []platform{
	{"linux/amd64", []string{"Linux x86_64"}, elf, "\x3e\x00", 18},
	{"linux/arm64", []string{"Linux aarch64", "Linux arm64"}, elf, "\xb7\x00", 18},
	{"darwin/amd64", []string{"Darwin x86_64"}, machO, "\x07\x00\x00\x01", 4},
	{"darwin/arm64", []string{"Darwin arm64"}, machO, "\x0c\x00\x00\x01", 4},
}

// platformWhere has no name if none fits.
func platformWhere(fits func(platform) bool) platform {
	if at := slices.IndexFunc(platforms, fits); at >= 0 {
		return platforms[at]
	}
	return platform{}
}

func platformOfProgram(program io.Reader) platform {
	var start [20]byte
	_, _ = io.ReadFull(program, start[:])
	return platformWhere(func(p platform) bool {
		return strings.HasPrefix(string(start[:]), p.magic) && strings.HasPrefix(string(start[p.offset:]), p.processor)
	})
}

// archive is the name that `make dist` gives this version's.
func (p platform) archive() string {
	return fmt.Sprintf("tty7_%s_%s.tar.gz", host.Version(), strings.ReplaceAll(p.name, "/", "_"))
}

// A build is the three programs: those of an archive, or with none this machine's.
type build struct {
	archive  string
	platform platform
}

// openBuild reads an archive to its end, so that a damaged one is refused before anything is sent.
func openBuild(archive string) (build, error) {
	b := build{archive: archive}
	if archive == "" {
		b.platform = platformWhere(func(p platform) bool { return p.name == runtime.GOOS+"/"+runtime.GOARCH })
		return b, nil
	}
	missing := slices.Clone(programs)
	err := b.each(func(name string, _ int64, content io.Reader) error {
		found := platformOfProgram(content)
		if found.name == "" || b.platform.name != "" && b.platform.name != found.name {
			return fmt.Errorf("its %s is not a program for Linux or macOS on amd64 or arm64, or not for the same as the others", name)
		}
		b.platform, missing = found, slices.DeleteFunc(missing, func(other string) bool { return other == name })
		return nil
	})
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("it has no bin/%s", missing[0])
	}
	if err != nil {
		return b, fmt.Errorf("cannot install %s: %w; --archive takes a .tar.gz of a release or of `make dist`", archive, err)
	}
	return b, nil
}

func (b build) each(take func(name string, size int64, content io.Reader) error) error {
	if b.archive == "" {
		return eachInstalled(take)
	}
	file, err := os.Open(b.archive)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(bufio.NewReader(file))
	for entries := tar.NewReader(unpacked); err == nil; {
		var entry *tar.Header
		if entry, err = entries.Next(); errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, unpacked) // The checksum is at the end.
			break
		}
		if err != nil || entry.Typeflag != tar.TypeReg {
			continue
		}
		if dir, name := path.Split(entry.Name); path.Base(dir) == "bin" && slices.Contains(programs, name) {
			err = take(name, entry.Size, entries)
		}
	}
	return err
}

func eachInstalled(take func(name string, size int64, content io.Reader) error) error {
	for _, name := range programs {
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
		if err == nil {
			err = take(name, info.Size(), file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
