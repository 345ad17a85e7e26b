package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tty7/client"
)

// runOffline runs a command line with no server to reach.
func runOffline(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	t.Setenv("TTY7_CONFIG_DIR", t.TempDir())
	t.Setenv(client.PaneVariable, "")
	t.Setenv(client.WorkspaceVariable, "")
	var out, complaints strings.Builder
	a := &app{ctx: t.Context(), stdin: strings.NewReader(""), stdout: &out, stderr: &complaints, local: new(client.Client)}
	return a.run(args), out.String(), complaints.String()
}

func TestMistakesAreOneLineWithTheirCode(t *testing.T) {
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"captur", 2, "capture"},
		{"help captur", 2, "did you mean capture?"},
		{"help ws remove", 2, `unknown verb "remove"`},
		{"ls --nope", 2, "unknown flag: --nope; see `tty7 ls --help`"},
		{"ls extra", 2, `unexpected argument "extra"`},
		{"ws", 2, "ws needs one of"},
		{"ws remove x", 2, `unknown verb "remove"`},
		{"ws rename x", 2, "missing from `tty7 ws rename WS NAME`"},
		{"run ls", 2, "goes after --"},
		{"run --", 2, "no command"},
		{"run --timeout soon -- ls", 2, "such as 500ms"},
		{"run --env NAME -- ls", 2, "NAME=VALUE"},
		{"exec %1 ls", 2, "goes after --"},
		{"new --cols 1", 2, "from 2 to 1000"},
		{"new --rows 1001", 2, "from 1 to 1000"},
		{"new --shell sh -- ls", 2, "not both"},
		{"split %1", 2, "one axis"},
		{"split %1 --v --horizontal", 2, "one axis"},
		{"split %1 --v --ratio NaN", 2, "--ratio"},
		{"tab move @1 first", 2, "not an index"},
		{"pane resize %1", 2, "cols rows"},
		{"pane close %1 --orphans", 2, "not both"},
		{"send %1", 1, "nothing to send"},
		{"send", 2, "nothing to send"},
		{"send %1 x --key hyper", 2, `unknown key "hyper"`},
		{"send %1 x --stdin", 2, "not both"},
		{"send %1 --from-file /no/such", 1, "/no/such"},
		{"capture %1 --tail 0", 2, "from 1 to"},
		{"capture %1 --screen --since 0", 2, "only one of"},
		{"capture %1 --since x", 2, "not a cursor"},
		{"capture %1 --command 0", 2, "not a command"},
		{"wait %1 --until free,busy", 2, "the states are idle"},
		{"wait %1 --text=", 2, "empty --text"},
		{"wait %1 --port 65536", 2, "to 65535"},
		{"wait %1 --timeout -1", 2, "such as 500ms"},
		{"completion tcsh", 2, "tcsh"},
		{"shell-init dash", 2, "dash"},
		{"capture", 1, "not inside a tty7 shell"},
		{"tab ls", 1, "not inside a tty7 shell"},
		{"run --keep -- ls", 1, "not inside a tty7 shell"},
		{"capture %3x", 1, "not a pane address"},
		{"tab close @0", 1, "not a tab address"},
		{"--json ls", 1, "tty7 server start"},
		{"-q run -- true", 1, "tty7 server start"},
		{"wait %1 --json", 1, "tty7 server start"},
		{"events", 1, "tty7 server start"},
	} {
		code, stdout, stderr := runOffline(t, strings.Fields(c.line)...)
		oneLine := strings.HasPrefix(stderr, "tty7: ") && strings.Count(stderr, "\n") == 1
		asJSON := strings.HasPrefix(stdout, `{"error":{"code":`) && strings.Contains(stdout, c.want)
		if code != c.code || strings.Contains(c.line, "--json") != asJSON || !asJSON && stdout != "" || !oneLine || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: exit %d, stdout %q, stderr %q; want %d and %q", c.line, code, stdout, stderr, c.code, c.want)
		}
	}
}

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, member := range cmd.Commands() {
		eachCommand(member, visit)
	}
}

func TestEveryVerbHasHelpWithAnExample(t *testing.T) {
	eachCommand(Command(), func(cmd *cobra.Command) {
		code, help, _ := runOffline(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if !cmd.Hidden && (code != 0 || cmd.Short == "" || !strings.Contains(help, "Examples:")) {
			t.Errorf("%s --help: exit %d\n%s", cmd.CommandPath(), code, help)
		}
	})
}

func TestOnlyTheNamedVerbIsBuilt(t *testing.T) {
	for _, v := range verbs {
		if name := v.build(new(app)).Name(); name != v.name {
			t.Errorf("%s is registered as %s", name, v.name)
		}
	}
	for line, want := range map[string]string{
		"ls": "ls", "--json -q send ls": "send", "-m ls status": "status", "--machine=x wait": "wait",
		"": "", "help ls": "", "--help": "", "-m": "", "__complete ls": "",
	} {
		chosen := verbsFor(strings.Fields(line))
		if want == "" && len(chosen) != len(verbs) || want != "" && (len(chosen) != 1 || chosen[0].name != want) {
			t.Errorf("%q builds %d verbs, the first %s", line, len(chosen), chosen[0].name)
		}
	}
}

func TestLoneArgumentOfSend(t *testing.T) {
	enter, key, piped := sending{}, sending{}, sending{source: fromStdin}
	enter.Enter, key.Keys = true, []string{"C-c"}
	const refused = "refused"
	for _, c := range []struct {
		flags           sending
		argument        string
		inside, outside string
	}{
		{sending{}, "hello", "text", "text"},
		{sending{}, "%s/a/b/", "text", "text"},
		{sending{}, "%", "text", "text"},
		{sending{}, "", "text", "text"},
		{enter, "0", "text", "text"},
		{sending{}, "%42", refused, refused},
		{sending{}, "42", refused, refused},
		{enter, "%42", "pane", "pane"},
		{enter, "42", refused, "pane"},
		{key, "42", "pane", "pane"},
		{piped, "42", "pane", "pane"},
		{piped, "hello", refused, refused},
		{enter, "%web", "pane", "pane"},
		{key, "box:%web", "pane", "pane"},
		{sending{}, "%web", refused, refused},
		{enter, "echo a:%s", "text", "text"},
		{sending{literal: true}, "%web", "text", "text"},
		{sending{literal: true}, "%42", "text", "text"},
		{key, "%3x", refused, refused},
		{key, "%0", refused, refused},
		{enter, "%99999999999999999999", refused, refused},
	} {
		for inside, want := range map[bool]string{true: c.inside, false: c.outside} {
			s, got := c.flags, refused
			address, err := s.takeText([]string{c.argument}, inside)
			if err == nil && slices.Equal(address, []string{c.argument}) && s.Text == "" {
				got = "pane"
			} else if err == nil && len(address) == 0 && s.Text == c.argument {
				got = "text"
			}
			if got != want {
				t.Errorf("%q with %+v, inside %v: %s, want %s", c.argument, c.flags, inside, got, want)
			}
		}
	}
}
