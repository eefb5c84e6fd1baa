"""A user's model that logs each fit, records where it ran, and misbehaves on request."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from threadpoolctl import threadpool_info


class Probe(ClassifierMixin, BaseEstimator):
    def __init__(self, act="fit", random_state=None):
        self.act, self.random_state = act, random_state

    def fit(self, X, y):
        with suppress(KeyboardInterrupt if self.act == "swallow" else ()):
            with Path("fits.log").open("a") as log:
                log.write(f"{self.act} {self.random_state}\n")
            time.sleep({"hang": 3600, "swallow": 3600, "pause": 0.05}.get(self.act, 0))
        while self.act == "wait" and not Path("go").exists():
            time.sleep(0.02)
        if self.act == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.act == "expire":  # as submitit's handler does when the last of the time is up
            from submitit.core.utils import UncompletedJobError

            raise UncompletedJobError("Job not requeued because: timed-out too many times.")
        if self.act == "network":  # Workers with a GPU are for code that imports torch.
            import torch  # noqa: F401
        if self.act == "raise":
            raise ArithmeticError("on request")
        self.classes_ = np.array([0, 1])
        self.summary_ = {
            "gpu": os.environ.get("CUDA_VISIBLE_DEVICES"),
            "pools": [pool["num_threads"] for pool in threadpool_info()],
        }
        return self

    def decision_function(self, X):
        return np.random.default_rng(self.random_state).normal(size=len(X))

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)
