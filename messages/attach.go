package messages

// AttachWorkspace takes a workspace from whatever holds it, in the name of By. It is answered by
// WorkspaceAttached.
type AttachWorkspace struct{ Workspace, By string }

// WorkspaceAttached holds the workspace's id and its last holder.
type WorkspaceAttached struct {
	Attached     string  `json:"attached"`
	TookOverFrom *string `json:"took_over_from"`
	// Others counts, for a window, the other windows that may type in the workspace.
	Others int `json:"-" msgpack:"others"`
}

// DetachWorkspace leaves a workspace with no holder. It is answered by WorkspaceDetached.
type DetachWorkspace struct{ Workspace string }

// WorkspaceDetached holds the workspace's id.
type WorkspaceDetached struct {
	Detached string `json:"detached"`
}

func (r AttachWorkspace) Spec() Spec[WorkspaceAttached] {
	return Spec[WorkspaceAttached]{"AttachWorkspace", Keyed, OnWorkspace(r.Workspace, Arranges)}
}

func (r DetachWorkspace) Spec() Spec[WorkspaceDetached] {
	return Spec[WorkspaceDetached]{"DetachWorkspace", Keyed, OnWorkspace(r.Workspace, Arranges)}
}

func init() {
	registerRequest[AttachWorkspace]()
	register[WorkspaceAttached]()
	registerRequest[DetachWorkspace]()
	register[WorkspaceDetached]()
}
