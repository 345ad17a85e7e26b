package rig

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tty7/internal/host"
)

// Every end-to-end test leans on this check, and would pass unnoticed without it.
func TestFaults(t *testing.T) {
	for _, c := range []struct {
		log, race string
		fault     bool
	}{
		{log: "level=INFO msg=serving\n"},
		{log: `level=ERROR msg="actor panic" reason="debug crash"` + "\n"},
		{log: `level=ERROR msg="actor panic" reason="index out of range"` + "\n", fault: true},
		{log: "fatal error: concurrent map writes\n", fault: true},
		{race: "WARNING: DATA RACE\n", fault: true},
	} {
		r := &Rig{Dir: t.TempDir(), ConfigDir: t.TempDir()}
		dir := host.Dir(r.ConfigDir)
		err := errors.Join(os.MkdirAll(dir.Private(), 0o700), os.WriteFile(dir.Log(), []byte(c.log), 0o600))
		if c.race != "" && err == nil {
			err = os.WriteFile(filepath.Join(r.Dir, raceReport+".42"), []byte(c.race), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		if found := r.faults(); (found != nil) != c.fault {
			t.Errorf("%+v gives %v", c, found)
		}
	}
}
