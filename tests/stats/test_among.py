import numpy as np
import pytest

from bench.core.predictions import among


@pytest.mark.parametrize("kinds", [(int, int), (str, str), (object, object), (str, object)])
@pytest.mark.parametrize("size", [0, 1, 40])
def test_it_agrees_with_numpy(kinds, size):
    rng = np.random.default_rng(size)
    values, others = (
        rng.integers(50, size=n).astype(str).astype(kind)
        for n, kind in zip((60, size), kinds, strict=True)
    )
    np.testing.assert_array_equal(among(values, others), np.isin(values, others), strict=True)


def test_objects_are_not_compared_pair_by_pair():
    compared = []

    class Name(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            compared.append(other)
            return str.__eq__(self, other)

    values, others = (np.array([Name(n) for n in range(k, 300)], object) for k in (0, 100))
    assert among(values, others).sum() == 200
    assert len(compared) <= 300
