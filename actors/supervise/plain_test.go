package supervise

import (
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

func TestOnlyPlainValuesAreMessages(t *testing.T) {
	for _, c := range []struct {
		message any
		plain   bool
	}{
		{struct{ To *Ref }{}, true},
		{struct{ At map[string][]time.Time }{}, true},
		{struct{ Run func() }{}, false},
		{struct{ Done []chan int }{}, false},
		{struct{ Why error }{}, false},
		{counter{}, false},
	} {
		if err := checkPlain(reflect.TypeOf(c.message), map[reflect.Type]bool{}); (err == nil) != c.plain {
			t.Errorf("%T: %v", c.message, err)
		}
	}
}

func TestAReplyOfTheWrongTypeIsAnError(t *testing.T) {
	_, _, child, _, _ := family(t)
	if _, err := Ask[string](child, add{}); err == nil || !strings.Contains(err.Error(), "not string") {
		t.Errorf("got %v", err)
	}
}

// If this fails, protoactor's insides have changed, and shrink must be read against them again.
func TestTheRegistryIsAsShrinkExpects(t *testing.T) {
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }))
	registry := system.ProcessRegistry.LocalPIDs
	if buckets, fields := len(registry.LocalPIDs), reflect.TypeOf(*registry).NumField(); buckets != 1024 || fields != 1 {
		t.Fatalf("the registry has %d buckets and %d fields", buckets, fields)
	}
	shrink(registry)
	if _, found := system.ProcessRegistry.GetLocal("deadletter"); !found {
		t.Error("what was registered before is lost")
	}
	for range 100 {
		pid := system.Root.Spawn(actor.PropsFromFunc(func(actor.Context) {}))
		_, found := system.ProcessRegistry.GetLocal(pid.Id)
		if err := system.Root.StopFuture(pid).Wait(); !found || err != nil {
			t.Fatalf("%s: found %v, %v", pid, found, err)
		}
	}
}
