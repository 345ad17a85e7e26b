package host

import (
	"fmt"
	"os"
	"path/filepath"
)

// Two machines that share a home over a network would share one database, lock and socket. So a
// directory on such a file system belongs to the first machine that runs a server in it.

func (d Dir) hostFile() string { return filepath.Join(d.Private(), "host") }

// ClaimHost makes a directory on a network's file system this machine's, unless it is another's.
func (d Dir) ClaimHost() error {
	if !onNetwork(d.Private()) {
		return nil
	}
	if err := d.CheckHost(); err != nil {
		return err
	}
	name, _ := hostname()
	return os.WriteFile(d.hostFile(), []byte(name), 0o600)
}

// CheckHost refuses a directory that another machine has claimed.
func (d Dir) CheckHost() error {
	owner, _ := os.ReadFile(d.hostFile())
	if name, _ := hostname(); len(owner) > 0 && string(owner) != name {
		return fmt.Errorf("%s is shared with the machine %q, whose server uses it; give this machine its own with %s=%s, or remove %s if that one is gone",
			d, owner, DirVariable, string(d)+"-"+name, d.hostFile())
	}
	return nil
}
