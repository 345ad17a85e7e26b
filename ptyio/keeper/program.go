package keeper

// Program is the file that Spawn would run, or the error that it would give for the lack of one.
func (s Spec) Program() (string, error) { return s.program() }
