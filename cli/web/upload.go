package web

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"tty7/client"
	"tty7/messages"
)

// uploadPatience lets the largest attachment cross a slow link.
const uploadPatience = 30 * time.Minute

// upload streams a file to a pane's machine, and answers with the attachment. It is a request of its
// own, so that keys and frames do not wait behind it.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	machine, err := s.on(query.Get("machine"))
	pane, badPane := strconv.ParseUint(query.Get("pane"), 10, 64)
	switch {
	case s.readOnly:
		http.Error(w, errReadOnly.Error(), http.StatusForbidden)
		return
	case err != nil:
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	case badPane != nil:
		http.Error(w, "the upload names no pane", http.StatusBadRequest)
		return
	}
	control, until := http.NewResponseController(w), time.Now().Add(uploadPatience)
	_, _ = control.SetReadDeadline(until), control.SetWriteDeadline(until) // These fail only on a closed connection.
	made, err := machine.Upload(r.Context(), client.Pane(pane), query.Get("name"), http.MaxBytesReader(w, r.Body, messages.MaxAttachment))
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(made) // The browser has gone.
}
