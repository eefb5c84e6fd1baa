"""Lists, counts and suggestions in sentences."""

from collections.abc import Iterable
from difflib import get_close_matches


def listed(items: Iterable[object], last: str = "and", limit: int = 12) -> str:
    """Distinct items as "a, b and c", with a count in place of those past `limit`."""
    words = list(dict.fromkeys(map(str, items)))
    if len(words) > limit + 1:
        words[limit:] = [f"{len(words) - limit:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(typed: str, names: Iterable[object], prefix: str = "") -> str:
    """A sentence to append, if one of `names` is close to what was typed, in any case."""
    spelled = {str(name).lower(): name for name in names}
    close = get_close_matches(str(typed).lower(), spelled, n=1)
    return f" Did you mean {prefix}{spelled[close[0]]}?" if close else ""
