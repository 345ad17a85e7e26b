package vtgrid

// TranscribeAll is Transcribe for a search: the transcript has what the screen
// shows at the start, as with Everything, and clearing hides nothing, as with
// Changes.
func (t *Terminal) TranscribeAll(emit func(text []byte, endOfLine bool)) {
	t.Transcribe(Changes, emit)
	for _, rows := range [...][]row{t.main.rows, t.alt.rows} {
		for y := range rows {
			rows[y].marks |= touched
			if y != t.cursor.y && len(rows[y].inked()) > 0 {
				rows[y].marks, rows[y].fedAt = rows[y].marks|fed, uint32(t.Offset())
			}
		}
	}
}

// LineEnd is for a transcript's emit. It is the offset after the line feed that
// finished the row being given or, if none has since it last changed, Offset.
func (t *Terminal) LineEnd() int64 {
	if t.transcript.fed {
		return t.Offset() - int64(uint32(t.Offset())-t.transcript.fedAt)
	}
	return t.Offset()
}

// LineFinished is for a transcript's emit. It reports that a line feed has
// finished the row being given.
func (t *Terminal) LineFinished() bool { return t.transcript.fed }

// Flowing reports that the cursor is at the start of the main screen's last
// row, and that text and line feeds from here on will appear as they are
// written and scroll off whole.
func (t *Terminal) Flowing() bool {
	return t.parser.Idle() && t.screen == &t.main && t.cursor.charsets.plain() &&
		t.modes&(modeAutowrap|modeInsert) == modeAutowrap &&
		t.top == 0 && t.bottom == t.rows-1 && t.left == 0 && t.right == t.cols-1 &&
		t.cursor.next() == 0 && t.cursor.y == t.bottom && len(t.cursorRow().written()) == 0
}
