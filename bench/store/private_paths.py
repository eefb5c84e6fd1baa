"""Taking the names of a user's own folders out of what is to be published."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from bench.paths import user_path

_FOLDER_SETTING = re.compile(r"(\+*(?:data\.)?(data_dir|out))=(.+)")
# A sweep may have run under another account or on another system, such as a cluster.
_ANY_HOME = r"(?:/home/|/Users/|[A-Za-z]:\\Users\\)[\w.@-]*\w"


class PrivatePaths:
    """The folders that `commands` give as `data_dir` and `out`, and home folders."""

    def __init__(self, commands: Iterable[str]) -> None:
        self._shown: dict[str, str] = {}
        self._add_folder("~", "~")
        for word in sorted({word for command in set(commands) for word in _words(command)}):
            if setting := _FOLDER_SETTING.fullmatch(word):
                key, placeholder, folder = setting[1], setting[2].upper(), setting[3]
                self._shown |= dict.fromkeys((word, shlex.quote(word)), f"{key}={placeholder}")
                self._add_folder(folder.strip("'\""), placeholder)
        known = map(re.escape, sorted(self._shown, key=len, reverse=True))
        # Whole names only: /data is no part of /srv/data, of /data-2 or of /data.csv.
        self._pattern = re.compile(
            rf"(?<![\w./+-])(?:{'|'.join([*known, _ANY_HOME])})(?![\w-]|\.\w)"
        )

    def hide(self, value: Any) -> Any:
        """`value`, as JSON gave it, with DATA_DIR, OUT and ~ in place of those folders."""
        if isinstance(value, dict):
            return {self.hide(key): self.hide(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.hide(item) for item in value]
        if isinstance(value, str):
            return self._pattern.sub(lambda found: self._shown.get(found[0], "~"), value)
        return value

    def _add_folder(self, typed: str, placeholder: str) -> None:
        # A relative path may be an ordinary word, such as "data", and the root is in every path.
        folder = user_path(typed)
        if folder.is_absolute() and folder.name:
            self._shown.setdefault(str(folder), placeholder)


def _words(command: str) -> list[str]:
    """The arguments of a command line, or the quoted texts of a Python call."""
    with suppress(ValueError):
        if command.startswith("python "):
            return shlex.split(command)
    return [text for _, text in re.findall(r"""(['"])(.*?)\1""", command)]
