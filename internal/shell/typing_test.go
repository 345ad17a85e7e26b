package shell

import "testing"

func TestLineIsQuotedOnlyWhereAPromptWouldMisreadIt(t *testing.T) {
	bash, zsh, fish := Editor{Dialect: Bash, Version: 2}, Editor{Dialect: Zsh, Version: 2}, Editor{Dialect: Fish, Version: 2}
	for _, row := range []struct {
		editor     Editor
		text, want string
	}{
		{bash, `[ ! -f a ] && [ a != b ]`, ""},
		{bash, `sudo !!`, ""},
		{bash, `echo "a !b"`, `eval $'echo "a \x21b"'`},
		{bash, "echo 'a\\'\n\t!!", `eval $'echo \x27a\\\x27\n\t\x21\x21'`},
		{zsh, "echo \xff é", `eval $'echo \xff é'`},
		{zsh, "curl http://h; x", ""},
		{Editor{Dialect: Zsh}, "curl http://h; x", `eval $'curl http://h; x'`},
		{fish, "echo a!b\necho c", ""},
		{fish, "echo\t'a'", `eval 'echo'\t''\x27'a'\x27''`},
		{Editor{}, "echo a!b", ""},
	} {
		if row.want == "" {
			row.want = row.text
		}
		if got := row.editor.Line(row.text); got != row.want {
			t.Errorf("%s: %q became %s, want %s", row.editor.Dialect, row.text, got, row.want)
		}
	}
}
