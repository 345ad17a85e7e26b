version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, copyloopvar, nolintlint]
  settings:
    depguard:
      rules:
        front-ends-reach-a-server-only-through-client:
          files: ["**/cli/**", "**/client/**", "**/internal/front/**", "!$test"]
          deny:
            - {pkg: tty7/actors}
            - {pkg: tty7/ptyio}
            - {pkg: tty7/internal/layout/store}
            - {pkg: tty7/internal/layout/worktree}
            - {pkg: tty7/internal/pane/session}
        nothing-below-a-front-end-knows-one:
          files: ["**/actors/**", "**/client/**", "**/ptyio/**", "**/internal/{agent,host,layout,pane}/**", "!$test"]
          deny:
            - {pkg: tty7/cli$}
            - {pkg: tty7/internal/front}
        rules-know-no-actor-and-no-client:
          files: ["**/ptyio/**", "**/messages/**", "**/internal/{agent,layout,pane}/**", "!$test"]
          deny:
            - {pkg: tty7/actors}
            - {pkg: tty7/client}
        the-host-knows-no-actor-and-no-session:
          files: ["**/internal/host/**", "!$test"]
          deny:
            - {pkg: tty7/actors}
            - {pkg: tty7/internal/pane/session}
        the-emulator-stands-alone:
          files: ["**/vtgrid/**", "!$test"]
          list-mode: lax
          allow: [tty7/vtgrid]
          deny:
            - {pkg: tty7/}
        only-supervise-sees-protoactor:
          files: ["$all", "!**/actors/supervise/**"]
          deny:
            - {pkg: github.com/asynkron/protoactor-go}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
