package store

import "tty7/messages"

// A Link is a route to another machine, with the key and the host that it had when it was made.
type Link struct {
	messages.Route
	Key  string
	Host string
}

// Links lists them all.
func (s *Store) Links() ([]Link, error) {
	return query(s, func(l *Link) []any { return []any{&l.Key, &l.Host, inJSON(&l.Route)} }, `SELECT key, host, route FROM links`)
}

// PutLink stores a link in place of any with the same label, and of the one labelled replaced.
func (s *Store) PutLink(label string, link Link, replaced string) error {
	return s.change(removeLink(replaced),
		do(`REPLACE INTO links (label, key, host, route) VALUES (?, ?, ?, ?)`, label, link.Key, link.Host, inJSON(&link.Route)))
}

// RemoveLink forgets a link.
func (s *Store) RemoveLink(label string) error { return s.change(removeLink(label)) }

func removeLink(label string) step { return do(`DELETE FROM links WHERE label = ?`, label) }
