"""Puts one platform's programs in the wheel, as scripts, so that `tty7` starts with no Python in between."""

import os
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Programs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + os.environ["TTY7_PLATFORM"]
        for name in ("tty7", "tty7-server", "tty7-app"):
            build_data["shared_scripts"][os.path.join(os.environ["TTY7_PROGRAMS"], name)] = name
