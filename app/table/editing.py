"""Editing a record one field at a time, by a dotted path such as `sheet.stats.vigor`."""

from collections.abc import Collection
from typing import Annotated, Any, TypeVar

from pydantic import Field, JsonValue, ValidationError

from app.rules.fields import Model, RecordT
from app.rules.refusal import Conflict, NotFound, explain
from app.rules.system import Json
from app.table.draft import Draft
from app.table.journal import ABSENT, holder

ModelT = TypeVar("ModelT", bound=Model)
Path = Annotated[str, Field(max_length=200, description="A dotted path, such as `sheet.notes`.")]


def locate(data: Json, field: str, roots: Collection[str]) -> tuple[Json, str]:
    path = field.split(".")
    parent = holder(data, path)
    if path[0] not in roots or parent is None:
        raise NotFound(f"There is no field “{field}” here. It may just have been removed.")
    return parent, path[-1]


def checked(kind: type[ModelT], data: Json) -> ModelT:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise explain(error, kind) from None


class FieldEdit(Model):
    field: Path
    value: JsonValue
    was: JsonValue = Field(None, description="The value that you saw. If it has changed since, the edit is refused.")

    def applied(self, record: RecordT, roots: Collection[str]) -> RecordT:
        data = record.model_dump(mode="json")
        parent, key = locate(data, self.field, roots)
        current, parent[key] = parent.get(key, ABSENT), self.value
        edited = checked(type(record), data)
        if "was" in self.model_fields_set and current not in (ABSENT, self.was) and edited != record:
            raise Conflict("Somebody else has just changed this.", current=current)
        return edited


class ItemAddition(Model):
    field: Path = Field(description="The list to add to, such as `sheet.weapons`.")
    item: JsonValue = {}

    def applied(self, table: Draft, record: RecordT, roots: Collection[str]) -> RecordT:
        data = record.model_dump(mode="json")
        parent, key = locate(data, f"{self.field}.{table.world.new_id()}", roots)
        parent[key] = self.item
        table.reply["item"] = key
        return checked(type(record), data)


class ItemRemoval(Model):
    field: Path = Field(description="The item, such as `sheet.weapons.<id>`.")

    def applied(self, record: RecordT, roots: Collection[str]) -> RecordT:
        data: Any = record.model_dump(mode="json")
        parent, key = locate(data, self.field, roots)
        if parent.pop(key, ABSENT) is ABSENT:
            raise NotFound("That has already been removed.")
        return checked(type(record), data)
