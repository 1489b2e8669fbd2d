"""What the workers can run. Each app fills this in from its `tasks` module.

A job's row holds a name from here, so the function behind it can move. Names and argument names are
stored: changing one takes a migration.
"""

from collections.abc import Callable
from typing import TypeVar

Handler = TypeVar("Handler", bound=Callable[..., object])
Sweep = Callable[[], None]

handlers: dict[str, Callable[..., object]] = {}
can_wait: set[str] = set()
sweeps: list[Sweep] = []


def job(name: str, in_background: bool = False) -> Callable[[Handler], Handler]:
    """Marks the function that runs the jobs of this name. Its arguments and result are JSON.

    Jobs `in_background` come by the dozen with nobody asking, so the others go first.
    """
    if in_background:
        can_wait.add(name)

    def register(handler: Handler) -> Handler:
        if name in handlers:
            raise ValueError(f"Two jobs are named {name!r}.")
        handlers[name] = handler
        return handler

    return register


def sweep(duty: Sweep) -> Sweep:
    """Marks a function that is run every few seconds, on any worker."""
    sweeps.append(duty)
    return duty
