package proc

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// relays are the programs that commonly pass a terminal's input on to another machine or container.
var relays = []string{"ssh", "mosh-client", "et", "telnet", "tsh", "docker", "docker-compose", "podman", "nerdctl", "kubectl", "oc", "lxc", "incus", "adb", "script"}

// Transparent reports that the terminal passes every byte unchanged, both ways, as a relay needs.
// Line editors leave signals or the processing of output on.
func Transparent(master *os.File) bool {
	modes := modesOf(master)
	return modes.Lflag&(unix.ICANON|unix.ISIG) == 0 && modes.Oflag&unix.OPOST == 0
}

// ForegroundJob lists the processes that have the terminal, each parent before its children.
func ForegroundJob(master *os.File) []Process { return foregroundJob(master) }

// Relay names the program of a job that passes input on to some other terminal, if there is one.
// It reads all the time, whatever the program behind it does.
func Relay(master *os.File, job []Process) string {
	transparent := Transparent(master)
	for _, p := range job {
		if slices.Contains(relays, p.Name) || transparent && holdsMaster(p.Pid) {
			return p.Name
		}
	}
	return ""
}
