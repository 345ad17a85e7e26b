package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/split"
	"tty7/messages"
)

func newWsTree(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "tree [WS]",
		Short:   "Show a workspace's tabs, splits and panes",
		Example: "  tty7 ws tree api",
		Args:    takes(0, 1),
	}, func(workspace string, _ []string) error {
		tree, err := a.client().Tree(a.ctx, workspace)
		if err != nil {
			return err
		}
		if a.json {
			return a.print(tree, "")
		}
		panes, err := a.client().Panes(a.ctx, client.PanesOptions{Workspace: tree.ID})
		if err != nil {
			return err
		}
		return a.print(tree, drawTree(tree, panes.Panes))
	})
}

type treeDrawing struct {
	text  strings.Builder
	panes map[uint64]messages.Pane
}

func drawTree(tree messages.Tree, panes []messages.Pane) string {
	d := treeDrawing{panes: make(map[uint64]messages.Pane, len(panes))}
	ordinals := map[string]int{}
	for _, pane := range panes {
		d.panes[pane.Pane], ordinals[orDash(pane.Tab)] = pane, pane.Ordinal
	}
	d.line(0, tree.ID, orEmpty(tree.Name))
	for _, tab := range tree.Tabs {
		d.line(1, tabAddress(ordinals[tab.ID]), orEmpty(tab.Name))
		d.node(2, tab.Root)
	}
	return d.text.String()
}

func (d *treeDrawing) node(depth int, node split.Node) {
	if node.Split != nil {
		d.line(depth, string(node.Split.Axis), fmt.Sprintf("%.2f", node.Split.Ratio))
		d.node(depth+1, node.Split.A)
		d.node(depth+1, node.Split.B)
		return
	}
	pane := d.panes[node.Leaf.Pane]
	detail := pane.Cwd
	if node.Leaf.Name != "" {
		detail += "  %" + node.Leaf.Name
	}
	if pane.Restarting {
		detail += "  (restarting)"
	} else if !pane.Live {
		detail += "  (ended)"
	}
	d.line(depth, paneAddress(node.Leaf.Pane), detail)
}

func (d *treeDrawing) line(depth int, subject, detail string) {
	d.text.WriteString(strings.TrimRight(strings.Repeat("  ", depth)+subject+"  "+printable(detail), " ") + "\n")
}
