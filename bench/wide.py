"""Every page, route and CLI command, at a usual size and at ten times that. The slowest come first."""

import io
import random
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from PIL import Image

from bench import servers
from bench.report import heading, row
from bench.servers import Server
from bench.sizes import grow_log
from bench.tables import Table, new_table

CHARACTERS, ENTRIES, NOTES, MEGAPIXELS = 30, 5000, 20, 1.2
ids = count()


def photo(megapixels: float) -> bytes:
    side, file = int((megapixels * 1e6) ** 0.5), io.BytesIO()
    Image.effect_noise((side // 8, side // 8), 60).resize((side, side)).convert("RGB").save(file, "JPEG")
    return file.getvalue()


def things(server: Server, table: Table, scale: int) -> dict[str, Callable[[], object]]:
    page, api, rng = f"/campaigns/{table.id}", f"/api/campaigns/{table.id}", random.Random(3)
    hero, npc, folder = table.seats[1].characters[0], table.gm.characters[-1], Path(server.env["TABLEKEEP_DATA"])

    def get(path: str, token: str | None = None) -> Callable[[], object]:
        return lambda: server.ask("GET", path, token)

    def do(kind: str, **fields: Any) -> Any:
        return server.ask("POST", f"{api}/commands", json={"id": f"w{next(ids)}", "type": kind, **fields}).json()

    def there_and_back(kind: str, **fields: Any) -> Callable[[], object]:
        return lambda: (do(kind, **fields), do("undo"))

    def upload(path: str, content: bytes) -> Callable[[], object]:
        return lambda: server.ask("POST", path, files={"file": ("file", content)})

    def big_dice() -> str:
        return f"/r {rng.randint(3, 5) * scale}d{rng.choice([6, 8, 10])}kh3+{rng.randint(1, 99)}"

    for number in range(NOTES * scale):
        note = do("note.create", name=f"Note {number}", body="A **grim** place, with:\n\n- rats\n- more rats\n\n" * 30)[
            "note"
        ]
    picture, archive = photo(MEGAPIXELS * scale), server.ask("GET", f"{api}/export").content
    character_file = server.ask("GET", f"{api}/characters/{hero}/file").content
    tray = f'{{"type": "attack", "character": "{hero}"}}'
    return {
        "Page: the GM's table": get(page),
        "Page: a player's table": get(page, table.seats[1].token),
        "Page: home": get("/"),
        "Page: rules": get(f"{page}/rules"),
        "Page: an attack's tray": lambda: server.ask("POST", f"{page}/tray", data={"command": tray}),
        "Page: a sheet's history": get(f"{page}/characters/{hero}/history"),
        "Page: odds of a typed roll": lambda: server.ask("POST", f"{page}/reading", data={"text": big_dice()}),
        "Page: a search that finds nothing": lambda: server.ask("POST", f"{page}/search", data={"words": "kraken"}),
        "Page: recap": get(f"{page}/recap?session=2"),
        "Page: everyone's dice, all sessions": get(f"{page}/luck?session=0"),
        "API: state": get(api),
        "API: log": get(f"{api}/log"),
        "API: preview": lambda: server.ask(
            "POST", f"{api}/preview", json={"type": "check.quick", "bonus": rng.randint(0, 9)}
        ),
        "API: a roll": lambda: do("chat.send", text=big_dice()),
        "API: ask the party, and undo": there_and_back("check.ask", test="lore"),
        "API: add 4 NPCs, and undo": there_and_back("npc.add", source=npc, count=4),
        "API: a new adventure, and undo": there_and_back("clock.start", clock="adventure"),
        "API: change an option, and undo": there_and_back("campaign.edit", field="options.luck", value=4),
        "API: show a handout, and undo": there_and_back("note.show", note=note, everyone=True),
        "API: upload a picture": upload(f"{api}/notes/{note}/pictures", picture),
        "API: upload a map": upload(f"{api}/scenes", picture),
        "API: load a character": upload(f"{api}/characters", character_file),
        "API: export": get(f"{api}/export"),
        "API: import": upload("/api/campaigns/import", archive),
        "CLI: user token": lambda: server.cli("user", "token", f"GM {server.port}"),
        "CLI: campaign export": lambda: server.cli("campaign", "export", table.id, str(folder / f"{next(ids)}.zip")),
        "CLI: backup": lambda: server.cli("backup", str(folder / f"{next(ids)}.zip")),
    }


def milliseconds(thing: Callable[[], object]) -> float:
    taken: list[float] = []
    while len(taken) < 5 and sum(taken) < 3000:
        began = time.perf_counter()
        thing()
        taken.append((time.perf_counter() - began) * 1000)
    return median(taken)


async def wide(seconds: float, only: str) -> None:
    times: dict[str, list[float]] = {}
    for scale in (1, 10):
        with servers.tablekeep() as server:
            table = await new_table(server, "d20", CHARACTERS * scale)
            await grow_log(server, table, ENTRIES * scale)
            table.leave()
            for name, thing in things(server, table, scale).items():
                if only.lower() in name.lower():
                    times.setdefault(name, []).append(milliseconds(thing))
    heading("What", "Usual", "Ten times")
    for name, (usual, large) in sorted(times.items(), key=lambda item: -item[1][1]):
        row(name, f"{usual:,.0f} ms", f"{large:,.0f} ms")
