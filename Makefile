PREFIX  ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null | sed 's/^v//')
TMUX_BIN ?= tmux
LDFLAGS  = -s -w -X tty7/internal/build.version=$(VERSION)

.PHONY: build run test lint bench demo clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

run: build
	bin/tty7

test:
	go test $(TESTFLAGS) ./...

lint:
	golangci-lint run ./...
	go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...

bench: build
	go run ./bench -bin bin -tmux $(TMUX_BIN) $(BENCHFLAGS)

demo: build
	scripts/demo.sh bin

clean:
	rm -rf bin dist
