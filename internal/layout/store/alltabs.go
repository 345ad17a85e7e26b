package store

// tabsAt is every tab as it was after so many writes.
type tabsAt struct {
	writes int64
	tabs   []Tab
}

// SharedTabs is Tabs for a caller that changes nothing in them. The list of all is kept until the next
// write, since reading it is most of the work of listing thousands of panes.
func (s *Store) SharedTabs(workspace string) ([]Tab, error) {
	if workspace != "" || s.writing.Load() != 0 {
		return s.Tabs(workspace)
	}
	writes := s.writes.Load()
	if kept := s.allTabs.Load(); kept != nil && kept.writes == writes {
		return kept.tabs, nil
	}
	tabs, err := s.Tabs("")
	if err == nil {
		s.allTabs.Store(&tabsAt{writes, tabs})
	}
	return tabs, err
}
