package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func init() { register("web", newWeb) }

func newWeb(a *app) *cobra.Command {
	var listen, cert, key string
	var readOnly bool
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Show agents and panes in a browser, on a desk or a phone",
		Long: `Serve a page that shows who needs you, and every pane, until interrupted. The URL that it
prints holds a new secret: whoever has it has your shell. Any address but this machine's
own needs TLS. The page has all linked machines, or with -m only that one.`,
		Example: `  tty7 web
  tty7 web --listen 127.0.0.1:7777 --read-only
  tty7 web --listen :7777 --tls-cert desk.crt --tls-key desk.key`,
		Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return a.execApp("web", "--machine="+a.machine, "--listen="+listen, "--tls-cert="+cert, "--tls-key="+key,
				fmt.Sprint("--read-only=", readOnly), fmt.Sprint("--json=", a.json))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", "127.0.0.1:0", "listen on `HOST:PORT`; port 0 is a free one")
	flags.BoolVar(&readOnly, "read-only", false, "let the page look, and change nothing")
	flags.StringVar(&cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&key, "tls-key", "", "the certificate's private key, in a PEM `FILE`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}
