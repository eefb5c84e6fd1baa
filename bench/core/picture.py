"""A picture that is kept with a sweep."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    """A figure of the data, drawn while they were at hand. `png` is in Base64."""

    title: str
    caption: str
    alt: str
    png: str
