"""Where, when and with what a result was made."""

import platform
import subprocess
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_info

from bench.resources import PACKAGE
from bench.runner.sources import LIBRARIES, version


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def provenance(
    command: str, threads: int | None = None, devices: Iterable[str] = ()
) -> dict[str, Any]:
    """Call it after the fit: it lists the libraries that are loaded by then.

    `threads` is the limit that the fit ran under, if it had one. `devices` are its networks'.
    """
    loaded = tuple(package for module, package in LIBRARIES.items() if module in sys.modules)
    device = ", ".join(sorted(devices)) or "cpu"
    return {**_environment(loaded, threads), "device": device, "command": command, "time": now()}


@cache
def _environment(libraries: tuple[str, ...], threads: int | None) -> dict[str, Any]:
    torch = sys.modules.get("torch")
    pools = [pool["num_threads"] for pool in threadpool_info()]
    found = max(pools, default=1) if torch is None else torch.get_num_threads()
    return {
        "commit": _commit(),
        "versions": {"python": platform.python_version()}
        | {package: version(package) for package in ("bench", *libraries)},
        "hardware": f"{_processor()}, {platform.system()}",
        "threads": threads or found,
    }


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor() or platform.machine()


def _commit() -> str | None:
    """The checkout's commit, marked if files differ from it; None for an installed wheel."""
    if not (PACKAGE.parent / ".git").exists():
        return None
    describe = ["git", "-C", str(PACKAGE), "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None
