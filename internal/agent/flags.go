package agent

// The launch flags of the agents that can be resumed, from each one's --help.
var (
	claudeFlags = Flags{
		Grants: "--dangerously-skip-permissions --allow-dangerously-skip-permissions --allowedTools... --allowed-tools... --add-dir... --chrome " +
			"--permission-mode=bypassPermissions --permission-mode=acceptEdits --permission-mode=auto",
		Kept: "--model= --fallback-model= --effort= --agent= --permission-mode= --disallowedTools... --disallowed-tools... --tools... --restricted " +
			"--safe-mode --bare --settings= --setting-sources= --mcp-config... --strict-mcp-config --disable-slash-commands --no-chrome --plugin-dir= --teammate-mode=",
		Unneeded: "--resume -r --continue -c --session-id --fork-session --from-pr --name -n --debug -d --debug-file --verbose --ide",
	}
	codexFlags = Flags{
		Grants: "--dangerously-bypass-approvals-and-sandbox --yolo --dangerously-bypass-hook-trust --approve-for-me --search --add-dir= " +
			"--sandbox=danger -s=danger --sandbox=workspace -s=workspace --ask-for-approval=never -a=never",
		Kept: "--model= -m= --profile= -p= --sandbox= -s= --ask-for-approval= -a= --disable= --oss --local-provider= --no-daemon --no-alt-screen " +
			"--cd= -C= -c=model= --config=model= -c=model_reasoning_effort= --config=model_reasoning_effort= " +
			`-c=sandbox_mode=read-only -c=sandbox_mode="read-only" -c=approval_policy=untrusted -c=approval_policy="untrusted"`,
		Unneeded: "--last --all --image -i",
	}
	geminiFlags = Flags{
		Grants:   "--yolo -y --approval-mode=yolo --approval-mode=auto --allowed-tools... --include-directories... --skip-trust",
		Kept:     "--model= -m= --approval-mode= --sandbox -s --policy... --admin-policy... --allowed-mcp-server-names... --extensions... -e... --screen-reader",
		Unneeded: "--prompt-interactive -i --resume -r --session-id --debug -d",
	}
	copilotFlags = Flags{
		Grants: "--yolo --allow-all --allow-all-tools --allow-all-paths --allow-all-urls --allow-tool... --allow-url... --add-dir= --autopilot --mode=autopilot",
		Kept: "--model= --reasoning-effort= --agent= --deny-tool... --deny-url... --available-tools... --excluded-tools... --secret-env-vars... " +
			"--disallow-temp-dir --disable-mcp-server= --disable-builtin-mcps --plan --mode= --max-ai-credits= --no-remote --no-auto-update",
		Unneeded: "--interactive -i --resume -r --continue --session-id --name -n --banner --log-level --no-color",
	}
	openCodeFlags = Flags{
		Grants:   "--auto",
		Kept:     "--model= -m= --agent= --standalone --pure --mini",
		Unneeded: "--prompt --session -s --continue -c --fork --print-logs --log-level",
	}
	qwenFlags = Flags{
		Grants: "--yolo -y --approval-mode=yolo --approval-mode=auto --allowed-tools... --include-directories... --add-dir...",
		Kept: "--model= -m= --approval-mode= --sandbox -s --sandbox-image= --core-tools... --exclude-tools... --allowed-mcp-server-names... " +
			"--extensions... -e... --disabled-slash-commands... --safe-mode --bare --max-session-turns= --max-tool-calls= --max-wall-time= --auth-type=",
		Unneeded: "--prompt-interactive -i --resume -r --continue -c --session-id --fork-session --debug -d",
	}
	kimiFlags = Flags{
		Grants:   "--yolo -y --auto --add-dir=",
		Kept:     "--model= -m= --plan --skills-dir=",
		Unneeded: "--session -S --continue -c",
	}
	piFlags = Flags{
		Grants: "--approve -a",
		Kept: "--model= --provider= --thinking= --tools= -t= --exclude-tools= -xt= --no-tools -nt --no-builtin-tools -nbt --extension= -e= " +
			"--no-extensions -ne --no-mcp --no-skills -ns --no-approve -na --offline --session-dir= --agent-dir=",
		Unneeded: "--session --session-id --continue -c --resume -r --fork --name -n --verbose",
	}
	cursorFlags = Flags{Grants: "--force", Kept: "--model=", Unneeded: "--resume"}
	droidFlags  = Flags{Grants: "--auto=", Unneeded: "--resume"}
	gooseFlags  = Flags{Unneeded: "--resume --session-id"}
)
