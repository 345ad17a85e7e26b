package cli

import (
	"context"
	"fmt"
	"sync"
	"time"

	"tty7/client"
	"tty7/messages"
)

// machineTimeout is how long -m all waits for one machine, whose link may be frozen and not yet
// known to be lost.
const machineTimeout = 5 * time.Second

// machineResult has the verb's own JSON, or else a reason.
type machineResult[Reply any] struct {
	messages.Machine
	Result *Reply `json:"result"`
}

// listEverywhere is list for -m all. A machine that does not answer is a row, not a failure.
func listEverywhere[Reply any](a *app, request messages.Request[Reply], tabulate func(Reply) table) error {
	a.machine = ""
	linked, err := ask(a, messages.ListMachines{})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(a.ctx, machineTimeout, fmt.Errorf("no answer within %v", machineTimeout))
	defer cancel()
	results := make([]machineResult[Reply], len(linked.Machines))
	var asking sync.WaitGroup
	for i, machine := range linked.Machines {
		asking.Go(func() { results[i] = askMachine[Reply](ctx, a.connected.Another(), machine, request) })
	}
	asking.Wait()
	return a.print(struct {
		Machines []machineResult[Reply] `json:"machines"`
	}{results}, mergeTables(results, tabulate).String())
}

func askMachine[Reply any](ctx context.Context, c *client.Client, machine messages.Machine, request messages.Request[Reply]) machineResult[Reply] {
	defer c.Close()
	if machine.Kind != messages.MachineLocal {
		c.Machine = machine.Label()
	}
	reply, err := client.Call(ctx, c, request)
	if err != nil {
		machine.Reason = new(err.Error())
		return machineResult[Reply]{Machine: machine}
	}
	machine.Connected, machine.Reason = true, nil
	return machineResult[Reply]{machine, &reply}
}

func mergeTables[Reply any](results []machineResult[Reply], tabulate func(Reply) table) (merged table) {
	for _, machine := range results {
		if machine.Result == nil {
			merged.add(machine.Label(), "("+*machine.Reason+")")
			continue
		}
		own := tabulate(*machine.Result)
		merged.whenEmpty = own.whenEmpty
		if own.header != nil {
			merged.header = append([]string{"MACHINE"}, own.header...)
		}
		for _, remark := range own.footer {
			merged.footer = append(merged.footer, machine.Label()+": "+remark)
		}
		for _, cells := range own.rows {
			merged.add(append([]string{machine.Label()}, cells...)...)
		}
	}
	return merged
}
