package keeper

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"tty7/ptyio/proc"
)

// orphans watches the processes of a keeper that died, which are not our children.
type orphans struct {
	epoll int
	ended func(pid int, exit Exit)
}

// watchOrphans calls ended from another goroutine.
func watchOrphans(ended func(pid int, exit Exit)) (*orphans, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	o := &orphans{epoll: epoll, ended: ended}
	go o.watch()
	return o, nil
}

func (o *orphans) add(pid int) error {
	pidfd, err := unix.PidfdOpen(pid, 0)
	if errors.Is(err, unix.ESRCH) || errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOENT) {
		// Kernels differ in what they say of a pid that lives on only as a session's id.
		go o.ended(pid, Exit{})
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot watch process %d: %w", pid, err)
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT, Fd: int32(pidfd), Pad: int32(pid)}
	return unix.EpollCtl(o.epoll, unix.EPOLL_CTL_ADD, pidfd, &event)
}

func (o *orphans) watch() {
	var events [64]unix.EpollEvent
	for {
		n, _ := unix.EpollWait(o.epoll, events[:], -1) // It fails only when interrupted.
		for _, event := range events[:max(n, 0)] {
			pidfd, pid := int(event.Fd), int(event.Pad)
			exit := orphanExit(pidfd, pid)
			unix.Close(pidfd)
			o.ended(pid, exit)
		}
	}
}

// orphanExit reads the status from the zombie or, once init has collected
// that, from the pidfd, which keeps it since Linux 6.15.
func orphanExit(pidfd, pid int) Exit {
	status, known := proc.ZombieStatus(pid)
	info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_EXIT}
	if unix.IoctlPidfdInfo(pidfd, &info) == nil && info.Mask&unix.PIDFD_INFO_EXIT != 0 {
		status, known = unix.WaitStatus(info.Exit_code), true
	}
	if !known {
		return Exit{}
	}
	return exitOf(status)
}
