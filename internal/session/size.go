package session

// A Loan is a pane's own size, kept while a window has given it another.
type Loan struct {
	Window     uint64
	Cols, Rows int
}

// Lend comes before a resize. One that no window asks for sets the pane's own size.
func (s *Session) Lend(window uint64) {
	loan := s.Lent
	switch {
	case window == 0:
		loan = Loan{}
	case loan.Window == 0:
		loan = Loan{window, s.Cols, s.Rows}
	default:
		loan.Window = window
	}
	if loan != s.Lent {
		s.Lent, s.Unsaved = loan, true
	}
}
