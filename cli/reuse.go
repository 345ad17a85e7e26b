package cli

import (
	"reflect"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// This file lets batch build a verb's command once, since building it takes longer than a short request.

// maxUses bounds pflag's list of the flags that were given, which only grows.
const maxUses = 10_000

// A parser is a tree of commands, and the app to which they are bound. It serves one request at a time.
type parser struct {
	app  *app
	root *cobra.Command
	// defaults has what each flag of a reusable command held when it was built.
	defaults map[*pflag.Flag]reflect.Value
	uses     int
}

// reusable marks a command that keeps nothing from one run to the next but in its flags. Its RunE must
// copy any variable of its builder's before it changes that.
func reusable(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{"reusable": "yes"}
	return cmd
}

func isReusable(cmd *cobra.Command) bool { return cmd.Annotations["reusable"] != "" }

// parsers holds the idle ones, by verb.
type parsers struct {
	mu   sync.Mutex
	idle map[string][]*parser
}

// execute runs a command line as the invocation that setUp describes.
func (ps *parsers) execute(args []string, setUp func(*app)) error {
	chosen := verbsFor(args)
	var p *parser
	ps.mu.Lock()
	if idle := ps.idle[chosen[0].name]; len(chosen) == 1 && len(idle) > 0 {
		p, ps.idle[chosen[0].name] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	ps.mu.Unlock()
	if p == nil {
		p = &parser{app: new(app), defaults: map[*pflag.Flag]reflect.Value{}}
	}
	if setUp(p.app); p.root == nil {
		p.root = p.app.root(chosen)
		p.root.PersistentFlags().VisitAll(p.noteDefault)
		p.noteDefaults(p.root)
	}
	cmd, err := p.app.executeOn(p.root, args)
	if len(chosen) == 1 && p.reset(cmd) {
		ps.mu.Lock()
		defer ps.mu.Unlock()
		if ps.idle == nil {
			ps.idle = map[string][]*parser{}
		}
		ps.idle[chosen[0].name] = append(ps.idle[chosen[0].name], p)
	}
	return err
}

func (p *parser) noteDefaults(cmd *cobra.Command) {
	if isReusable(cmd) {
		cmd.Flags().VisitAll(p.noteDefault)
	}
	for _, member := range cmd.Commands() {
		p.noteDefaults(member)
	}
}

// noteDefault passes over a flag that writes anywhere but in itself, such as one that calls a function.
func (p *parser) noteDefault(flag *pflag.Flag) {
	value := reflect.ValueOf(flag.Value)
	switch flag.Value.(type) {
	case *bounded, *cursorFlag, *duration, *portFlag:
	default:
		if value.Kind() != reflect.Pointer || value.Elem().Kind() == reflect.Struct {
			return
		}
	}
	p.defaults[flag] = reflect.New(value.Elem().Type()).Elem()
	p.defaults[flag].Set(value.Elem())
}

// reset reports whether the parser is as new after it has run cmd.
func (p *parser) reset(cmd *cobra.Command) bool {
	p.uses++
	clean := p.app.parsed && isReusable(cmd) && p.uses < maxUses
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if list, isList := flag.Value.(pflag.SliceValue); isList && flag.DefValue == "[]" {
			clean = list.Replace(nil) == nil && clean
		} else if value, known := p.defaults[flag]; known {
			reflect.ValueOf(flag.Value).Elem().Set(value)
		} else {
			clean = false
		}
		flag.Changed = false
	})
	cmd.Flags().Init(cmd.Name(), pflag.ContinueOnError) // It forgets where -- was.
	if clean {
		*p.app = app{}
	}
	return clean
}
