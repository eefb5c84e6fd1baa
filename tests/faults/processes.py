"""Sweeps in processes of their own, which a test can signal and kill.

They are forked from a server that has imported the libraries, which saves seconds each.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from bench.cli.main import main
from bench.store.manifest import read_sweep

SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload(
    ["pytest", "bench.cli.sweep", "bench.evaluate.loop", "bench.models.cnng.classifier"]
)
PATIENCE = 300  # seconds, for a busy machine
OWN = ["+experiment=custom", "-m", "--config-dir", str(Path(__file__).parent / "conf")]
PROBE = [*OWN, "model=probe", "data.rows=80"]


class Command:
    """`python -m bench ARGUMENTS` in `folder`, leading a process group as in a terminal."""

    def __init__(self, folder, *arguments, prepare=None, **environment):
        self.log = folder / f"{uuid.uuid4().hex}.txt"
        details = (folder, arguments, self.log, prepare, os.environ | environment)
        self.process = SERVER.Process(target=_run, args=details)
        self.process.start()

    @property
    def printed(self):
        return self.log.read_text()

    def wait_for(self, condition):
        def met():
            alive, answer = self.process.is_alive(), condition()
            assert answer or alive, self.printed
            return answer

        until(met)

    def ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def signal_parent(self, number):
        os.kill(self.process.pid, number)

    def status(self):
        """The exit status, once nothing that the command started is left."""
        try:
            self.process.join(PATIENCE)
            until(lambda: not _group_lives(self.process.pid))
        finally:
            if _group_lives(self.process.pid):
                os.killpg(self.process.pid, signal.SIGKILL)
        assert "Traceback" not in self.printed, self.printed
        return self.process.exitcode


def finish(folder, *arguments, status=0, **options):
    command = Command(folder, *arguments, **options)
    assert command.status() == status, command.printed
    return command.printed


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def fits(folder):
    """A line for each fit that the probe began: its name and its split's seed."""
    log = folder / "fits.log"
    return log.read_text().splitlines() if log.exists() else []


def stored(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/store/results/*/*.parquet")}


def arms(folder):
    last = max(folder.glob("*/*/report.html")).parent
    return {arm.name.removeprefix("probe/"): arm for arm in read_sweep(last).arms}


def scores(folder):
    found = {name: [p.scores.tolist() for p in a.predictions] for name, a in arms(folder).items()}
    assert all(found.values())
    return found


def litter(folder):
    return [*folder.rglob("*.part"), *folder.glob("*/store/unfinished/*")]


def _group_lives(group):
    table = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True)
    rows = map(str.split, table.stdout.splitlines())
    return any(int(number) == group and not state.startswith("Z") for number, state in rows)


def _run(folder, arguments, log, prepare, environment):
    os.setsid()
    os.chdir(folder)
    os.environ.update(environment)
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)
    with log.open("a") as file:
        os.dup2(file.fileno(), 1), os.dup2(file.fileno(), 2)
    # A background job inherits that Ctrl-C is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if prepare is not None:
        prepare()
    sys.exit(main(list(arguments)))
