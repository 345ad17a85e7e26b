package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"tty7/messages"
)

const (
	downloadSize   = 500_000_000
	downloadRounds = 7
	// smallUpload is large enough for the heap to reach its steady size.
	smallUpload = messages.MaxAttachment / 5
)

func init() {
	register(measure{112, "forward", "a download through a forward and through ssh -L, and the memory that an attachment needs", measureForward})
}

func measureForward(s *session) ([]row, error) {
	far, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	host, err := s.serveSSH(far.rig)
	if err != nil {
		return nil, err
	}
	near, err := s.startLinked(1, overSSH(host)...)
	if err != nil {
		return nil, err
	}
	size := int64(s.scaled(downloadSize, 1))
	source, err := s.serveZeros(size)
	if err != nil {
		return nil, err
	}
	ours, err := near.client.Forward(s.ctx, "m0:"+strconv.Itoa(source.Port), 0)
	if err != nil {
		return nil, err
	}
	theirs, err := s.sshForward(near, host, source)
	if err != nil {
		return nil, err
	}
	speeds, err := interleave(s, s.scaled(downloadRounds, 2), download(fmt.Sprint("127.0.0.1:", *ours.Forwards[0].Local), size), download(theirs, size))
	if err != nil {
		return nil, err
	}
	peaks, err := interleave(s, s.scaled(3, 1), s.uploadPeak(messages.MaxAttachment), s.uploadPeak(smallUpload))
	if err != nil {
		return nil, err
	}
	return []row{
		versusSelf("A download through `forward`", bytesPerSecond, speeds[0], "`ssh -L`", speeds[1], target{ratioToOther, atLeast, 0.8}),
		versusSelf("Peak memory to send an attachment of 100 MiB", byteCount, peaks[0], "20 MiB", peaks[1], target{ratioToOther, atMost, sameCost}),
	}, nil
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func listenOnLoopback() (*net.TCPListener, error) {
	return net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
}

// serveZeros sends so many bytes to whoever connects.
func (s *session) serveZeros(size int64) (*net.TCPAddr, error) {
	listener, err := listenOnLoopback()
	if err != nil {
		return nil, err
	}
	s.atEnd(listener.Close)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = io.CopyN(conn, zeros{}, size) // The reader counts them.
			conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr), nil
}

// sshForward returns the local address of an ssh -L, which ends with the sshd.
func (s *session) sshForward(near *tty7Server, host []string, to *net.TCPAddr) (string, error) {
	free, err := listenOnLoopback()
	if err != nil {
		return "", err
	}
	free.Close()
	ssh := exec.CommandContext(s.ctx, "ssh", slices.Concat(host, []string{"-N", "-f", "-o", "ExitOnForwardFailure=yes", "-L", fmt.Sprint(free.Addr(), ":", to), "far"})...)
	ssh.Env = near.rig.Env
	_, err = s.output(ssh)
	return free.Addr().String(), err
}

func download(address string, size int64) func() (float64, error) {
	return func() (float64, error) {
		began := time.Now()
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return 0, err
		}
		defer conn.Close()
		var got int64
		for buffer, n := make([]byte, 256<<10), 0; err == nil; got += int64(n) {
			n, err = conn.Read(buffer)
		}
		if got != size || !errors.Is(err, io.EOF) {
			return 0, fmt.Errorf("%s gave %d of %d bytes: %w", address, got, size, err)
		}
		return float64(size) / since(began), nil
	}
}

// uploadPeak is a trial that sends a file between two new servers, and sums their peaks of memory with the bridge's.
func (s *session) uploadPeak(size int64) func() (float64, error) {
	return func() (float64, error) {
		far, err1 := s.startTty7()
		near, err2 := s.startTty7()
		if err := errors.Join(err1, err2); err != nil {
			return 0, err
		}
		_, err1 = far.open(1, "cat")
		_, err2 = s.output(near.command("machine", "connect", "--name", "m0", "--via", via(far)))
		if err := errors.Join(err1, err2); err != nil {
			return 0, err
		}
		made, err := near.client.Upload(s.ctx, "m0:%1", "file", io.LimitReader(zeros{}, size))
		if err == nil && made.Size != size {
			err = fmt.Errorf("%d of %d bytes arrived", made.Size, size)
		}
		peak, unmeasured := procSum(append(childrenOf(near.status.Pid), near.status.Pid, far.status.Pid), "status", "VmHWM")
		return peak, errors.Join(err, unmeasured, near.stop(), far.stop())
	}
}
