package model_test

import (
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/internal/agent"
	"tty7/messages"
)

func asking(id, text string) mirror.Update {
	update := agents("", 2, agent.Waiting, "")
	update.Agents.Agents[0].State.Question = &messages.Question{ID: id, Text: text, Options: []messages.Option{{N: 1, Label: "Yes"}}}
	return update
}

func (b *bench) calls() (count int) {
	for _, effect := range b.taken() {
		if _, is := effect.(model.Call); is {
			count++
		}
	}
	return count
}

func TestAKeyAnswersOnlyAQuestionThatHasBeenOnShow(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1), tab("b", 2))
	b.Update(asking("q1", "# harmless\nrm -rf \x1b[2J/"))
	b.types(prefix + "i")
	b.shows(`^ +# harmless *\n +rm -rf ␛\[2J/`)
	for _, step := range []struct {
		what    string
		before  func()
		answers int
	}{
		{"at once", func() {}, 0},
		{"after a glance", func() { b.Now = b.Now.Add(time.Second) }, 1},
		{"while it is pending", func() { b.shows("answering…") }, 0},
		{"at the next question", func() { b.Update(asking("q2", "again?")) }, 0},
		{"after a glance at that", func() { b.Now = b.Now.Add(time.Second) }, 1},
	} {
		step.before()
		b.settle()
		if b.types("yy"); b.calls() != step.answers {
			t.Errorf("%s: not %d answers", step.what, step.answers)
		}
	}
	expect[model.Type](b)
}

func TestALongQuestionCanBeReadToItsEnd(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1), tab("b", 2))
	text := ""
	for range 30 {
		text += "line\n"
	}
	b.Update(asking("q", text+"the end"))
	b.types(prefix + "i")
	b.shows("space for more", "!the end")
	b.types("  ")
	b.shows("the end", "1 Yes", "!space for more")
}

func TestTheScreensTakeAnyKeysAtAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	keys := []string{"\r", "\t", "\n", "\x03", "\x1b[A", "\x1b[6~", "\x1b[<0;3;4M", "\x1b[<65;9;3M", "日", prefix + "i", prefix + "D", prefix + "N", prefix + "f", prefix + "x"}
	for _, key := range "jkgGdmMNxyt1qcnz []{}" {
		keys = append(keys, string(key))
	}
	for range 12 {
		b := open(t, model.Options{}, tab("a", 1), tab("b", 2))
		for range 100 {
			switch random.IntN(25) {
			case 0, 1:
				b.Resize(image.Pt(1+random.IntN(130), 1+random.IntN(14)))
			case 2, 3:
				b.Update(asking("q", "日本語の質問\n\tand more"))
			case 4:
				b.Update(mirror.Update{Agents: &messages.Agents{}})
			case 5:
				b.ShowPopup(mirror.Address{Pane: 9}, "popup", false)
			default:
				b.types(keys[random.IntN(len(keys))])
			}
			b.Now = b.Now.Add(10 * time.Second)
			covered := b.OnScreen()
			b.screen()
			b.taken()
			if b.types("\x1b[200~p\x1b[201~"); covered {
				expect[model.Type](b)
			}
		}
	}
}
