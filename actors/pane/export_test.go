package pane

// The points at which a test can make the actor panic.
var (
	BeforeParse  = &beforeParse
	BeforeCheck  = &beforeCheck
	BeforeReplay = &beforeReplay
)
