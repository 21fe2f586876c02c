"""Parts of a page, each rendered at most once however many seats are sent it."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from operator import is_
from typing import Any, TypeVar

from markupsafe import Markup

from app.web.compiler import safe
from app.web.templates import macro

T = TypeVar("T")


class Part:
    """One element, drawn by a macro from a view. `template` is a file and a macro in it: `table/log.html:entry`."""

    __slots__ = ("children", "id", "template", "view")

    def __init__(self, part_id: str, template: str, view: Any, children: Sequence["Part"] = ()) -> None:
        self.id, self.template, self.view, self.children = part_id, template, view, children

    def __html__(self) -> str:
        return macro(self.template)(self)

    @property
    def inside(self) -> Markup:
        return safe("".join([child.__html__() for child in self.children]))

    def since(self, old: "Part | None") -> str:
        """The HTML that turns a page showing `old` into one showing this."""
        return "" if old is self else shared_patch(old, self)


class Lasting(Part):
    """A part that is sent again and again, so that its text is worth keeping."""

    __slots__ = ()

    def __html__(self) -> str:
        return kept_html(self)


# For the whole server and not on each part, so that a quiet table holds no text.
kept_html = lru_cache(maxsize=15_000)(Part.__html__)


def patch(old: Part | None, new: Part) -> str:
    if old and new.children and len(new.children) == len(old.children) and new.template == old.template:
        changed = [(was, now) for was, now in zip(old.children, new.children, strict=True) if was is not now]
        if new.view == old.view and all(was.id == now.id for was, now in changed):
            return "".join([patch(was, now) for was, now in changed])
    return str(new.__html__())


# It only has to last while one room tells its seats.
shared_patch = lru_cache(maxsize=32)(patch)


class Memory:
    """Keeps the last of everything that was worked out for a room's screens."""

    def __init__(self) -> None:
        self.results: dict[Hashable, tuple[Sequence[object], Any]] = {}
        self.parts: dict[Hashable, Part] = {}
        self.keepers: dict[Hashable, Any] = {}

    def derive(self, key: Hashable, inputs: Sequence[object], work_out: Callable[[], T]) -> T:
        """Worked out again only if one of the inputs is a different object. Records never change, so that is enough."""
        last = self.results.get(key)
        if last is None or not all(map(is_, last[0], inputs)):
            last = self.results[key] = inputs, work_out()
        return last[1]

    def keeper(self, kind: Callable[..., T], *lens: bool) -> T:
        """The room's one object of this kind; or, given whether it is for GMs, its one for them or for players."""
        found: T = self.keepers.get((kind, lens)) or self.keepers.setdefault((kind, lens), kind(*lens))
        return found

    def part(
        self,
        lens: Hashable,
        part_id: str,
        template: str,
        view: Any,
        children: Sequence[Part] = (),
        kind: type[Part] = Part,
    ) -> Part:
        """The same object as last time, if it would look the same. `lens` names who shares it."""
        last = self.parts.get((lens, part_id))
        if last is None or last.template != template or last.children != children or last.view != view:
            last = self.parts[lens, part_id] = kind(part_id, template, view, children)
        return last
