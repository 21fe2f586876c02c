"""Parts of a page, each rendered at most once however many seats are shown it."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from operator import is_
from typing import Any, TypeVar

from markupsafe import Markup

from app.web.templates import macro

T = TypeVar("T")


class Part:
    """One element, drawn by a macro from a view. `template` is a file and a macro in it: `table/log.html:entry`."""

    __slots__ = ("children", "id", "template", "view")

    def __init__(self, part_id: str, template: str, view: Any, children: Sequence["Part"] = ()) -> None:
        self.id, self.template, self.view, self.children = part_id, template, view, children

    def __html__(self) -> str:
        # Keeping a container's text would only hold its children's a second time.
        return html_of(self) if len(self.children) < 2 else macro(self.template)(self)

    @property
    def inside(self) -> Markup:
        return Markup("".join([child.__html__() for child in self.children]))

    def since(self, old: "Part | None") -> str:
        """The HTML that turns a page showing `old` into one showing this."""
        return "" if old is self else str(self.__html__()) if old is None else patch(old, self)


# Text is kept for the whole server and not on each part, so that a quiet table holds none.
@lru_cache(maxsize=12_000)
def html_of(part: Part) -> str:
    return macro(part.template)(part)


@lru_cache(maxsize=128)
def patch(old: Part, new: Part) -> str:
    same_frame = new.template == old.template and len(new.children) == len(old.children) and new.view == old.view
    changed = [pair for pair in zip(old.children, new.children, strict=False) if pair[0] is not pair[1]]
    if same_frame and all(was.id == now.id for was, now in changed):
        return "".join([patch(was, now) for was, now in changed])
    return new.since(None)


class Memory:
    """Keeps the last of everything that was worked out for a room's screens."""

    def __init__(self) -> None:
        self.results: dict[Hashable, tuple[Sequence[object], Any]] = {}
        self.parts: dict[Hashable, Part] = {}

    def derive(self, key: Hashable, inputs: Sequence[object], work_out: Callable[[], T]) -> T:
        """Worked out again only if one of the inputs is a different object. Records never change, so that is enough."""
        last = self.results.get(key)
        if last is None or not all(map(is_, last[0], inputs)):
            last = self.results[key] = inputs, work_out()
        return last[1]

    def part(self, lens: Hashable, part_id: str, template: str, view: Any, children: Sequence[Part] = ()) -> Part:
        """The same object as last time, if it would look the same. `lens` names who shares it."""
        last = self.parts.get((lens, part_id))
        if last is None or last.template != template or last.children != children or last.view != view:
            last = self.parts[lens, part_id] = Part(part_id, template, view, children)
        return last
