PREFIX  ?= /usr/local
# Only bash expands the ~ of PREFIX=~/.local.
override PREFIX := $(if $(filter ~%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null | sed 's/^v//')
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
TMUX_BIN ?= tmux
# The end-to-end tests mostly wait for other processes, so more of them than cores can run at once.
TESTFLAGS ?= -parallel 5
# Setting up the memory profiler, which nothing reads, is a thirtieth of a call's time.
LDFLAGS  = -s -w -X tty7/internal/host.version=$(VERSION) -X runtime.godebugDefault=memprofilerate=0,profstackdepth=0

.PHONY: build run install uninstall dist test lint bench demo clean

# The programs are copied because the linker writes through a mapping, which leaves a file cached
# in small pages. Such a tty7 takes half a millisecond longer to start than an installed one.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/.linked/ ./cmd/...
	install bin/.linked/* bin/

run: build
	bin/tty7

install: build
	LDFLAGS='$(LDFLAGS)' packaging/install "$(DESTDIR)" "$(PREFIX)"

uninstall:
	packaging/uninstall "$(DESTDIR)$(PREFIX)"

dist:
	LDFLAGS='$(LDFLAGS)' VERSION='$(VERSION)' packaging/dist $(PLATFORMS)

test:
	go test $(TESTFLAGS) ./...

lint:
	golangci-lint run ./...
	go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...

bench: build
	go test ./vtgrid -run '^$$' -bench BesideANSI
	go run ./bench -bin bin -tmux $(TMUX_BIN) $(BENCHFLAGS)

demo: build
	scripts/demo.sh bin

clean:
	rm -rf bin dist
