"""Dice of one size. However their modifiers were typed, they reroll, explode, clamp, keep and count in that order."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor
from typing import NamedTuple

from app.dice.roll import Die
from app.dice.terms import Hand, Keep, Span, Term, Value, keep_among, surviving


class Faces(NamedTuple):
    compare: str
    """=, <= or >=."""
    number: int

    def __str__(self) -> str:
        return f"{self.compare}{self.number}".removeprefix("=")


def among(face: Value, wanted: Sequence[Faces]) -> bool:
    return any(face == number or compare == (">=" if face > number else "<=") for compare, number in wanted)


@dataclass(slots=True)
class Handful:
    count: Term
    sides: Term
    fate: bool = False
    reroll: str = ""
    """ro or rr."""
    reroll_on: tuple[Faces, ...] = ()
    explode: str = ""
    """!, !!, !p or xo."""
    explode_on: tuple[Faces, ...] = ()
    """The top face, if empty."""
    least: int | None = None
    most: int | None = None
    keeps: tuple[Keep, ...] = ()
    successes: tuple[Faces, ...] = ()
    failures: tuple[Faces, ...] = ()
    plain: bool = True
    """Has none of the above."""

    def __str__(self) -> str:
        text = f"{self.count}d{'F' if self.fate else self.sides}"
        if self.plain:
            return text
        for faces in self.reroll_on:
            text += f"{self.reroll}{faces}"
        text += self.explode + self.explode.join(map(str, self.explode_on))
        text += ("" if self.least is None else f"min{self.least}") + ("" if self.most is None else f"max{self.most}")
        text += "".join(map(str, self.keeps))
        for compare, number in self.successes:
            # Straight after an explosion, a comparison would be read as the faces that explode.
            text += f"{'' if text[-1] in '0123456789)F' else 'cs'}{compare}{number}"
        for faces in self.failures:
            text += f"f{faces}"
        return text

    # The rules, which rolling and the odds share.

    def faces(self, sides: int) -> range:
        return range(-1, 2) if self.fate else range(1, sides + 1)

    def explodes(self, face: int, sides: int) -> bool:
        return among(face, self.explode_on) if self.explode_on else face == (1 if self.fate else sides)

    def clamped(self, value: int) -> int:
        value = value if self.least is None else max(value, self.least)
        return value if self.most is None else min(value, self.most)

    def worth(self, value: Value) -> Value:
        return among(value, self.successes) - among(value, self.failures) if self.successes else value

    # Rolling.

    def roll(self, hand: Hand) -> Value:
        start = len(hand.dice)
        count, sides = floor(self.count.roll(hand)), floor(self.sides.roll(hand))
        for die in hand.dice[start:]:
            die.kept = False  # It chose the count or the size, and adds nothing itself.
        hand.make_room(count)
        if self.plain:
            faces = [hand.roller(sides) for _ in range(count)]
            hand.dice += [Die(sides=sides, face=face) for face in faces]
            return sum(faces)
        thrown: list[tuple[Value, list[Die]]] = []
        for _ in range(count):
            run = self.throw_run(hand, sides)
            for dice in [run] if self.explode == "!!" else [[die] for die in run]:
                thrown.append((self.settle(dice), dice))
        total: Value = 0
        for value, dice in keep_among(thrown, self.keeps) if self.keeps else thrown:
            total += (worth := self.worth(value))
            if self.successes and worth:
                dice[-1].mark = "success" if worth > 0 else "cancel"
        return total

    def throw(self, hand: Hand, sides: int, again: bool = False) -> Die:
        """One die, and any that replace it. Returns the one that stands."""
        while True:
            hand.make_room(1)
            face = hand.roller(sides)
            die = Die(sides=3, face=face - 2, natural=face, fate=True) if self.fate else Die(sides=sides, face=face)
            hand.dice.append(die)
            if not self.reroll or (again and self.reroll == "ro") or not among(die.face, self.reroll_on):
                return die
            die.kept, die.then, again = False, "rerolled", True

    def throw_run(self, hand: Hand, sides: int) -> list[Die]:
        """One die, and those that it explodes into."""
        run = [self.throw(hand, sides)]
        while self.explode and self.explodes(run[-1].face, sides) and (self.explode != "xo" or len(run) == 1):
            run[-1].then = "exploded"
            run.append(self.throw(hand, sides))
        if self.explode == "!p":
            for die in run[1:]:
                adjust(die, -1)
        return run

    def settle(self, dice: list[Die]) -> int:
        """The value of dice that count as one."""
        fell = dice[0].face if len(dice) == 1 else sum(die.face for die in dice)
        if (value := self.clamped(fell)) != fell:
            adjust(dice[-1], value - fell)
        return value

    # Bounds.

    def telling_faces(self, sides: int) -> list[int]:
        """A face that can stand from each stretch that the modifiers treat alike, so a huge die costs no more."""
        faces = self.faces(sides)
        named = [number for _, number in (*self.reroll_on, *self.explode_on, *self.successes, *self.failures)]
        near = {number + step for number in (faces[0], faces[-1], *named) for step in (-1, 0, 1)}
        return [face for face in near if face in faces and not (self.reroll == "rr" and among(face, self.reroll_on))]

    def ends(self, sides: int) -> bool:
        endless = self.explode not in ("", "xo")
        return any(not (endless and self.explodes(face, sides)) for face in self.telling_faces(sides))

    def span(self, explosions: int) -> Span:
        sizes = [floor(sides) for sides in self.sides.span(explosions)]
        values = {face for sides in sizes for face in self.telling_faces(sides)}
        explosive = self.explode and any(self.explodes(face, sides) for face in values for sides in sizes)
        run = 1 + (min(explosions, 1) if self.explode == "xo" else explosions) if explosive else 1
        fewest, most = (floor(count) for count in self.count.span(explosions))
        if self.explode == "!!" and run > 1:
            values |= {value * run for value in values} | {number for _, number in self.successes + self.failures}
        elif run > 1:
            values |= {value - (self.explode == "!p") for value in values}
            most *= run
        worths = [self.worth(self.clamped(value)) for value in values]
        kept = [len(surviving(range(min(count, 2**62)), self.keeps)) for count in (fewest, most)]
        corners = [count * worth for count in kept for worth in (min(worths), max(worths))]
        return min(corners), max(corners)


def adjust(die: Die, by: int) -> None:
    die.natural, die.face = die.natural or die.face, die.face + by
