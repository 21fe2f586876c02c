"""Parts of a page, each rendered at most once however many seats are shown it."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from operator import is_
from typing import Any, TypeVar

from markupsafe import Markup

from app.web.templates import macro

T = TypeVar("T")
serials = count()


class Part:
    """One element, drawn by a macro from a view. `template` is a file and a macro in it: `table/log.html:entry`."""

    __slots__ = ("children", "html", "id", "patch", "serial", "template", "view")

    def __init__(self, part_id: str, template: str, view: Any, children: Sequence["Part"] = ()) -> None:
        self.id, self.template, self.view, self.children = part_id, template, view, children
        self.serial = next(serials)
        self.html: str | None = None
        self.patch: tuple[int, str] = (self.serial, "")

    def __html__(self) -> str:
        if self.html is not None:
            return self.html
        html = macro(self.template)(self)
        if len(self.children) < 2:  # A container would only hold its children's text a second time.
            self.html = html
        return html

    @property
    def inside(self) -> Markup:
        return Markup("".join([child.__html__() for child in self.children]))

    def since(self, old: "Part | None") -> str:
        """The HTML that turns a page showing `old` into one showing this."""
        if old is self:
            return ""
        if old is None:
            return str(self.__html__())
        if self.patch[0] != old.serial:
            same_frame = (
                self.template == old.template and len(self.children) == len(old.children) and self.view == old.view
            )
            changed = [pair for pair in zip(self.children, old.children, strict=False) if pair[0] is not pair[1]]
            if same_frame and all(new.id == was.id for new, was in changed):
                self.patch = old.serial, "".join([new.since(was) for new, was in changed])
            else:
                self.patch = old.serial, self.since(None)
        return self.patch[1]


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
