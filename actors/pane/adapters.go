package pane

import (
	"context"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
)

// The sorts of row in a pane's table.
//
// A request or a subscription sees all output that was read before it came. An urgent one does not
// wait for that to be parsed.

type row = supervise.Handler[actor]

// onNote runs at once, and needs no answer.
func onNote[M any](handle func(*actor, M)) row {
	return supervise.Note(func(a *actor, note M) {
		a.Now = time.Now()
		handle(a, note)
	})
}

// onRequest may change the session. Its changes are saved before its answer is given.
func onRequest[M, Reply any](handle func(*actor, M) (Reply, error)) row {
	return onRequestUrgentIf(func(M) bool { return false }, handle)
}

func onUrgentRequest[M, Reply any](handle func(*actor, M) (Reply, error)) row {
	return onRequestUrgentIf(func(M) bool { return true }, handle)
}

func onRequestUrgentIf[M, Reply any](urgent func(M) bool, handle func(*actor, M) (Reply, error)) row {
	return supervise.Subscription(func(a *actor, request M, caller *supervise.Caller) {
		a.requests = append(a.requests, waiter{caller, a.barrier(urgent(request)), func(a *actor, _ *session.Need) any {
			reply, err := handle(a, request)
			a.commit()
			return errorOr(err, reply, true)
		}})
	})
}

// onChange is a request that waits until it can be carried out. It changes the session only as it answers.
func onChange[M any](check func(*actor, M, *session.Need) any) row {
	return supervise.Subscription(func(a *actor, request M, caller *supervise.Caller) {
		a.requests = append(a.requests, waiter{caller, a.barrier(false), func(a *actor, need *session.Need) any {
			if caller.Context().Err() != nil {
				return nil // It is being withdrawn, and its caller will be told that nothing was done.
			}
			defer a.commit()
			return check(a, request, need)
		}})
	})
}

// onSubscription is a check that is made after every message until it gives an answer. It must not
// change the record.
func onSubscription[M any](check func(*actor, M, *session.Need) any) row {
	return onSubscriptionUrgentIf(func(M) bool { return false }, check)
}

func onUrgentSubscription[M any](check func(*actor, M, *session.Need) any) row {
	return onSubscriptionUrgentIf(func(M) bool { return true }, check)
}

func onSubscriptionUrgentIf[M any](urgent func(M) bool, check func(*actor, M, *session.Need) any) row {
	return supervise.Subscription(func(a *actor, request M, caller *supervise.Caller) {
		a.subscriptions = append(a.subscriptions, waiter{caller, a.barrier(urgent(request)), func(a *actor, need *session.Need) any {
			return check(a, request, need)
		}})
	})
}

// when is the answer of a check that has a value and whether it is ready.
func when[T any](answer T, ready bool) any {
	if !ready {
		return nil
	}
	return answer
}

func errorOr[T any](err error, answer T, ready bool) any {
	if err != nil {
		return err
	}
	return when(answer, ready)
}

// toInput passes an operation of typing to the input actor.
func toInput[M any]() row {
	return supervise.Subscription(func(a *actor, operation M, caller *supervise.Caller) { a.toInput(operation, caller) })
}

// job answers a request from a goroutine, which reaches the pane through a handle.
func job[R messages.Request[Reply], Reply any](work func(handle, context.Context, R) (Reply, error)) row {
	return supervise.Task(func(a *actor, ctx context.Context, request R) (Reply, error) {
		return work(handle{Services: a.Services, ID: a.id, Actor: a.self.Ref}, ctx, request)
	})
}

// readingJob is a job that only reads output, and so may reach back into the pane's recording. The
// parent takes the same requests for a pane that has only that.
func readingJob[R messages.Request[Reply], Reply any](work func(handle, context.Context, R) (Reply, error)) row {
	return job(func(p handle, ctx context.Context, request R) (Reply, error) {
		return work(p.withRecording(), ctx, request)
	})
}
