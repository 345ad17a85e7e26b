package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tty7/client"
	"tty7/internal/split"
)

// axisFlags are --v and --h, with --ratio.
type axisFlags struct {
	below, right bool
	ratio        float64
}

func (f *axisFlags) addTo(cmd *cobra.Command, placed, other string) {
	cmd.Flags().BoolVar(&f.below, "v", false, "put "+placed+" below")
	cmd.Flags().BoolVar(&f.below, "vertical", false, "the same as --v")
	cmd.Flags().BoolVar(&f.right, "h", false, "put "+placed+" to the right")
	cmd.Flags().BoolVar(&f.right, "horizontal", false, "the same as --h")
	cmd.Flag("vertical").Hidden, cmd.Flag("horizontal").Hidden = true, true
	cmd.Flags().Func("ratio", other+" keeps the share `R`, from 0.05 to 0.95 (default 0.5)", f.setRatio)
	// In tmux -h is an axis, so here it must not be help, which exits 0 and splits nothing.
	cmd.Flags().Bool("help", false, "help for "+cmd.Name())
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); errors.Is(err, pflag.ErrHelp) || ok && unknown.GetSpecifiedName() == "v" {
			return errors.New("an axis takes two dashes: --h is to the right, and --v is below")
		}
		return err
	})
}

func (f *axisFlags) setRatio(text string) (err error) {
	if f.ratio, err = strconv.ParseFloat(text, 64); err == nil && f.ratio >= split.MinRatio && f.ratio <= split.MaxRatio {
		return nil
	}
	return fmt.Errorf("use a number from %v to %v", split.MinRatio, split.MaxRatio)
}

func newPaneRename(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "rename [%PANE] NAME",
		Short:             "Name a pane, so that %NAME addresses it; an empty name clears it",
		Example:           "  tty7 pane rename %3 web\n  tty7 capture %web --plain",
		Args:              takes(1, 2),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			pane, err := a.pane(args[:len(args)-1])
			if err != nil {
				return err
			}
			return a.done(a.client().RenamePane(a.ctx, pane, args[len(args)-1]))
		},
	}
}

func newPaneMove(a *app) *cobra.Command {
	var options client.MoveOptions
	var axis axisFlags
	var newTab bool
	cmd := &cobra.Command{
		Use:     "move [%PANE] (--beside %PANE --v|--h | --new-tab [--ws WS])",
		Short:   "Move a pane next to another, or to a new tab",
		Long:    "Move a pane, also to another workspace. Its process, output and address stay.",
		Example: "  tty7 pane move %logs --beside %api --v\n  tty7 pane move %3 --new-tab --ws later",
	}
	a.onPane(cmd, func(pane client.Address) error {
		given := cmd.Flags().Changed
		switch {
		case newTab == (options.Beside != ""):
			return usagef("give --beside %%PANE or --new-tab")
		case !newTab && axis.below == axis.right:
			return usagef("--beside needs one axis: --v puts the pane below, --h to the right")
		case newTab && (axis.below || axis.right || options.Before || given("ratio")):
			return usagef("--v, --h, --before and --ratio go with --beside")
		case given("ws") && options.Workspace == "":
			return client.CheckWorkspace("")
		}
		options.Right, options.Ratio = axis.right, axis.ratio
		return a.done(a.client().MovePane(a.ctx, pane, options))
	})
	cmd.Flags().StringVar((*string)(&options.Beside), "beside", "", "put it next to `%PANE`")
	cmd.Flags().BoolVar(&options.Before, "before", false, "put it above or to the left instead")
	cmd.Flags().BoolVar(&newTab, "new-tab", false, "give it a tab of its own")
	cmd.Flags().StringVar(&options.Workspace, "ws", "", "make that tab in the workspace `WS`")
	axis.addTo(cmd, "it", "the other pane")
	a.completeFlag(cmd, "beside", a.paneCandidates)
	a.completeFlag(cmd, "ws", a.workspaceCandidates)
	return cmd
}

