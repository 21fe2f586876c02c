"""Generated input for the archive and for every command in the OpenAPI schema. A refusal is fine; a crash is not."""

import json
import os
import random
import re

import pytest

from app.live.world import REAL
from app.rules.refusal import Refusal
from app.store.archive.reading import Archive
from app.store.zips import unzipped
from app.systems.registry import GAMES
from tests.hosting.test_archives import packed, unpacked
from tests.support.populated import attempt_import, export, populate
from tests.support.servers import Client

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
ODD = [None, True, -1, 0, 1, 2**31, 2**63, 10**30, 0.5, 1e308, "", " ", "\0", "a\0b", "../..", "竜", "x" * 301, "<b>"]
ODD += [[], {}, [[]], [None], {"": None}, {"a\0": "b"}, ["1nobody"], "1nobody"]


def places(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(child)


def spoil(row, chance):
    holder, key = chance.choice(list(places(row)))
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD)
    return row


def assert_it_still_plays(gm, hero, board):
    page = f"/campaigns/{gm.campaign}"
    for path in ("", "/recap", "/luck", "/deleted-characters", f"/characters/{hero}/history", f"/maps/{board}/0/0/0"):
        assert gm.request("GET", page + path).status_code < 500, path
    assert gm.request("GET", f"/api{page}/export").status_code == 200
    for kind in ("undo", "undo", "undo", "turn.next"):
        assert gm.attempt(kind).status_code < 500, kind
    gm.state(), gm.log()


@pytest.mark.only_on("postgres")
def test_an_archive_with_any_value_spoiled_is_refused_or_plays(server):
    """On PostgreSQL, which is the stricter about what it stores."""
    account, chance = server.account(), random.Random(1)
    t = populate(account)
    files = unpacked(export(t.gm))
    outcomes = set()
    for _ in range(40 * ROUNDS):
        name = chance.choice([name for name, content in files.items() if ".json" in name and content])
        lines = [files[name]] if name.endswith(".json") else files[name].splitlines()
        number = chance.randrange(len(lines))
        lines[number] = json.dumps(spoil(json.loads(lines[number]), chance)).encode()
        reply = attempt_import(account, packed(files | {name: b"\n".join(lines)}))
        assert reply.status_code in (200, 422), (name, lines[number])
        outcomes.add(reply.status_code)
        if reply.is_success:
            print(name, lines[number])
            assert_it_still_plays(Client(server, account.token, reply.json()["id"]), t.hero, t.map)
    assert outcomes == {200, 422}


@pytest.mark.only_on("sqlite")
def test_an_archive_with_any_bytes_spoiled_is_refused_or_unchanged(server, tmp_path):
    archive, chance, refused = export(populate(server.account()).gm), random.Random(1), 0

    def characters(content):
        with (tmp_path / "archive").open("w+b") as file:
            file.write(content)
            with unzipped(file, "campaign.json", "an archive") as files:
                return Archive(files, "user", REAL).checked().records["characters"]

    original = characters(archive)
    for _ in range(300 * ROUNDS):
        spoiled = bytearray(archive)
        for _ in range(3):
            # Mostly in the table of contents, which no checksum covers.
            spoiled[-1 - chance.randrange(chance.choice([22, 2000, len(archive)]))] = chance.choice([0, 1, 128, 255])
        try:
            assert characters(spoiled) == original
        except Refusal:
            refused += 1
    assert refused


def example(schema, schemas, known, chance, name=""):
    """Mostly what the schema asks for, with the campaign's own ids, so that it gets past the validation."""
    if "$ref" in schema:
        return example(schemas[schema["$ref"].rpartition("/")[2]], schemas, known, chance, name)
    if "const" in schema:
        return schema["const"]
    if chance.random() < 0.06:
        return chance.choice(ODD)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return example(chance.choice(choices), schemas, known, chance, name)
    if "enum" in schema:
        return chance.choice(schema["enum"])
    match schema.get("type"):
        case "object" if "properties" in schema:
            wanted = [key for key in schema["properties"] if key in schema.get("required", ()) or chance.random() < 0.4]
            return {key: example(schema["properties"][key], schemas, known, chance, key) for key in wanted}
        case "object" if isinstance(values := schema.get("additionalProperties"), dict):
            return {chance.choice(known["character"]): example(values, schemas, known, chance)}
        case "array":
            items = schema.get("prefixItems") or [schema.get("items", {})] * chance.randint(
                schema.get("minItems", 0), 3
            )
            return [example(item, schemas, known, chance, name.removesuffix("s")) for item in items]
        case "integer" | "number":
            return chance.choice([schema.get("minimum", -1), schema.get("maximum", 2**40), 1, 2, 6, 100])
        case "boolean":
            return chance.random() < 0.5
        case "string":
            return chance.choice(known.get(name) or [*known["character"], "Words", "sheet.notes", "/r d6"])
    return chance.choice(ODD)


@pytest.mark.only_on("postgres")
@pytest.mark.parametrize("system", [game.id for game in GAMES])
def test_no_command_that_the_schema_suggests_crashes_the_server(server, system):
    t, chance = populate(server.account(), system), random.Random(1)
    schemas = t.gm.request("GET", "/openapi.json").json()["components"]["schemas"]
    commands = [s for s in schemas.values() if system in s.get("x-games", ())]
    commands = [s for s in commands if not s["title"].startswith(("seat.", "safety.")) and "delete" not in s["title"]]
    state, saved = t.gm.state(), 0
    characters = [character["id"] for character in state["characters"]]
    known = {"character": characters, "target": characters, "map": [t.map], "note": [t.handout, t.diary]}
    known |= {"seat": [seat["id"] for seat in state["seats"]], "card": [card["card"] for card in state["cards"]]}
    for number, schema in enumerate(commands * ROUNDS):
        command = example(schema, schemas, known, chance)
        body = command | {"id": f"fuzz\0{number}"} if isinstance(command, dict) else command
        for path in ("preview", "commands"):
            reply = chance.choice([t.gm, t.gm, t.ada]).request(
                "POST", f"/api/campaigns/{t.gm.campaign}/{path}", json=body
            )
            assert reply.is_success or (reply.is_client_error and reply.json()["error"]), body
        saved += reply.is_success
    assert saved > 5
    assert attempt_import(t.gm, export(t.gm)).status_code == 200


@pytest.mark.only_on("postgres")
def test_no_odd_address_crashes_the_server(server):
    gm = server.account().found("d20")
    for path, operations in gm.request("GET", "/openapi.json").json()["paths"].items():
        for odd in ("%00", "%ff", "%E7%AB%9C", "9" * 30):
            for campaign in (odd, gm.campaign):
                address = re.sub(r"{\w+}", odd, path.replace("{campaign_id}", campaign)) + f"?before={odd}"
                for method in operations.keys() - {"delete"}:
                    assert gm.request(method, address, content=odd).status_code < 500, address


@pytest.mark.only_on("sqlite")
def test_what_fuzzing_has_found_stays_mended(server):
    gm = server.account().found("d20")
    board = gm.do("map.create")["map"]
    assert gm.attempt("map.edit", map=board, scale=0).status_code == 422
