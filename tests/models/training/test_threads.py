import threading

import pytest
import torch

from bench.models.training.threads import map_on_threads, one_thread
from bench.runner.executors.machine import limited_to


@pytest.fixture(autouse=True)
def two_threads():
    with limited_to(2):
        yield


def test_pieces_run_at_once_with_one_thread_each_and_come_back_in_order():
    both = threading.Barrier(2, timeout=30)

    def work(piece):
        both.wait()
        return piece, torch.get_num_threads()

    with one_thread() as threads:
        assert map_on_threads(work, "abcd", threads) == [(piece, 1) for piece in "abcd"]
    assert torch.get_num_threads() == 2


def test_an_inner_use_learns_of_the_threads_that_the_outer_one_withheld():
    with one_thread() as outer, one_thread() as inner:
        assert (outer, inner, torch.get_num_threads()) == (2, 2, 1)
    with limited_to(1), one_thread() as later:
        assert later == 1


def test_an_error_in_a_piece_reaches_the_caller_who_gets_the_threads_back():
    with pytest.raises(ZeroDivisionError), one_thread() as threads:
        map_on_threads(lambda piece: 1 / piece, [1, 0], threads)
    assert torch.get_num_threads() == 2
