from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from bench.core.protocol import Protocol
from bench.store.parquet import read_result, write_result
from tests.evaluate.datasets import table
from tests.evaluate.test_loop import evaluate

ASKING = Protocol("p", test_share=0.3, score_epochs=True)


def boosting(stages):
    return GradientBoostingClassifier(n_estimators=stages, learning_rate=0.5, random_state=0)


def test_each_epoch_equals_a_fit_that_stopped_there_and_survives_the_store(tmp_path):
    data = table()
    (result,) = evaluate(data, {"fit": boosting(6)}, ASKING)
    train = result.seen["fit"]
    stopped = [
        boosting(stages)
        .fit(data.features[train], data.labels[train])
        .predict(data.features[~train])
        for stages in range(1, 7)
    ]
    assert len(np.unique(stopped, axis=0)) > 2
    write_result(result, tmp_path / "result")
    np.testing.assert_array_equal(read_result(tmp_path / "result").by_epoch, stopped)
    np.testing.assert_array_equal(result.test.predicted, stopped[-1])


def test_nothing_is_recorded_unless_the_protocol_asks_and_the_model_can(tmp_path):
    (unasked,) = evaluate(table(), {"fit": boosting(2)}, replace(ASKING, score_epochs=False))
    (unable,) = evaluate(table(), {"fit": LogisticRegression()}, ASKING)
    write_result(unable, tmp_path / "result")
    assert unasked.by_epoch is None and read_result(tmp_path / "result").by_epoch is None


class Probabilities(LogisticRegression):
    def staged_predict(self, X):
        yield self.predict_proba(X)[:, 1]


def test_stages_that_are_not_classes_are_refused():
    with pytest.raises(ValueError, match="0 or 1 for each row after each epoch"):
        evaluate(table(), {"fit": Probabilities()}, ASKING)
