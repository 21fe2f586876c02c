"""New and changed entries of the log."""

from collections.abc import Sequence

from app.rules.log import Entry
from app.table.views.log import entry_view
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory
from app.web.templates import macro

# One for the server, because it only has to last while one room tells its seats.
lately = Memory()


def entries_html(entries: Sequence[Entry], viewer: Viewer) -> str:
    """The entries that the viewer may see, rendered once for all GMs and once for everyone else."""
    gm = viewer.gm
    drawn: dict[str, str] = lately.derive(gm, (entries,), dict)
    seen = [entry for entry in entries if entry.audience is None or viewer.sees(entry.audience)]
    for entry in seen if len(drawn) < len(entries) else ():
        if entry.id not in drawn:
            drawn[entry.id] = macro("table/log.html:entry")(entry_view(entry, gm))
    return "".join([drawn[entry.id] for entry in seen])
