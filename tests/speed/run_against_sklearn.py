"""`bench.run`, with its checks and its report, against `cross_validate` of the same pipeline.

    python -m tests.speed.run_against_sklearn [RUNS]

Each figure is the median CPU time of a whole process on one thread, imports included. The data are
generated. Exits 1 if a first run takes more than `TARGET` times as long as scikit-learn.
"""

import compileall
import os
import resource
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

from bench.resources import PACKAGE

TARGET = 1.5
SIZES = ((1_000, 20), (100_000, 50))
STUDY = """
import numpy as np, pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(0)
y = random.permutation({rows}) % 2
X = pd.DataFrame(random.normal(0.15 * y[:, None], size=({rows}, {columns}))).add_prefix("x")
X.loc[random.random({rows}) < 0.1, "x0"] = np.nan
model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
"""
SKLEARN = """
from sklearn.model_selection import StratifiedKFold, cross_validate
cross_validate(model, X, y, cv=StratifiedKFold(5, shuffle=True), scoring=["accuracy", "roc_auc"])
"""
BENCH = "import bench; bench.run(model, X, y)"


def cpu_seconds(code, folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", code]
    subprocess.run(command, cwd=folder, env=one_thread, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(runs):
    compileall.compile_dir(PACKAGE, quiet=1)  # as pip does, and has done for scikit-learn
    print("| rows x columns | cross_validate | bench.run | ratio | its rerun |")
    ratios = []
    for rows, columns in SIZES:
        study, seconds = STUDY.format(rows=rows, columns=columns), []
        for _ in range(runs):
            with TemporaryDirectory() as folder:
                seconds.append(
                    [cpu_seconds(study + end, folder) for end in (SKLEARN, BENCH, BENCH)]
                )
        plain, first, again = map(median, zip(*seconds, strict=True))
        ratios.append(first / plain)
        cells = f"{plain:.2f} s | {first:.2f} s | {ratios[-1]:.2f}x | {again:.2f} s"
        print(f"| {rows:,} x {columns} | {cells} |")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 5))
