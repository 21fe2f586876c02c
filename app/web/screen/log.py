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
    """The entries that the viewer may see."""
    drawn = lately.derive(None, (entries,), lambda: [(entry.audience, both_ways(entry)) for entry in entries])
    return "".join([html[viewer.gm] for audience, html in drawn if audience is None or viewer.sees(audience)])


def both_ways(entry: Entry) -> tuple[str, str]:
    """As players read it, and as GMs do. Usually only the buttons differ."""
    whole, lines = macro("table/log.html:entry"), macro("table/log.html:lines")
    theirs, gms = entry_view(entry, False), entry_view(entry, True)
    body = lines(theirs.lines)
    return whole(theirs, False, body), whole(gms, False, body if gms.lines == theirs.lines else "")
