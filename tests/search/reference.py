"""The straightforward feature search, and the paper's models and table, for tests and timing."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from omegaconf import OmegaConf
from sklearn.metrics import make_scorer, zero_one_loss
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from bench.config.build import build
from bench.data.tables.uci import load_uci
from bench.models.scalers import ColumnScaler
from bench.search.gorillas import minimize

CONF = Path(__file__).parents[2] / "conf"
MODELS = ("decision_tree", "extra_tree", "lightgbm")


def configured(model, select, seed=0, gorillas=10, iterations=25):
    """The selector that the files in conf/ describe."""
    config = OmegaConf.load(CONF / "model" / f"{model}.yaml")
    config.select = OmegaConf.load(CONF / "select" / f"{select}.yaml")
    config.budget = {"gorillas": gorillas, "iterations": iterations}
    return build(config.select, random_state=seed)


def merged_table(data_dir, columns="all"):
    """The standardized predictors and the labels of the 1,100 questionnaires."""
    drop = OmegaConf.select(OmegaConf.load(CONF / "columns" / f"{columns}.yaml"), "data.drop")
    dataset = load_uci(data_dir, drop=drop or (), missing="zero", categories="numbered")
    return ColumnScaler("standardize").fit_transform(dataset.features), dataset.labels


def shuffled_folds(y, seed=0, count=5):
    return list(StratifiedKFold(count, shuffle=True, random_state=seed).split(y, y))


def grid_search(estimator, grid, X, y, folds, mask):
    """The errors and parameters of one mask, by a whole `GridSearchCV` without its refit."""
    if not mask.any():
        return len(y), None
    scoring = make_scorer(zero_one_loss, normalize=False, greater_is_better=False)
    search = GridSearchCV(
        estimator, grid, scoring=scoring, cv=folds, refit=False, error_score="raise"
    )
    search.fit(X.loc[:, mask], y)
    return round(-search.best_score_ * len(folds)), search.best_params_


@dataclass(frozen=True)
class Choice:
    columns: list
    best_params: dict
    convergence: list

    @classmethod
    def of(cls, selector):
        summary = selector.summary_
        return cls(summary["columns"], selector.best_params_, summary["convergence"])


def straightforward_search(estimator, grid, X, y, folds, **search):
    """The same optimizer, with a `GridSearchCV` for each candidate and no memory."""

    def score(position):
        return grid_search(estimator, grid, X, y, folds, position >= 0.5)

    best = minimize(lambda position, _: score(position)[0], X.shape[1], **search)
    convergence = (len(y) - np.array(best.convergence)) / len(y)
    columns = X.columns[best.position >= 0.5]
    return Choice(columns.tolist(), score(best.position)[1], convergence.tolist())
