package store

// PortHolders gives, for the first port of each block that was ever allotted, the file whose holder got it.
func (s *Store) PortHolders() (map[int]string, error) {
	type row struct {
		port   int
		holder string
	}
	rows, err := query(s, func(r *row) []any { return []any{&r.port, &r.holder} }, `SELECT port, holder FROM worktree_ports`)
	holders := make(map[int]string, len(rows))
	for _, r := range rows {
		holders[r.port] = r.holder
	}
	return holders, err
}

// AllotPort gives a block of ports to a holder, in place of any that it had.
func (s *Store) AllotPort(port int, holder string) error {
	return s.change(do(`REPLACE INTO worktree_ports (port, holder) VALUES (?, ?)`, port, holder))
}
