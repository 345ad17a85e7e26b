package actors

import "tty7/messages"

func init() { toPane[messages.SetTheme]() }
