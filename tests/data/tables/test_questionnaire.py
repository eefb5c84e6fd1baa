import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from bench.data.tables.questionnaire import generate_questionnaire
from bench.data.tables.read import read_table
from bench.errors import InputError


def test_only_the_items_and_their_sum_tell_the_label():
    data = generate_questionnaire(rows=3000, missing="zero", categories="numbered")
    items = data.table.filter(like="_Score")
    assert data.kind == "generated"
    assert np.array_equal(items.sum(axis=1), data.table["result"])
    assert np.array_equal(items.sum(axis=1) >= 7, data.labels)
    assert 0.25 < data.labels.mean() < 0.45
    for name in data.features.columns.drop([*items, "result"]):
        assert chi2_contingency(pd.crosstab(data.features[name], data.labels)).pvalue > 0.001


def test_rows_depend_on_the_seed_and_not_on_the_columns_dropped():
    whole = generate_questionnaire(seed=1)
    part = generate_questionnaire(seed=1, drop=["result"])
    assert part.features.equals(whole.features.drop(columns="result"))
    assert generate_questionnaire(seed=1).fingerprint == whole.fingerprint
    assert generate_questionnaire(seed=2).fingerprint != whole.fingerprint


def test_the_columns_are_the_real_ones(real_files):
    real = read_table(real_files / "uci" / "Autism-Child-Data.arff")
    assert list(generate_questionnaire().features) == list(real)[:-1]


@pytest.mark.parametrize("options", [{"rows": 3}, {"rows": 10**9}, {"seed": -1}])
def test_unusable_options_are_refused(options):
    with pytest.raises(InputError, match=f"option {next(iter(options))}"):
        generate_questionnaire(**options)
