package agent

import "strings"

// startupPhrases mark the questions that agents ask before they report anything.
var startupPhrases = []string{
	"do you trust", "trust this folder", "trust the files", "trust the contents", "hooks need review",
	"select login method", "sign in with", "log in with", "login with google", "how would you like to authenticate",
	"do you want to use this api key", "choose the text style", "press enter to continue", "press enter to login",
}

// StartupDialog returns the line of a trust or login dialog on the screen, or nothing.
func StartupDialog(screen []string) string {
	for _, line := range screen {
		lower := strings.ToLower(line)
		for _, phrase := range startupPhrases {
			if strings.Contains(lower, phrase) {
				return clip(strings.Trim(line, " │┃|>❯›●"))
			}
		}
	}
	return ""
}
