package store

import "tty7/messages"

const linkColumns = `
-- selectors is the variables that choose where the route leads, in JSON, and identity is who answered there.
ALTER TABLE links ADD COLUMN selectors TEXT NOT NULL DEFAULT 'null';
ALTER TABLE links ADD COLUMN identity TEXT NOT NULL DEFAULT '';
ALTER TABLE links ADD COLUMN forwards TEXT NOT NULL DEFAULT 'null'`

// A Link is a route to another machine, with what was found out about it when it was made.
type Link struct {
	messages.Route
	Key       string
	Host      string
	Selectors []string
	Identity  string
}

// A Forward is a local port that leads to a far one. That which has no Port stands for a Pane that is followed.
type Forward struct {
	Pane        uint64
	Port, Local int
	// Fixed says that the user chose Local, so that no other will do.
	Fixed bool
}

const selectLinks = `SELECT key, host, route, selectors, identity FROM links`

func linkFields(l *Link) []any {
	return []any{&l.Key, &l.Host, inJSON(&l.Route), inJSON(&l.Selectors), &l.Identity}
}

// Links lists them all.
func (s *Store) Links() ([]Link, error) { return query(s, linkFields, selectLinks) }

// Link is nil if none has the label.
func (s *Store) Link(label string) (*Link, error) {
	found, err := query(s, linkFields, selectLinks+` WHERE label = ?`, label)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// PutLink stores a link in place of any with the same label, and of the one labelled replaced. It keeps their forwards.
func (s *Store) PutLink(label string, link Link, replaced string, receipts ...Receipt) error {
	return s.change(append(s.keep(receipts),
		do(`UPDATE OR IGNORE links SET label = ? WHERE label = ?`, label, replaced),
		removeLink(replaced),
		do(`INSERT INTO links (label, key, host, route, selectors, identity) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT (label) DO UPDATE SET key = ?2, host = ?3, route = ?4, selectors = ?5, identity = ?6`,
			label, link.Key, link.Host, inJSON(&link.Route), inJSON(&link.Selectors), link.Identity))...)
}

// SetIdentity is for a link that was made before either side knew of identities.
func (s *Store) SetIdentity(label, identity string) error {
	return s.change(do(`UPDATE links SET identity = ? WHERE label = ? AND identity = ''`, identity, label))
}

// RemoveLink forgets a link and its forwards.
func (s *Store) RemoveLink(label string, receipts ...Receipt) error {
	return s.change(append(s.keep(receipts), removeLink(label))...)
}

func removeLink(label string) step { return do(`DELETE FROM links WHERE label = ?`, label) }

// Forwards lists a link's.
func (s *Store) Forwards(label string) ([]Forward, error) {
	found, err := query(s, func(all *[]Forward) []any { return []any{inJSON(all)} }, `SELECT forwards FROM links WHERE label = ?`, label)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// SetForwards replaces them.
func (s *Store) SetForwards(label string, forwards []Forward, receipts ...Receipt) error {
	return s.change(append(s.keep(receipts), do(`UPDATE links SET forwards = ? WHERE label = ?`, inJSON(&forwards), label))...)
}
