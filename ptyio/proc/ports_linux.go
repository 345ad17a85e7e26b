package proc

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// Columns of /proc/net/tcp, and the state of a listening socket.
const (
	addressColumn = 1
	stateColumn   = 3
	inodeColumn   = 9
	listenState   = "0A"
)

func listening(processes []Process) []Port {
	var ports []Port
	tables := map[string]map[string]netip.AddrPort{} // by network namespace, then inode
	for _, p := range processes {
		inodes := socketInodes(p.Pid)
		if len(inodes) == 0 {
			continue
		}
		namespace, _ := os.Readlink(procPath(p.Pid, "ns/net"))
		table, ok := tables[namespace]
		if !ok {
			table = map[string]netip.AddrPort{}
			readListeners(procPath(p.Pid, "net/tcp"), table)
			readListeners(procPath(p.Pid, "net/tcp6"), table)
			tables[namespace] = table
		}
		for _, inode := range inodes {
			if at, ok := table[inode]; ok {
				ports = append(ports, Port{Port: int(at.Port()), Pid: p.Pid, Name: p.Name, Addr: at.Addr().String()})
			}
		}
	}
	return ports
}

func socketInodes(pid int) []string {
	var inodes []string
	fds, _ := numberedEntries(procPath(pid, "fd"))
	for _, fd := range fds {
		target, _ := os.Readlink(procPath(pid, "fd/"+strconv.Itoa(fd)))
		if inode, ok := strings.CutPrefix(target, "socket:["); ok {
			inodes = append(inodes, strings.TrimSuffix(inode, "]"))
		}
	}
	return inodes
}

func readListeners(path string, byInode map[string]netip.AddrPort) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	rows := bufio.NewScanner(file)
	rows.Scan() // the heading
	for rows.Scan() {
		columns := strings.Fields(rows.Text())
		if len(columns) <= inodeColumn || columns[stateColumn] != listenState {
			return // The kernel lists every listener before the first connection.
		}
		if at, ok := parseAddress(columns[addressColumn]); ok {
			byInode[columns[inodeColumn]] = at
		}
	}
}

// parseAddress reads ADDRESS:PORT in hexadecimal, where the address is printed
// as 32-bit words in the machine's byte order.
func parseAddress(text string) (netip.AddrPort, bool) {
	addressText, portText, _ := strings.Cut(text, ":")
	raw, err := hex.DecodeString(addressText)
	if err != nil {
		return netip.AddrPort{}, false
	}
	for word := raw; len(word) >= 4; word = word[4:] {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, ok := netip.AddrFromSlice(raw)
	port, err := strconv.ParseUint(portText, 16, 16)
	return netip.AddrPortFrom(address, uint16(port)), ok && err == nil
}
