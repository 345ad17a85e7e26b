// Package agent knows coding agents: which processes are agents, what they
// report, and how those reports move a pane's status.
//
// It is pure: no I/O, no goroutines and no clock of its own. Everything that it
// parses may come from any program in a pane, so every stored field is bounded.
package agent

import "strings"

// Kind is one row of the catalogue. Supporting a new agent means adding a row.
type Kind struct {
	Slug    string
	Variant string   // the name in JSON output
	Names   []string // command and package names; the first starts it, and a final * matches any ending

	TaskFlag string   // how an interactive session is given its first message; empty if it cannot be
	Resume   []string // the arguments that reopen a conversation, whose id follows them
	Flags    Flags

	Box   string // what its input box starts with, if the caret is known to stay in that box
	Drawn string // what shows that its input box is there, if it calls itself idle long before

	SilentAtStart    bool // its session opens with its first message, so it reports nothing before that
	EscapeIsHarmless bool // Esc never interrupts its turn
	SharedDaemon     bool // one process runs the hooks of all its sessions, so ancestry names no pane

	Keys  Keys
	Hooks Hooks
}

// positional is the TaskFlag of an agent that takes its first message as a plain argument.
const positional = "--"

// HookFormat is the layout of the file through which an agent runs hooks.
type HookFormat int

// The formats. The first four are files that the user also edits; the rest are ours alone.
const (
	NoHooks        HookFormat = iota
	NestedJSON                // {"hooks":{EVENT:[{"hooks":[{"type","command"}]}]}}
	DroidJSON                 // NestedJSON, in one of two files and perhaps without the outer key
	CursorJSON                // {"version":1,"hooks":{EVENT:[{"command"}]}}
	KimiTOML                  // [[hooks]] tables
	CopilotFile               // a JSON file in a directory of hook files
	GoosePlugin               // a plugin directory
	OpenCodePlugin            // a JavaScript module
	PiExtension               // a TypeScript module
)

// Hooks says where an agent's hooks are installed and which events are wanted.
type Hooks struct {
	Format HookFormat
	// The file is $HOME/Home/File, or $Override/File where that variable is set.
	Home, Override, File string
	Named                bool   // entries take a "name", which is shown in place of the command
	Advice               string // what the user must still do after installing
	Events               []Binding
}

// Binding ties one of an agent's own events to the Event that its hook reports.
type Binding struct {
	Name  string
	Event Event
}

