import os
import re
import subprocess
import sys


def test_every_network_fits_predicts_and_resumes_on_a_simulated_device(request):
    # In a process of its own, since torch cannot forget a device.
    command = [sys.executable, "-m", "pytest", "-q", "-n0", "-p", "no:cacheprovider"]
    ran = subprocess.run(
        [*command, "tests/devices/checks.py"],
        cwd=request.config.rootpath,
        env=os.environ | {"BENCH_TEST_DEVICE": "simulated", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert int(re.search(r"(\d+) passed", ran.stdout)[1]) > 50
