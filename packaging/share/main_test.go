package main

import (
	"bytes"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

func TestHelpSurvivesMarkdown(t *testing.T) {
	cmd := &cobra.Command{Use: "verb", Long: "Keys are C-<char>, and *.go or *.c match.\nStates:\n  free   at <rest>\n  exit   ended\nThe end."}
	escapeHelp(cmd)
	var page bytes.Buffer
	if err := doc.GenMan(cmd, nil, &page); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"C-<char>, and *.go or *.c match.", "free   at <rest>\nexit   ended\n", "\nThe end."} {
		if !strings.Contains(strings.ReplaceAll(page.String(), `\&`, ""), want) {
			t.Errorf("no %q in\n%s", want, &page)
		}
	}
}
