package agent

import "testing"

func TestEachAgentGetsFilesItsOwnWay(t *testing.T) {
	for slug, want := range map[string]string{
		"claude": `see @/d/a.PNG @"/my d/b.jpg" @/d/c.txt `,
		"codex":  "see \x1e/d/a.PNG\x1e \x1e'/my d/b.jpg'\x1e /d/c.txt ",
		"gemini": `see /d/a.PNG "/my d/b.jpg" /d/c.txt `,
		"aider":  `see /d/a.PNG "/my d/b.jpg" /d/c.txt `,
	} {
		got := "see"
		for _, file := range []string{"/d/a.PNG", "/my d/b.jpg", "/d/c.txt"} {
			got = WithFile(slug, got, file)
		}
		if got != want {
			t.Errorf("%s gets %q, not %q", slug, got, want)
		}
	}
}
