package triggers

const (
	// maxRunning is how many runs of one command go side by side.
	maxRunning = 4
	// maxQueued is how many more wait their turn. Past that the oldest is dropped, as the least useful.
	maxQueued = 256
)

// A Queue bounds the runs of one command, so that one which hangs holds up no other.
type Queue struct {
	running int
	waiting []Notice
}

// Add reports whether a notice had to be dropped to make room.
func (q *Queue) Add(notice Notice) (dropped bool) {
	q.waiting = append(q.waiting, notice)
	if len(q.waiting) <= maxQueued {
		return false
	}
	q.waiting = q.waiting[1:]
	return true
}

// Next gives the notice to run now, if there is one and room for it. Done must follow its run.
func (q *Queue) Next() (next Notice, ok bool) {
	if q.running == maxRunning || len(q.waiting) == 0 {
		return next, false
	}
	next, q.waiting = q.waiting[0], q.waiting[1:]
	q.running++
	return next, true
}

// Done says that a run has ended.
func (q *Queue) Done() { q.running-- }
