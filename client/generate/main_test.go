package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestThePackagesHaveNotDrifted(t *testing.T) {
	files, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is out of date; run `go run ./client/generate`\n%s", path, cmp.Diff(string(got), want))
		}
	}
}
