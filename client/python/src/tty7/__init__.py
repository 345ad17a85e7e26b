"""Real terminals for scripts and coding agents. `tty7.aio` has the same for asyncio."""

from . import results
from ._protocol import Error, Timeout
from ._sync import Pane, Server, connect, private

__all__ = ["Error", "Pane", "Server", "Timeout", "connect", "private", "results"]
