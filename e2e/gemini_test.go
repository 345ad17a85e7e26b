package e2e

import "testing"

// In GitHub Actions, Gemini CLI passes on only a few common variables and those that start with GEMINI_CLI_.
func TestHooksAndCommandsFindTheirPaneWhenGeminiHidesItsVariables(t *testing.T) {
	c := bashConsole(t)
	c.write("gemini", `#!/bin/bash
for name in $(compgen -e); do [[ $name == PATH || $name == HOME || $name == GEMINI_CLI_* ]] || unset "$name"; done
echo '{}' | tty7 agent-hook gemini prompt-submit
echo '{}' | tty7 agent-hook gemini stop
GEMINI_CLI=1 tty7 pane rename found && echo renamed
read -r _
`)
	c.enter("./gemini")
	c.wait(0, "--text=renamed")
	c.has(c.json(0, "wait", "%found", "--until=done", longEnough), "status", "done")
}
