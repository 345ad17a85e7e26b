package panes

import (
	"tty7/internal/host/limits"
	"tty7/internal/host/paths"
	"tty7/ptyio/keeper"
)

// withLimits has a process start with the limits that its caller's environment carries.
func withLimits(process keeper.Spec, callerEnv []string) (keeper.Spec, error) {
	wanted, differ := limits.Differing(callerEnv)
	if !differ {
		return process, nil
	}
	program, err := process.Program()
	if err != nil {
		return process, err
	}
	helper, err := paths.Program("tty7-server")
	process.Argv = append([]string{helper, limits.Role, wanted, program}, process.Argv...)
	return process, err
}
