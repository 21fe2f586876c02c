"""The battle map."""

from app.table.state import State
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part


def parts(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    return []
