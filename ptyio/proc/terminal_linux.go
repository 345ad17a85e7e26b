package proc

import (
	"os"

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

func peer(fd int) (pid, uid int, err error) {
	who, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(who.Pid), int(who.Uid), nil
}
