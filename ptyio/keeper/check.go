package keeper

// Check gives the error that Spawn would for a directory or a program that is missing, and starts nothing.
func (s Spec) Check() error {
	_, err := s.program()
	return err
}
