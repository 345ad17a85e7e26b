package actors

import "tty7/messages"

func init() {
	handle(func(c *call, _ messages.OpenWorkspace) (reply messages.WorkspaceOpened, err error) {
		reply.Opened, err = c.holders.Show(c.permit.Workspace.ID)
		return reply, err
	})
}
