package layout

import "tty7/messages"

// RemoveIfEmpty removes the workspace unless it has a tab. It is answered by Done.
type RemoveIfEmpty struct{}

func init() {
	onOperation(func(op operation, _ RemoveIfEmpty) (messages.Done, error) {
		tabs, err := op.Store.Tabs(op.workspace)
		if err == nil && len(tabs) == 0 {
			_, err = op.remove(Routed[messages.RemoveWorkspace]{})
		}
		return messages.Done{}, err
	})
}
