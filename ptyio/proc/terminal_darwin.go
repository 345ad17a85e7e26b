package proc

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	getTermios     = unix.TIOCGETA
	setTermios     = unix.TIOCSETA
	inputQueueSize = 0x4004667f // FIONREAD, which x/sys does not name
	slaveNameSize  = 128        // fixed by TIOCPTYGNAME
)

func ioctlInt(fd int, request uint) (int, error) {
	value, err := unix.IoctlGetInt(fd, request)
	return int(int32(value)), err
}

func slaveName(master int) (string, error) {
	var name [slaveNameSize]byte
	//nolint:staticcheck // x/sys has no ioctl that fills a buffer.
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCPTYGNAME, uintptr(unsafe.Pointer(&name)))
	if errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(name[:]), nil
}

func openSlave(master, flags int) (int, error) {
	name, err := slaveName(master)
	if err != nil {
		return -1, err
	}
	return unix.Open(name, flags, 0)
}

func flushInput(slave int) error {
	return unix.IoctlSetPointerInt(slave, unix.TIOCFLUSH, unix.TCIFLUSH)
}

func sessionLeader(master *os.File) (int, error) {
	group, err := foregroundGroup(master)
	if err != nil {
		return 0, err
	}
	members, err := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	if err != nil || len(members) == 0 {
		return 0, errNoForeground
	}
	return unix.Getsid(int(members[0].Proc.P_pid))
}

func hasReader(master *os.File, _ int) bool { return guessReader(master) }

func peer(fd int) (pid, uid int, err error) {
	who, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, err = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid, int(who.Uid), err
}

// SessionEnded reports that no process is left in the session of a leader that has been reaped.
func SessionEnded(leader int) bool { return sessionIsEmpty(leader) }

// holdsMaster is not known on macOS, where only a relay's name gives it away.
func holdsMaster(int) bool { return false }
