# packaging/dist sets the variables and runs nfpm in a tree that was staged for /usr.
name: tty7
version: ${DEB_VERSION}
version_schema: none
arch: ${ARCH}
section: utils
maintainer: The tty7 maintainers <tty7@localhost>
description: |
  terminal server for scripts and coding agents
  tty7 keeps terminals in a server, where scripts and coding agents can type
  into them, read them and wait for them.
suggests: [openssh-client, git]
contents:
  - {src: bin/*, dst: /usr/bin/}
  - {src: share/man/man1/*, dst: /usr/share/man/man1/}
  - {src: share/doc/tty7, dst: /usr/share/doc/tty7, type: tree}
  - {src: share/bash-completion/completions/tty7, dst: /usr/share/bash-completion/completions/}
  - {src: share/zsh/site-functions/_tty7, dst: /usr/share/zsh/vendor-completions/}
  - {src: share/fish/vendor_completions.d/tty7.fish, dst: /usr/share/fish/vendor_completions.d/}
  - {src: share/systemd/user/tty7.service, dst: /usr/lib/systemd/user/}
