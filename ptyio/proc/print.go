package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// Print writes a little text to the terminal as if its program had. It fails if the terminal is full.
func Print(master *os.File, text string) error {
	return control(master, func(fd int) error {
		slave, err := openSlave(fd, unix.O_WRONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC)
		if err != nil {
			return err
		}
		defer unix.Close(slave)
		_, err = unix.Write(slave, []byte(text))
		return err
	})
}

// Device is the path of the program's side of the terminal, or empty once that is closed.
func Device(master *os.File) (path string) {
	_ = control(master, func(fd int) (err error) {
		path, err = slaveName(fd)
		return err
	})
	return path
}
