"""Puts every command of every game into the OpenAPI schema. Which apply depends on the campaign's game."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from app.systems.registry import GAMES
from app.table.commands.registry import LONGEST_ID, commands

REF = "#/components/schemas/{model}"


def json_body(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def body_of(model: type[BaseModel]) -> dict[str, Any]:
    return json_body(model.model_json_schema())


def command_body() -> dict[str, Any]:
    return json_body({"$ref": REF.format(model="Command")})


def with_commands(app: FastAPI) -> dict[str, Any]:
    schema = FastAPI.openapi(app)
    schemas = schema.setdefault("components", {}).setdefault("schemas", {})
    if "Command" in schemas:
        return schema
    games = {
        command: [g.id for g in GAMES if command in commands(g).values()]
        for g in GAMES
        for command in commands(g).values()
    }
    refs, definitions = models_json_schema([(command, "validation") for command in games], ref_template=REF)
    schemas |= definitions["$defs"]
    for command in games:
        ref = refs[command, "validation"]
        described = schemas[ref["$ref"].rpartition("/")[2]]
        described["title"], described["x-games"] = command.model_fields["type"].default, games[command]
        described["properties"]["id"] = {"type": "string", "minLength": 1, "maxLength": LONGEST_ID}
        described["required"] = ["id", "type", *described.get("required", [])]
    schemas["Command"] = {"anyOf": list(refs.values())}
    return schema
