"""LightGBM for tables with any column names."""

from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.utils import check_consistent_length


class LightGBMClassifier(LGBMClassifier):
    """`LGBMClassifier`, which itself refuses names such as "Age [years]" or "Q1: eye contact"."""

    takes = ("table",)

    def fit(self, X: Any, y: Any, **options: Any) -> "LightGBMClassifier":
        check_consistent_length(X, y)
        return super().fit(_numbered(X), y, **options)

    def predict_proba(self, X: Any, *arguments: Any, **options: Any) -> np.ndarray:
        # `predict` goes through here too.
        return super().predict_proba(_numbered(X), *arguments, **options)


def _numbered(table: Any) -> pd.DataFrame:
    frame = pd.DataFrame(table)
    return frame.set_axis([f"x{column}" for column in range(frame.shape[1])], axis=1)
