// Share writes what is installed beside the programs, as PREFIX/share holds it: manual pages and
// completion scripts, all from the tree of verbs.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"tty7/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: share DIR")
		os.Exit(2)
	}
	if err := errors.Join(writeCompletions(os.Args[1]), writeManual(os.Args[1])); err != nil {
		fmt.Fprintln(os.Stderr, "share:", err)
		os.Exit(1)
	}
}

func writeCompletions(share string) error {
	root := cli.Command()
	var bash, zsh, fish bytes.Buffer
	return errors.Join(
		root.GenBashCompletionV2(&bash, true), write(share+"/bash-completion/completions/tty7", &bash),
		root.GenZshCompletion(&zsh), write(share+"/zsh/site-functions/_tty7", &zsh),
		root.GenFishCompletion(&fish, true), write(share+"/fish/vendor_completions.d/tty7.fish", &fish))
}

func write(path string, content *bytes.Buffer) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}

func writeManual(share string) error {
	dir := filepath.Join(share, "man", "man1")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root := cli.Command()
	root.DisableAutoGenTag = true
	escapeHelp(root)
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "tty7 " + root.Version, Manual: "tty7 manual"}, dir)
}

// markup is what cobra, which reads help as Markdown, would drop from it. Backquotes may stay.
var markup = strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`)

// escapeHelp also turns indented lines, which are tables, into blocks that keep their layout.
func escapeHelp(cmd *cobra.Command) {
	var long strings.Builder
	inTable := false
	for line := range strings.Lines(cmd.Long) {
		indented := strings.HasPrefix(line, "  ")
		if indented != inTable {
			long.WriteString("\n")
		}
		if inTable = indented; indented {
			long.WriteString("  " + line)
		} else {
			long.WriteString(markup.Replace(line))
		}
	}
	cmd.Long = long.String()
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = markup.Replace(flag.Usage) })
	for _, verb := range cmd.Commands() {
		escapeHelp(verb)
	}
}
