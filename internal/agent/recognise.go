package agent

import (
	"path"
	"slices"
	"strings"
)

// maxWrappers bounds how many of env, sh -c, npx and the like are looked through.
const maxWrappers = 6

// Recognise names the agent that a process is, from its argv. It looks through
// interpreters and package runners, but only at the script or package that they
// run. custom maps further command names to slugs.
func Recognise(argv []string, custom map[string]string) (slug string, ok bool) {
	slug, _, _ = locate(argv, custom)
	return slug, slug != ""
}

// locate also cuts argv into the words that start the agent and the agent's own arguments.
func locate(argv []string, custom map[string]string) (slug string, launcher, arguments []string) {
	if len(argv) > 0 && strings.HasPrefix(argv[0], "npm ") {
		argv = strings.Fields(argv[0]) // npm and npx overwrite their argv with one title
	}
	at := 0
	for range maxWrappers {
		for at < len(argv) && isAssignment(argv[at]) {
			argv, at = argv[at+1:], 0 // its value may be a secret, so it is no part of the launcher
		}
		if at >= len(argv) {
			break
		}
		name := commandName(argv[at])
		if slug = slugOfWord(argv[at], name, custom); slug != "" {
			return slug, argv[:at+1], argv[at+1:]
		}
		if name == "agent" {
			// Cursor's launcher keeps that name, and runs a script that only its place identifies.
			if script := slices.IndexFunc(argv[at+1:], isCursorScript); script >= 0 {
				return "cursor", argv[:at+1], argv[at+2+script:]
			}
		}
		skipped, inline, ok := wrapped(name, argv[at+1:])
		if !ok {
			break
		}
		if at += 1 + skipped; inline {
			argv, at = strings.Fields(argv[at]), 0
		}
	}
	return "", nil, nil
}

func slugOfWord(word, name string, custom map[string]string) string {
	if slug := slugOfName(name); slug != "" {
		return slug
	}
	for _, key := range []string{name, path.Base(word)} {
		if kind, ok := Lookup(custom[key]); ok {
			return kind.Slug
		}
	}
	if isCursorScript(word) {
		return "cursor"
	}
	// An installed package's entry point is often just cli.js or index.js.
	const modules = "node_modules/"
	if i := strings.LastIndex(word, modules); i >= 0 {
		pkg, rest, _ := strings.Cut(word[i+len(modules):], "/")
		if strings.HasPrefix(pkg, "@") {
			pkg, _, _ = strings.Cut(rest, "/")
		}
		return slugOfName(pkg)
	}
	return ""
}

func isCursorScript(word string) bool {
	return strings.Contains(word, "/cursor-agent/versions/") && strings.HasSuffix(word, ".js")
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "/-.@")
}

// commandName reduces a path or a package specifier such as npm:@scope/name@1.2 to a bare name.
func commandName(word string) string {
	name, _, _ := strings.Cut(path.Base(strings.TrimPrefix(word, "npm:")), "@")
	switch ext := path.Ext(name); ext {
	case ".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".sh", ".exe", ".cmd", ".bat", ".ps1":
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// wrapper describes a program that runs another.
type wrapper struct {
	names  []string
	verbs  []string // subcommands that come before what is run
	valued []string // flags whose value is a word of its own
	code   []string // flags that bring program text, after which no word names a script
	shell  bool     // -c makes the first word a command line
}

var wrappers = []wrapper{
	{names: []string{"sh", "bash", "zsh", "dash", "ksh", "fish"}, valued: []string{"-o", "--rcfile", "--init-file"}, shell: true},
	{names: []string{"exec"}, valued: []string{"-a"}},
	{names: []string{"env"}, valued: []string{"-u", "-C"}},
	{names: []string{"node", "nodejs", "ruby"}, valued: []string{"-r", "--require", "--import", "--loader", "-I"}, code: []string{"-e", "--eval", "-p"}},
	{names: []string{"python", "Python"}, valued: []string{"-X", "-W"}, code: []string{"-c"}},
	{names: []string{"bun", "deno"}, verbs: []string{"run", "x"}, code: []string{"-e", "--eval"}},
	{names: []string{"npx", "bunx", "pnpx"}, valued: []string{"-p", "--package"}},
	{names: []string{"npm", "pnpm", "yarn"}, verbs: []string{"exec", "dlx", "x"}, valued: []string{"--package"}},
	{names: []string{"uv", "uvx", "pipx"}, verbs: []string{"tool", "run"}, valued: []string{"--from", "--with", "--python", "-p", "--spec"}},
}

// wrapped finds which of a wrapper's arguments it runs, and whether that is a command line.
func wrapped(name string, arguments []string) (index int, inline, ok bool) {
	name = strings.TrimRight(name, "0123456789.") // python3.12
	found := slices.IndexFunc(wrappers, func(w wrapper) bool { return slices.Contains(w.names, name) })
	if found < 0 {
		return 0, false, false
	}
	w := &wrappers[found]
	for ; index < len(arguments); index++ {
		switch word := arguments[index]; {
		case slices.Contains(w.code, word):
			return 0, false, false
		case slices.Contains(w.valued, word):
			index++
		case strings.HasPrefix(word, "-"):
			inline = inline || w.shell && !strings.HasPrefix(word, "--") && strings.Contains(word, "c")
		case !slices.Contains(w.verbs, word):
			return index, inline, true
		}
	}
	return 0, false, false
}