var catalogue = []Kind{
	{Slug: "claude", Variant: "Claude", Names: []string{"claude", "claude-code"}, Box: "❯",
		TaskFlag: positional, Resume: []string{"--resume"},
		Flags: claudeFlags,
		Keys:  Keys{Yes: "1", No: "escape"},
		Hooks: Hooks{Format: NestedJSON, Home: ".claude", Override: "CLAUDE_CONFIG_DIR", File: "settings.json", Events: []Binding{
			{"SessionStart", SessionStart}, {"UserPromptSubmit", PromptSubmit}, {"PreToolUse", ToolStart},
			{"PermissionRequest", PermissionRequest}, {"Notification", Notification},
			{"PostToolUse", ToolComplete}, {"PostToolUseFailure", ToolComplete},
			{"Stop", Stop}, {"StopFailure", StopFailure}, {"SessionEnd", SessionEnd}}}},
	{Slug: "codex", Variant: "Codex", Names: []string{"codex", "codex-cli"}, Box: "›", SharedDaemon: true,
		TaskFlag: positional, Resume: []string{"resume"},
		Flags: codexFlags,
		Keys:  Keys{Yes: "y", No: "escape", NeedsEnter: "Hooks need review"},
		Hooks: Hooks{Format: NestedJSON, Home: ".codex", Override: "CODEX_HOME", File: "hooks.json",
			Advice: "Codex asks you to review new hooks when it next starts", Events: []Binding{
				{"SessionStart", SessionStart}, {"UserPromptSubmit", PromptSubmit}, {"PreToolUse", ToolStart},
				{"PermissionRequest", PermissionRequest}, {"PostToolUse", ToolComplete},
				{"Stop", Stop}, {"Interrupt", Interrupt}, {"SessionEnd", SessionEnd}}}},
	{Slug: "gemini", Variant: "Gemini", Names: []string{"gemini", "gemini-cli"}, Box: " >",
		TaskFlag: "--prompt-interactive", Resume: []string{"--resume"},
		Flags: geminiFlags,
		Keys:  Keys{Yes: "1", No: "escape"},
		Hooks: Hooks{Format: NestedJSON, Override: "GEMINI_CLI_HOME", File: ".gemini/settings.json", Named: true,
			Advice: "Gemini runs hooks only in folders that you trust", Events: []Binding{
				{"SessionStart", SessionStart}, {"BeforeAgent", PromptSubmit}, {"Notification", Notification},
				{"AfterTool", ToolComplete}, {"AfterAgent", Stop}, {"SessionEnd", SessionEnd}}}},
	// Copilot's permissionRequest also fires for calls that need no approval, and a failing preToolUse denies the tool.
	{Slug: "copilot", Variant: "Copilot", Names: []string{"copilot"}, SilentAtStart: true, Drawn: "╹▀",
		TaskFlag: "--interactive", Resume: []string{"--resume"},
		Flags: copilotFlags,
		Keys:  Keys{Yes: "1", No: "escape"},
		Hooks: Hooks{Format: CopilotFile, Home: ".copilot", Override: "COPILOT_HOME", File: "hooks/tty7.json", Events: []Binding{
			{"sessionStart", SessionStart}, {"userPromptSubmitted", PromptSubmit}, {"notification", Notification},
			{"postToolUse", ToolComplete}, {"postToolUseFailure", ToolComplete},
			{"agentStop", Stop}, {"errorOccurred", Trouble}, {"sessionEnd", SessionEnd}}}},
	{Slug: "opencode", Variant: "OpenCode", Names: []string{"opencode", "opencode-ai"}, Drawn: "╹▀",
		TaskFlag: "--prompt", Resume: []string{"--session"}, Flags: openCodeFlags,
		Keys: Keys{No: "escape", Buttons: []string{"Allow once", "Allow always", "Reject"}},
		Hooks: Hooks{Format: OpenCodePlugin, Home: ".config", Override: "XDG_CONFIG_HOME", File: "opencode/plugins/tty7.js",
			Advice: "OpenCode 2 reports only when started with --standalone"}},
	{Slug: "qwen", Variant: "Qwen", Names: []string{"qwen", "qwen-code"}, Box: ">",
		TaskFlag: "--prompt-interactive", Resume: []string{"--resume"}, Flags: qwenFlags,
		Keys: Keys{Yes: "1", No: "escape"},
		Hooks: Hooks{Format: NestedJSON, Home: ".qwen", Override: "QWEN_HOME", File: "settings.json", Named: true, Events: []Binding{
			{"SessionStart", SessionStart}, {"UserPromptSubmit", PromptSubmit}, {"PermissionRequest", PermissionRequest},
			{"PostToolUse", ToolComplete}, {"PostToolUseFailure", ToolComplete},
			{"Stop", Stop}, {"StopFailure", StopFailure}, {"SessionEnd", SessionEnd}}}},
	// Cursor's permission hooks block when they print nothing, so it never reports waiting.
	{Slug: "cursor", Variant: "Cursor", Names: []string{"cursor-agent"},
		TaskFlag: positional, Resume: []string{"--resume"}, Flags: cursorFlags,
		Hooks: Hooks{Format: CursorJSON, Home: ".cursor", File: "hooks.json", Events: []Binding{
			{"sessionStart", SessionStart}, {"beforeSubmitPrompt", PromptSubmit}, {"postToolUse", ToolComplete},
			{"stop", Stop}, {"sessionEnd", SessionEnd}}}},
	{Slug: "droid", Variant: "Droid", Names: []string{"droid"}, TaskFlag: positional, Resume: []string{"--resume"}, Flags: droidFlags,
		Hooks: Hooks{Format: DroidJSON, Override: "FACTORY_HOME_OVERRIDE", File: ".factory/hooks.json", Events: []Binding{
			{"SessionStart", SessionStart}, {"UserPromptSubmit", PromptSubmit}, {"Notification", Notification},
			{"PostToolUse", ToolComplete}, {"Stop", Stop}, {"SessionEnd", SessionEnd}}}},
	{Slug: "goose", Variant: "Goose", Names: []string{"goose"}, Resume: []string{"session", "--resume", "--session-id"}, Flags: gooseFlags,
		Hooks: Hooks{Format: GoosePlugin, Home: ".agents", File: "plugins/tty7/hooks/hooks.json", Events: []Binding{
			{"SessionStart", SessionStart}, {"UserPromptSubmit", PromptSubmit}, {"PostToolUse", ToolComplete},
			{"Stop", Stop}, {"SessionEnd", SessionEnd}}}},
	{Slug: "kimi", Variant: "Kimi", Names: []string{"kimi", "kimi-code"}, SilentAtStart: true,
		Resume: []string{"--session"}, Flags: kimiFlags,
		Keys: Keys{Yes: "1", No: "escape"},
		Hooks: Hooks{Format: KimiTOML, Home: ".kimi-code", Override: "KIMI_CODE_HOME", File: "config.toml", Events: []Binding{
			{"SessionStart", SessionStart}, {"UserPromptSubmit", PromptSubmit}, {"PermissionRequest", PermissionRequest},
			{"PermissionResult", ToolComplete}, {"PostToolUse", ToolComplete}, {"SubagentStart", SubagentStart}, {"SubagentStop", SubagentStop},
			{"Stop", Stop}, {"Interrupt", Interrupt}, {"StopFailure", StopFailure}, {"SessionEnd", SessionEnd}}}},
	{Slug: "pi", Variant: "Pi", Names: []string{"pi", "pi-coding-agent"},
		TaskFlag: positional, Resume: []string{"--session"}, Flags: piFlags,
		Keys:  Keys{No: "escape", TitleOnly: true},
		Hooks: Hooks{Format: PiExtension, Home: ".pi/agent", Override: "PI_CODING_AGENT_DIR", File: "extensions/tty7.ts"}},

	{Slug: "omp", Variant: "OhMyPi", Names: []string{"omp"}, TaskFlag: positional},
	{Slug: "aider", Variant: "Aider", Names: []string{"aider", "aider-chat"}},
	{Slug: "amp", Variant: "Amp", Names: []string{"amp"}},
	{Slug: "auggie", Variant: "Auggie", Names: []string{"auggie"}, TaskFlag: positional},
	{Slug: "hermes", Variant: "Hermes", Names: []string{"hermes"}},
	{Slug: "vibe", Variant: "Vibe", Names: []string{"vibe", "vibe-acp"}, TaskFlag: positional},
	{Slug: "antigravity", Variant: "Antigravity", Names: []string{"agy", "antigravity"}},
	{Slug: "grok", Variant: "Grok", Names: []string{"grok"}, TaskFlag: positional, EscapeIsHarmless: true},
	{Slug: "traecli", Variant: "TraeCode", Names: []string{"traecli", "traex"}},
	{Slug: "qodercli", Variant: "QoderCLI", Names: []string{"qodercli", "qoder"}},
	{Slug: "qoderclicn", Variant: "QoderCLICn", Names: []string{"qoderclicn", "qodercn", "qoder-cn"}},
	{Slug: "crush", Variant: "Crush", Names: []string{"crush"}},
	{Slug: "codebuddy", Variant: "CodeBuddy", Names: []string{"codebuddy", "codebuddy-code", "cbc"}, TaskFlag: positional},
	{Slug: "empryo", Variant: "Empryo", Names: []string{"empryo"}},
	{Slug: "prime-agent", Variant: "PrimeAgent", Names: []string{"prime-agent"}},
	{Slug: "muse", Variant: "Muse", Names: []string{"muse", "muse-bin-*"}},
	{Slug: "jcode", Variant: "Jcode", Names: []string{"jcode"}},
}

// Catalogue returns every known agent. The caller must not change it.
func Catalogue() []Kind { return catalogue }

// Lookup finds an agent by its slug, in any letter case.
func Lookup(slug string) (Kind, bool) {
	for i := range catalogue {
		if strings.EqualFold(catalogue[i].Slug, slug) {
			return catalogue[i], true
		}
	}
	return Kind{}, false
}

// Variant is the name under which JSON output shows an agent, or empty for an unknown slug.
func Variant(slug string) string {
	kind, _ := Lookup(slug)
	return kind.Variant
}

// slugOfName finds the agent that a command or package name belongs to.
func slugOfName(name string) string {
	for i := range catalogue {
		for _, known := range catalogue[i].Names {
			if prefix, open := strings.CutSuffix(known, "*"); name == known || open && strings.HasPrefix(name, prefix) {
				return catalogue[i].Slug
			}
		}
	}
	return ""
}
