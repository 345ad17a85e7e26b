package host

import "os"

// In GitHub Actions, and wherever it is told to, Gemini CLI hides from its hooks and its commands every
// variable but a few and those with this prefix. So a pane has the ones that find it under both names.
const geminiPrefix = "GEMINI_CLI_"

var paneVariables = []string{DirVariable, "TTY7", "TTY7_PANE", "TTY7_WS"}

// CopyForGemini gives the pane's variables their second names.
func (e *Env) CopyForGemini() {
	for _, name := range paneVariables {
		e.Set(geminiPrefix+name, e.Get(name))
	}
}

// RestoreFromGemini brings the pane's variables back, if Gemini has hidden them from this process.
func RestoreFromGemini() {
	if os.Getenv("TTY7") != "" || os.Getenv(DirVariable) != "" {
		return
	}
	for _, name := range paneVariables {
		if value := os.Getenv(geminiPrefix + name); value != "" {
			_ = os.Setenv(name, value) // The name is valid.
		}
	}
}
