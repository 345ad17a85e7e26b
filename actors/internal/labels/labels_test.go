package labels

import (
	"bytes"
	"testing"

	"tty7/actors/internal/panetest"
	"tty7/actors/internal/servertest"
	"tty7/messages"
)

func TestASecretIsSealedAndGoesWithItsKey(t *testing.T) {
	s := servertest.New(t)
	l := panetest.Must(Spawn(s.Root, s.Store, bytes.Repeat([]byte{1}, 32), false))
	changed := panetest.Begin(func() (bool, error) { return true, l.Await(t.Context(), messages.AwaitLabel{Key: "plain"}) })
	panetest.Must(0, l.Set(messages.SetLabels{Set: []messages.Label{{Key: "plain", Value: []byte("seen")}, {Key: "token", Value: []byte("hunter2"), Secret: true}}}))
	panetest.Must(changed())
	if got := panetest.Must(l.Get("token")); len(got) != 1 || string(got[0].Value) != "hunter2" {
		t.Errorf("read back %+v", got)
	}
	if stored := panetest.Must(s.Store.Labels("token")); bytes.Contains(stored[0].Value, []byte("hunter2")) {
		t.Error("the store has the secret's text")
	}
	l = panetest.Must(Spawn(s.Root, s.Store, bytes.Repeat([]byte{2}, 32), true))
	if got := panetest.Must(l.Get("")); len(got) != 1 || got[0].Key != "plain" {
		t.Errorf("under a new key there is %+v", got)
	}
}
