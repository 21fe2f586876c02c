"""Markdown as users write it. Raw HTML stays text, and no image is loaded from another host."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True}).disable("image")


def markdown(text: str) -> Markup:
    return Markup(parser().render(text))
