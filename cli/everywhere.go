package cli

import (
	"context"
	"strings"

	"tty7/client"
	"tty7/messages"
)

// list is a whole verb that reads something and shows it as JSON or as a table, also under -m all.
func list[Reply any](a *app, ask func(*client.Client, context.Context) (Reply, error), tabulate func(Reply) table) error {
	return listBy(a, ask, func(c *client.Client, ctx context.Context) ([]client.MachineResult[Reply], error) {
		return client.Everywhere(ctx, c, ask)
	}, tabulate)
}

// listBy is list for a verb that has a method of its own for -m all.
func listBy[Reply any](a *app, ask func(*client.Client, context.Context) (Reply, error),
	askAll func(*client.Client, context.Context) ([]client.MachineResult[Reply], error), tabulate func(Reply) table,
) error {
	if a.machine != messages.AllMachines {
		reply, err := ask(a.client(), a.ctx)
		if err != nil || a.json {
			return a.done(reply, err)
		}
		return a.print(reply, tabulate(reply).String())
	}
	results, err := askAll(a.local, a.ctx)
	if err != nil {
		return err
	}
	return a.printFailing(struct {
		Machines []client.MachineResult[Reply] `json:"machines"`
	}{results}, mergeTables(results, tabulate).String(), incomplete(results))
}

// incomplete fails a list that lacks some machine, since a script would take it for the whole.
func incomplete[Reply any](results []client.MachineResult[Reply]) error {
	var missing []string
	for _, machine := range results {
		if machine.Result == nil {
			missing = append(missing, machine.Label())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return exitStatus{code: exitFailure, problem: "the list lacks " + strings.Join(missing, ", ") + "; its rows say why"}
}

func mergeTables[Reply any](results []client.MachineResult[Reply], tabulate func(Reply) table) (merged table) {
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
