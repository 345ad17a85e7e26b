package proc

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	getTermios     = unix.TCGETS
	setTermios     = unix.TCSETS
	inputQueueSize = unix.TIOCINQ
)

func ioctlInt(fd int, request uint) (int, error) {
	value, err := unix.IoctlGetUint32(fd, request)
	return int(value), err
}

func openSlave(master, flags int) (int, error) {
	fd, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, uintptr(flags))
	if errno != 0 {
		return -1, errno
	}
	return int(fd), nil
}

func flushInput(slave int) error {
	return unix.IoctlSetInt(slave, unix.TCFLSH, unix.TCIFLUSH)
}

func sessionLeader(master *os.File) (pid int, err error) {
	err = control(master, func(fd int) (err error) {
		pid, err = ioctlInt(fd, unix.TIOCGSID)
		return err
	})
	return pid, err
}

// SessionEnded reports that no process is left in the session of a leader that has been reaped.
// The number stays allocated while any is, and F_SETOWN is the one call that tests just that. On
// a descriptor without O_ASYNC it does nothing else.
func SessionEnded(leader int) bool {
	fd, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETOWN, leader)
	return errors.Is(err, unix.ESRCH)
}

func peer(fd int) (pid, uid int, err error) {
	who, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(who.Pid), int(who.Uid), nil
}

// holdsMaster reports that pid has a terminal of its own to give to other programs.
func holdsMaster(pid int) bool {
	ptmx := unix.Mkdev(5, 2)
	fds, _ := numberedEntries(procPath(pid, "fd"))
	return slices.ContainsFunc(fds, func(fd int) bool {
		var file unix.Stat_t
		return unix.Stat(procPath(pid, "fd/"+strconv.Itoa(fd)), &file) == nil && file.Mode&unix.S_IFMT == unix.S_IFCHR && file.Rdev == ptmx
	})
}
