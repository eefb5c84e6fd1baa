"""All checks and benchmarks of a CUDA GPU. They need no network and no data.

python -m tests.devices
"""

import os
import subprocess
import sys
import time

from bench.errors import InputError
from bench.models.training.device import check_presence

try:
    check_presence("cuda")
except InputError as absent:
    sys.exit(str(absent))
started, environment = time.monotonic(), os.environ | {"BENCH_TEST_DEVICE": "cuda"}
commands = [
    ["pytest", "-q", "--tb=short", "--dist=load", "tests/devices/checks.py"],
    ["tests.speed.gpu"],
]
statuses = [
    subprocess.run([sys.executable, "-m", *c], env=environment).returncode for c in commands
]
print(f"{'Failed' if any(statuses) else 'Passed'} in {time.monotonic() - started:.0f} s.")
sys.exit(any(statuses))
