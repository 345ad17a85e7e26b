package vtgrid

// Flush gives the transcript the main screen's lines above the cursor's now, as if they had left
// the screen. One that is drawn on again comes again.
func (t *Terminal) Flush() {
	if t.transcript.emit == nil || t.screen != &t.main {
		return
	}
	rows, n := t.main.rows, t.cursor.y
	for n > 0 && rows[n-1].wrapped {
		n--
	}
	t.transcribeRows(&t.transcript.lines, rows, n, t.main.continued)
	for y := range n {
		rows[y].marks = rows[y].marks&^touched | given
	}
}
