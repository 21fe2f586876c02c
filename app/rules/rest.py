"""The GM's Rest button, for the games that have one."""

from typing import Any, Literal

from pydantic import Field

from app.rules.action import Action, Preview
from app.rules.cast import labelled
from app.rules.character import Character, Harm
from app.rules.fields import Id
from app.rules.form import Choices
from app.rules.refusal import Refusal
from app.rules.system import Shortcut

REST = Shortcut("Rest", "tent", {"type": "rest"})


class Rest(Action):
    """Let characters rest. Left out, `characters` is every PC who is hurt."""

    title, verb, least_role = "Rest", "Rest", "gm"

    type: Literal["rest"] = "rest"
    characters: list[Id] | None = Field(None, max_length=200, title="Who rests")

    def recovery(self, table: Any, harm: Harm) -> int:
        return harm.taken

    def hurt(self, table: Any) -> list[Character[Any]]:
        return [c for c in table.characters() if table.system.harm(c.sheet, table.options).taken]

    def choices(self, table: Any) -> Choices:
        return {"characters": labelled(self.hurt(table))}

    def with_defaults(self, table: Any) -> "Rest":
        pcs = [character.id for character in self.hurt(table) if character.kind == "pc"]
        return self.model_copy(update={"characters": pcs}) if self.characters is None else self

    def recoveries(self, table: Any) -> list[tuple[Character[Any], int]]:
        resting = [c for c in self.hurt(table) if c.id in (self.with_defaults(table).characters or ())]
        if not resting:
            raise Refusal("Pick who rests." if self.hurt(table) else "Nobody needs a rest.")
        return [(c, self.recovery(table, table.system.harm(c.sheet, table.options))) for c in resting]

    def preview(self, table: Any) -> Preview:
        words = table.system.harm_words
        return Preview(reasons=[f"{c.name} recovers {words(amount)}" for c, amount in self.recoveries(table)])

    def run(self, table: Any) -> None:
        recoveries = self.recoveries(table)
        for hidden in (False, True):
            if resting := [(c, amount) for c, amount in recoveries if c.hidden == hidden]:
                table.announce(
                    *[span for c, _ in resting for span in (", ", c)][1:],
                    " rests." if len(resting) == 1 else " rest.",
                    kind="event",
                )
                for character, amount in resting:
                    table.harm(character, -amount)
