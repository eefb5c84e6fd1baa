"""How a long fit tells whoever is watching how far it is."""

from collections.abc import Callable
from contextvars import Context, ContextVar, copy_context

listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda _: None)


def report(fraction: float) -> None:
    listener.get()(fraction)


def step(done: int, total: int) -> Context:
    """A context in which one fit of several reports its progress as that of all."""
    outer, context = listener.get(), copy_context()
    outer(done / total)
    context.run(listener.set, lambda fraction: outer((done + fraction) / total))
    return context
