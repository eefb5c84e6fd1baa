"""What moved between two snapshots."""

from dataclasses import dataclass

from bench.check.snapshot import CHECK, SKIPPED, Snapshot, Value


@dataclass(frozen=True)
class Move:
    """None stands for an entry that one side lacks."""

    name: str
    expected: Value | None
    found: Value | None

    @property
    def cells(self) -> tuple[str, str, str]:
        return self.name, _shown(self.expected), _shown(self.found)


def moves(expected: Snapshot, found: Snapshot, tolerance: float) -> list[Move]:
    """Changed judgements come first, then scores by how far they moved."""
    every = [Move(name, expected.get(name), found.get(name)) for name in sorted(expected | found)]
    moved = [move for move in every if not _distance(move) <= tolerance]
    return sorted(moved, key=_distance, reverse=True)


def drift(expected: Snapshot, found: Snapshot) -> float:
    """The largest move of any score that both have."""
    shared = (Move(name, expected[name], found[name]) for name in expected.keys() & found.keys())
    return max((gap for gap in map(_distance, shared) if gap < float("inf")), default=0.0)


def _distance(move: Move) -> float:
    before, after = move.expected, move.found
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        gaps = [abs(a - b) for a, b in zip(before, after, strict=True)]
        # NaN compares as neither near nor far, and max would pass over it.
        return max(gaps, default=0.0) if all(gap >= 0 for gap in gaps) else float("inf")
    if before is None and after == SKIPPED and move.name.startswith(CHECK):
        return 0.0  # A later version may list more checks, and one that did not run says nothing.
    return 0.0 if before == after else float("inf")


def _shown(value: Value | None) -> str:
    if isinstance(value, list):
        first, *ends = (f"{number:.4f}" for number in value)
        return f"{first} ({' to '.join(ends)})" if ends else first
    return "(absent)" if value is None else value
