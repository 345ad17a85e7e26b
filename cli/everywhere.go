package cli

import (
	"context"

	"tty7/client"
	"tty7/messages"
)

// list is a whole verb that reads something and shows it as JSON or as a table, also under -m all.
func list[Reply any](a *app, ask func(*client.Client, context.Context) (Reply, error), tabulate func(Reply) table) error {
	if a.machine != messages.AllMachines {
		reply, err := ask(a.client(), a.ctx)
		if err != nil || a.json {
			return a.done(reply, err)
		}
		return a.print(reply, tabulate(reply).String())
	}
	results, err := client.Everywhere(a.ctx, a.local, ask)
	if err != nil {
		return err
	}
	return a.print(struct {
		Machines []client.MachineResult[Reply] `json:"machines"`
	}{results}, mergeTables(results, tabulate).String())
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
