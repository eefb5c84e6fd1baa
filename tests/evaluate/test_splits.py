from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.core.protocol import Protocol
from bench.errors import InputError
from bench.evaluate.splits import make_splits
from tests.evaluate.datasets import table


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(80, 200), st.integers(0, 1000), st.sampled_from([None, 0.2, 0.3]))
def test_parts_are_disjoint_and_keep_groups_and_copies_on_one_side(n, seed, test_share):
    random = np.random.default_rng(seed)
    groups, copies = random.integers(n, size=n).astype(str), np.arange(n)
    copies[:10] = random.integers(10, n, size=10)
    data = table(n, groups=groups, copies=copies, sites=random.integers(12, size=n).astype(str))
    splits = make_splits(data, Protocol("sound", test_share=test_share, repeats=2), seed)
    for split in splits:
        assert not (split.test & split.validation).any()
        for part in (split.test, split.validation):
            assert part.any()
            for link in (groups, copies):
                assert not set(link[part]) & set(link[~part])
    if test_share is None:
        assert (sum(split.test.astype(int) for split in splits) == 2).all()


def test_each_site_and_class_is_held_out_in_proportion():
    sites = np.repeat(list("abcd"), [400, 250, 200, 21])
    data = table(871, sites=sites)
    for split in make_splits(data, Protocol("sound", test_share=0.2, repeats=5), 0):
        assert (split.test.sum(), split.validation.sum()) == (175, 87)
        for site in "abcd":
            for label in (0, 1):
                cell = (sites == site) & (data.labels == label)
                assert abs(split.test[cell].sum() - 0.2 * cell.sum()) < 1.5


def test_splits_depend_on_the_seed_but_not_on_features_or_the_number_of_repeats():
    def tests(data, repeats, seed):
        return [s.test.tolist() for s in make_splits(data, Protocol("p", repeats=repeats), seed)]

    data = table()
    narrower = replace(data, features=data.features[["x1"]])
    assert tests(data, 1, 0) == tests(narrower, 3, 0)[:5]
    assert tests(data, 1, 0) != tests(data, 1, 1)
    assert tests(data, 2, 0)[5:] != tests(data, 1, 1)


def test_a_protocol_that_ignores_groups_splits_them():
    groups = np.repeat(np.arange(30), 4).astype(str)
    (split,) = make_splits(
        table(groups=groups), Protocol("p", test_share=0.3, keep_groups=False), 0
    )
    assert set(groups[split.test]) & set(groups[~split.test])


@pytest.mark.parametrize(
    "data",
    [
        table(3),
        table(40, labels=(np.arange(40) < 2).astype(int)),
        table(40, groups=np.repeat(["a", "b"], 20)),
    ],
)
def test_too_little_to_split_is_refused(data):
    with pytest.raises(InputError, match="too few"):
        make_splits(data, Protocol("sound"), 0)
