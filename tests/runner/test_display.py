import pytest

from bench.runner.display import Pace


def test_a_jobs_estimate_comes_from_its_own_splits_after_the_first():
    pace = Pace(splits=10)
    seen = [(0, 0), (0, 500), (1, 600), (1, 605), (2, 610), (2, 614), (4, 630), (4, 700)]
    left = [pace.seconds_left(done, now) for done, now in seen]
    assert left == [None] * 4 + [pytest.approx(seconds) for seconds in (80, 76, 60)] + [None]
