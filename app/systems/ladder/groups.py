"""Group checks: all roll, pairs may swap one die, and the lowest total stands."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Literal

from pydantic import Field

from app.dice.roll import Die
from app.rules.action import Action, Preview
from app.rules.card import Card, Offer
from app.rules.fields import Id, Model, Number, Phrase
from app.rules.form import Choices, Form
from app.rules.log import names, numbers_of
from app.rules.refusal import Refusal
from app.systems.ladder.pools import (
    TARGETS,
    Circumstances,
    as_roll,
    bearing_on,
    is_fumble,
    preview_pool,
    say_verdict,
    sheet_pool,
)
from app.systems.ladder.sheet import Table


class Swap(Model):
    giver: str
    gives: int
    """Which of the giver's two dice."""
    taker: str
    takes: int


class Proposal(Form):
    on_offer: dict[str, str]
    swap: Phrase = Field("", title="Swap")

    def choices(self, table: Table) -> Choices:
        return {"swap": self.on_offer}


class Group(Card):
    kind = "group"

    test: str
    target: int
    kept: dict[str, list[Die]]
    """Each member's two dice, once they have rolled."""
    proposed: dict[str, Swap] = {}
    """By giver."""
    swapped: list[str] = []
    closed: bool = False

    def faces(self, member: str) -> list[int]:
        return [die.face for die in self.kept[member]]

    def offers(self, table: Table) -> Iterator[Offer]:
        members = [member for member in self.kept if table.has(member)]
        if self.closed or not members or self.test not in table.options.tests():
            return
        if to_roll := [member for member in members if not self.kept[member]]:
            label = f"Roll {table.options.test(self.test).name}"
            for member in to_roll:
                roll, preview = partial(self.roll, table, member), partial(self.preview, table, member)
                yield Offer("roll", member, label, roll, form=Circumstances(), preview=preview)
            return
        for swap in self.proposed.values():
            give, get = self.faces(swap.taker)[swap.takes], self.faces(swap.giver)[swap.gives]
            label = f"Swap my {give} for {table.character(swap.giver).name}'s {get}"
            yield Offer(f"accept:{swap.giver}", swap.taker, label, partial(self.accept, table, swap))
            yield Offer(f"decline:{swap.giver}", swap.taker, "Keep my dice", partial(self.decline, table, swap))
        free = [member for member in members if member not in self.swapped]
        for member in free:
            if member not in self.proposed and (swaps := self.swaps(table, member, free)):
                best = next(iter(swaps))
                form = Proposal(on_offer={label: label for label in swaps}, swap=best)
                propose = partial(self.propose, table, swaps)
                yield Offer("swap", member, best, propose, waits=False, form=form, locked=frozenset({"on_offer"}))
        lowest = min(sum(self.faces(member)) for member in members)
        yield Offer("close", None, f"Close it: the lowest is {lowest}", partial(self.close, table, members))

    def swaps(self, table: Table, giver: str, free: list[str]) -> dict[str, Swap]:
        """By label, starting with the swap that leaves the group's lowest total highest."""
        found = []
        for taker, gives, takes in product(free, (0, 1), (0, 1)):
            give, get = self.faces(giver)[gives], self.faces(taker)[takes]
            if taker != giver and give != get:
                moved = {giver: get - give, taker: give - get}
                lowest = min(
                    sum(self.faces(member)) + moved.get(member, 0) for member in self.kept if self.kept[member]
                )
                label = f"Offer my {give} for {table.character(taker).name}'s {get}"
                found.append((lowest, label, Swap(giver=giver, gives=gives, taker=taker, takes=takes)))
        return {label: swap for _, label, swap in sorted(found, key=lambda one: -one[0])}

    def preview(self, table: Table, member: str, given: Circumstances) -> Preview:
        character = table.character(member)
        pool, reasons = sheet_pool(table, character, self.test, bearing_on(table, character, self.test, given))
        return preview_pool(pool, reasons, self.target)

    def roll(self, table: Table, member: str, given: Circumstances) -> None:
        character = table.change(table.character(member))
        pool, reasons = sheet_pool(table, character, self.test, bearing_on(table, character, self.test, given))
        dice = pool.roll(table.roll)
        self.kept[member], character.sheet.helpers = [die for die in dice if die.kept], []
        table.say(character, numbers_of(character, f" ({'; '.join(reasons)})"), roll=as_roll(dice), tone="quiet")

    def propose(self, table: Table, swaps: dict[str, Swap], proposal: Proposal) -> None:
        swap = swaps[proposal.swap]
        self.proposed[swap.giver] = swap
        table.say(table.character(swap.giver), " offers ", table.character(swap.taker), " a swap.", tone="quiet")

    def decline(self, table: Table, swap: Swap) -> None:
        del self.proposed[swap.giver]
        table.say(table.character(swap.taker), " declines.", tone="quiet")

    def accept(self, table: Table, swap: Swap) -> None:
        ours, theirs = self.kept[swap.giver], self.kept[swap.taker]
        ours[swap.gives], theirs[swap.takes] = theirs[swap.takes], ours[swap.gives]
        self.swapped += [swap.giver, swap.taker]
        self.proposed = {g: other for g, other in self.proposed.items() if not {g, other.taker} & set(self.swapped)}
        for member in (swap.giver, swap.taker):
            table.say(table.character(member), " after the swap", roll=as_roll(list(self.kept[member])), tone="quiet")

    def close(self, table: Table, members: list[str]) -> None:
        self.closed = True
        lowest = min(members, key=lambda member: (sum(self.faces(member)), not is_fumble(self.faces(member))))
        for member in members:
            if member != lowest and is_fumble(self.faces(member)):
                table.say(table.character(member), " fumbles.", tone="bad")
        faces = self.faces(lowest)
        say_verdict(table, faces, self.target, table.character(lowest), f"'s {sum(faces)} stands: ")


class GroupCheck(Action):
    """Ask for a group check. Left out, `characters` is every PC that somebody plays."""

    title, verb, least_role = "Group check", "Ask", "gm"

    type: Literal["check.group"] = "check.group"
    characters: list[Id] | None = Field(None, max_length=12, title="Who")
    test: Id = Field("", title="Roll")
    difficulty: Number = Field(6, ge=0, le=100, title="Target")

    def choices(self, table: Table) -> Choices:
        seen = {character.id: character.name for character in table.characters() if not character.hidden}
        return {"characters": seen, "test": table.options.tests(), "difficulty": TARGETS}

    def with_defaults(self, table: Table) -> "GroupCheck":
        party = [character.id for character in table.characters() if character.seat_id]
        return self.model_copy(update={"characters": party}) if self.characters is None else self

    def run(self, table: Table) -> None:
        group = [table.character(member) for member in dict.fromkeys(self.with_defaults(table).characters or ())]
        if len(group) < 2:
            raise Refusal("A group check needs at least two characters.", field="characters")
        table.announce(f"Group {table.options.test(self.test).name} against {self.difficulty}: ", names(group))
        table.open(Group(test=self.test, target=self.difficulty, kept={member.id: [] for member in group}))
