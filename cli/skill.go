package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tty7/internal/skill"
)

func init() { register("skill", newSkill) }

func newSkill(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "skill [commands|delegation]",
		Short: "Print or install the guide that teaches a coding agent to use tty7",
		Long:  "Print SKILL.md, or one of the two references that go with it.",
		Example: `  tty7 skill install
  tty7 skill delegation`,
		Args:      cobra.MatchAll(takes(0, 1), cobra.OnlyValidArgs),
		ValidArgs: []string{"commands", "delegation"},
		RunE: func(_ *cobra.Command, args []string) error {
			name := skill.Guide
			if len(args) > 0 {
				name = "references/" + args[0] + ".md"
			}
			text, err := skill.Read(name)
			if err != nil {
				return err
			}
			return a.print(struct {
				File string `json:"file"`
				Text string `json:"text"`
			}{name, text}, text)
		},
	}
	cmd.AddCommand(newSkillInstall(a))
	return cmd
}

func newSkillInstall(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Copy the guide to where agents look for skills",
		Long: `Write the skill to ~/.claude/skills/tty7, for Claude Code, and to ~/.agents/skills/tty7,
for Codex, Gemini CLI and others. An earlier copy is replaced.`,
		Example: "  tty7 skill install --dir .claude/skills",
		Args:    takes(0, 0),
	}
	dirs := cmd.Flags().StringArray("dir", nil, "write to `DIR`/tty7 instead (may be repeated)")
	cmd.RunE = func(*cobra.Command, []string) error {
		if a.machine != "" {
			return errors.New("the skill is installed on this machine only; run `tty7 -m NAME run -- tty7 skill install`")
		}
		if *dirs == nil {
			home, err := os.UserHomeDir()
			if err != nil {
				return fmt.Errorf("%w; pass --dir", err)
			}
			*dirs = skill.Directories(home, os.Getenv("CLAUDE_CONFIG_DIR"))
		}
		var report struct {
			Installed []string `json:"installed"`
		}
		for _, dir := range *dirs {
			path, err := skill.Install(dir)
			if err != nil {
				return fmt.Errorf("cannot install the skill: %w", err)
			}
			report.Installed = append(report.Installed, path)
		}
		return a.print(report, strings.Join(report.Installed, "\n"))
	}
	return cmd
}
