package messages

// MaxAttachment is the size of the largest file that a pane takes.
const MaxAttachment = 100 << 20

// PutAttachment writes one part of a file that is kept until the pane closes. The file has its path once
// the Last part is there. It is answered by Attachment.
type PutAttachment struct {
	Pane uint64
	// ID is the sender's random word for the file, in hexadecimal.
	ID     string
	Name   string
	Offset int64
	Data   []byte
	Last   bool
}

// An Attachment is a file on the machine of a pane.
type Attachment struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	ID   string `json:"id"`
	// Agent is the slug of the pane's agent, if it has one, which decides how the file is to be given.
	Agent string `json:"agent"`
}

// DropAttachment removes a file, or the parts of one. It is answered by Done.
type DropAttachment struct {
	Pane uint64
	ID   string
}

func (r PutAttachment) Spec() Spec[Attachment] {
	return Spec[Attachment]{"PutAttachment", Repeatable, OnPane(r.Pane, Adds)}
}

func (r DropAttachment) Spec() Spec[Done] {
	return Spec[Done]{"DropAttachment", Repeatable, OnPane(r.Pane, Adds)}
}

func init() {
	registerRequest[PutAttachment]()
	register[Attachment]()
	registerRequest[DropAttachment]()
}
