// Command agents gives one task to Claude Code, Codex and Gemini CLI, each in a worktree of the
// current repository, and reports each as it finishes or needs an answer.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"time"

	"tty7/client"
	"tty7/messages"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: agents TASK")
	}
	ctx, c := context.Background(), new(client.Client)

	working := map[client.Address]messages.WorktreeMade{}
	for _, agent := range []string{"claude", "codex", "gemini"} {
		made, err := c.NewWorktree(ctx, client.WorktreeOptions{Name: "try-" + agent, Agent: agent, Task: os.Args[1]})
		if err != nil {
			log.Fatal(err)
		}
		working[client.Pane(made.Pane)] = made
	}

	for len(working) > 0 {
		turn, err := c.WaitAny(ctx, slices.Collect(maps.Keys(working)), client.WaitOptions{Timeout: new(time.Hour)})
		if err != nil {
			log.Fatal(err)
		}
		if turn.TimedOut {
			log.Fatal(turn.Problem)
		}
		pane := client.Pane(turn.Pane)
		fmt.Printf("%s is %s in pane %s\n", working[pane].Branch, turn.Status, pane)
		delete(working, pane)
	}
}
