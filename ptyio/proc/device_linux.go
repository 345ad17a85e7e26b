package proc

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func slaveName(master int) (string, error) {
	number, err := ioctlInt(master, unix.TIOCGPTN)
	if err != nil {
		return "", err
	}
	return "/dev/pts/" + strconv.Itoa(number), nil
}
