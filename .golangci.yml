version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, copyloopvar, nolintlint]
  settings:
    depguard:
      rules:
        front-ends-reach-a-server-only-through-client:
          files: ["**/cli/**", "**/client/**", "!$test"]
          deny:
            - {pkg: tty7/actors}
            - {pkg: tty7/ptyio}
            - {pkg: tty7/internal/store}
            - {pkg: tty7/internal/git}
            - {pkg: tty7/internal/session}
        nothing-below-a-front-end-knows-one:
          files: ["**/actors/**", "**/client/**", "**/ptyio/**", "**/internal/**", "!$test"]
          deny:
            - {pkg: tty7/cli$}
            - {pkg: tty7/cli/}
        rules-know-no-actor-and-no-client:
          files: ["**/ptyio/**", "**/messages/**", "**/internal/**", "!$test"]
          deny:
            - {pkg: tty7/actors}
            - {pkg: tty7/client}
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
