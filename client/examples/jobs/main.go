// Command jobs runs 30 commands, five at a time, each in a terminal of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"sync"
	"time"

	"tty7/client"
)

func main() {
	var c client.Client
	defer c.Close()

	results := make([]client.RunResult, 30)
	jobs := make(chan int)
	var workers sync.WaitGroup
	for range 5 {
		workers.Go(func() {
			for n := range jobs {
				script := fmt.Sprintf("echo $((%d * %d)); exit %d", n, n, n%3)
				result, err := c.Run(context.Background(), client.RunOptions{
					Launch:  client.Launch{Argv: []string{"sh", "-c", script}},
					Timeout: new(time.Minute),
				})
				if err != nil {
					log.Fatal(err)
				}
				results[n] = result
			}
		})
	}
	for n := range results {
		jobs <- n
	}
	close(jobs)
	workers.Wait()

	for n, result := range results {
		fmt.Printf("job %d: exit %d: %s\n", n, result.Exit, strings.TrimSpace(result.Output))
	}
}
