package mirror

import (
	"context"
	"errors"
	"fmt"

	"tty7/client"
)

// LocalURLs gives an address on this machine for each port on which a pane listens. For a pane of a linked
// machine it starts a forward, which lasts as long as the pane.
func LocalURLs(ctx context.Context, c *client.Client, pane uint64) (urls []string, err error) {
	ports, err := portsOf(ctx, c, pane)
	if err != nil {
		return nil, err
	}
	if len(ports) == 0 {
		return nil, fmt.Errorf("nothing in %%%d listens on a port", pane)
	}
	if c.Machine == "" {
		for _, port := range ports {
			urls = append(urls, fmt.Sprintf("http://localhost:%d/", port))
		}
		return urls, nil
	}
	forwards, err := c.Forward(ctx, string(client.Pane(pane)), 0)
	for _, forward := range forwards.Forwards {
		if forward.URL != nil {
			urls = append(urls, *forward.URL)
		} else if err == nil && forward.Problem != "" {
			err = errors.New(forward.Problem)
		}
	}
	if len(urls) > 0 {
		return urls, nil
	}
	if err == nil {
		err = fmt.Errorf("nothing in %%%d listens on a port", pane)
	}
	return nil, err
}
