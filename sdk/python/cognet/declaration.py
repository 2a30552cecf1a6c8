"""What a system reads and writes, and when it runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Sequence

from .tick import Tick
from .values import Component, Json


@dataclass(frozen=True)
class System:
    """A function and its definition, in the form that the robot takes."""

    definition: dict[str, object]
    run: Callable[..., None]
    settings: type | None = None

    def call(self, tick: Tick, values: Json) -> None:
        """Run the function. A setting that the robot did not send has its default."""
        if self.settings is None:
            self.run(tick)
            return
        settings: Any = object.__new__(self.settings)
        for name, value in values.items():
            object.__setattr__(settings, name, _with_tuples(value))  # which a frozen dataclass allows too
        self.run(tick, settings)


def _with_tuples(value: Json) -> Json:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


def system(
    *,
    has_all: Sequence[type[Component]] = (),
    include_resources: Sequence[type[Component]] = (),
    reads: Sequence[type[Component]] = (),
    recalls: Sequence[type[Component]] = (),
    streams: Sequence[type[Component]] = (),
    optional: Sequence[type[Component]] = (),
    writes: Sequence[type[Component]] = (),
    on: Sequence[type[Component] | str] = (),
    runs_after: Sequence[str] = (),
    runs_before: Sequence[str] = (),
    priority: int = 0,
    timeout_ms: int = 0,
    settings: type | None = None,
) -> Callable[[Callable[..., None]], System]:
    """Make a function the system of this file.

    Write the arguments out as literals: the robot reads them without running the file.

    has_all: the system gets the entities that hold all of these.
    include_resources: components on the entity "world".
    reads: components on any entity.
    recalls: components as they were at the end of the last tick, such as its own state.
    streams: components of which it gets every value written since its last run.
    optional: those of the above that may have no writer.
    writes: what it may set and remove.
    on: what runs it: components, "clock" or a beat such as "10hz". By default, a change in what it reads.
    runs_after, runs_before, priority: its place among the other systems.
    timeout_ms: how long a run may take; one second by default.
    settings: a class of this file whose fields have types and defaults. The function then takes an instance
        after the tick, with the values from the config and from cognet tune.
    """
    lists: dict[str, Sequence[type[Component] | str]] = {
        "has_all": has_all, "include_resources": include_resources, "reads": reads, "recalls": recalls,
        "streams": streams, "optional": optional, "writes": writes, "on": on,
        "runs_after": runs_after, "runs_before": runs_before,
    }
    definition: dict[str, object] = {"priority": priority, "timeout_ms": timeout_ms}
    for key, items in lists.items():
        definition[key] = [item if isinstance(item, str) else item.__component__ for item in items]
    return lambda run: System(definition, run, settings)