func newPaneSwap(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "swap [%PANE] %PANE",
		Short:             "Give each of two panes the other's place",
		Example:           "  tty7 pane swap %3 %7",
		Args:              takes(1, 2),
		ValidArgsFunction: a.completeEach(a.paneCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			pane, err := a.pane(args[:len(args)-1])
			if err != nil {
				return err
			}
			return a.done(a.client().SwapPanes(a.ctx, pane, client.Address(args[len(args)-1])))
		},
	}
}

func newPaneFocus(a *app) *cobra.Command {
	sides := []client.Side{client.Left, client.Right, client.Above, client.Below}
	wanted := make([]bool, len(sides))
	cmd := a.onPane(&cobra.Command{
		Use:     "focus [%PANE]",
		Short:   "Show a pane's tab, and give the pane the keyboard",
		Example: "  tty7 pane focus %web\n  tty7 pane focus --left",
	}, func(pane client.Address) error {
		if at := slices.Index(wanted, true); at >= 0 {
			return a.done(a.client().FocusBeside(a.ctx, pane, sides[at]))
		}
		return a.done(a.client().FocusPane(a.ctx, pane))
	})
	for i, side := range sides {
		cmd.Flags().BoolVar(&wanted[i], string(side), false, "focus the next pane "+string(side)+" instead, if there is one")
	}
	cmd.MarkFlagsMutuallyExclusive("left", "right", "up", "down")
	return cmd
}

func newPaneZoom(a *app) *cobra.Command {
	var on, off bool
	cmd := a.onPane(&cobra.Command{
		Use:     "zoom [%PANE]",
		Short:   "Let a pane fill its tab, or end that",
		Example: "  tty7 pane zoom %web --on",
	}, func(pane client.Address) error {
		var wanted *bool
		if on || off {
			wanted = &on
		}
		return a.done(a.client().ZoomPane(a.ctx, pane, wanted))
	})
	cmd.Flags().BoolVar(&on, "on", false, "zoom it, even if it is zoomed")
	cmd.Flags().BoolVar(&off, "off", false, "end the zoom, even if there is none")
	cmd.MarkFlagsMutuallyExclusive("on", "off")
	return cmd
}

func newPaneRespawn(a *app) *cobra.Command {
	var launch client.Launch
	cmd := &cobra.Command{
		Use:   "respawn [%PANE] [-- CMD...]",
		Short: "End a pane's process and start it again",
		Long: `End a pane's process, if it still runs, and start the same command or CMD. The
pane keeps its address, name, place and output. A shell starts again in the
directory that it was in.`,
		Example:           "  tty7 pane respawn %web\n  tty7 pane respawn %web --restart on-failure -- npm run dev",
		Args:              mayTakeCommand(1),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
		RunE: func(cmd *cobra.Command, args []string) error {
			args, launch.Argv = atDash(cmd, args)
			pane, err := a.pane(args)
			if err != nil {
				return err
			}
			return a.done(a.client().RespawnPane(a.ctx, pane, launch))
		},
	}
	cmd.Flags().StringVar(&launch.Dir, "cwd", "", "start in `DIR`")
	cmd.Flags().StringVar(&launch.Shell, "shell", "", "start the shell at `PATH`, in place of the pane's command")
	cmd.Flags().Var((*assignments)(&launch.Env), "env", "set a variable in the pane (may be repeated)")
	a.restartFlag(cmd, &launch.Restart)
	return cmd
}

func newTabLayout(a *app) *cobra.Command {
	cmd := a.onTab(&cobra.Command{
		Use:   "layout @TAB NAME",
		Short: "Arrange a tab's panes",
		Long: `Arrange a tab's panes, in their order. NAME is even-horizontal (side by side),
even-vertical, main-horizontal (the first on top), main-vertical or tiled.`,
		Example: "  tty7 tab layout @3 tiled",
		Args:    takes(2, 2),
	}, func(tab string, args []string) error { return a.done(a.client().ArrangeTab(a.ctx, tab, args[1])) })
	tabs := cmd.ValidArgsFunction
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return client.Layouts(), cobra.ShellCompDirectiveNoFileComp
		}
		return tabs(cmd, args, typed)
	}
	return cmd
}
