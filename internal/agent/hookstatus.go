package agent

// HookState is whether an agent's hooks are in place.
type HookState string

// The states. Outdated hooks are incomplete or name another tty7. Disabled ones are there, and a setting keeps them from running.
const (
	HooksInstalled    HookState = "installed"
	HooksOutdated     HookState = "outdated"
	HooksDisabled     HookState = "disabled"
	HooksNotInstalled HookState = "not_installed"
)

// HookStatus is what looking at or changing one agent's hooks found.
type HookStatus struct {
	Agent   string    `json:"agent"`
	State   HookState `json:"state"`
	Path    string    `json:"path"`
	Changed bool      `json:"changed"`
	Problem string    `json:"problem,omitempty"` // why the file could not be read or changed
	Advice  string    `json:"advice,omitempty"`
}
