package messages

// OpenWorkspace asks an open window to show a workspace. It is answered by WorkspaceOpened.
type OpenWorkspace struct{ Workspace string }

// WorkspaceOpened says whether there was a window to ask.
type WorkspaceOpened struct{ Opened bool }

func (r OpenWorkspace) Spec() Spec[WorkspaceOpened] {
	return Spec[WorkspaceOpened]{"OpenWorkspace", Keyed, OnWorkspace(r.Workspace, Arranges)}
}

func init() {
	registerRequest[OpenWorkspace]()
	register[WorkspaceOpened]()
}
