"""From the grammar's tree to terms, refusing what cannot be rolled and noting what is ambiguous."""

from fractions import Fraction
from math import floor
from typing import Any, NamedTuple, TypeAlias

from app.dice.handful import Faces, Handful
from app.dice.terms import MOST_DICE, Chain, DiceError, Group, Keep, Number, Term, Value, Wrapped

MOST_SIDES = 1_000_000
MOST_DIGITS = 12
DEEPEST = 20
ONE, THREE, HUNDRED = Number(1, "1"), Number(3, "3"), Number(100, "100")
TOO_LARGE = f"A roll works with numbers of up to {MOST_DIGITS} digits."
TOO_MANY = f"That is more than {MOST_DICE:,} dice."
SHORT_FOR = {"k": "kh", "d": "dl", "x": "!", "≥": ">=", "≤": "<="}
Tree: TypeAlias = Any
Token: TypeAlias = Any
"""Lark's, which is imported only when the first roll is read."""


def in_full(token: str) -> str:
    return SHORT_FOR.get(token, str(token))


class Doubt(NamedTuple):
    """A stretch of the text that other tools read in two ways, and a clear spelling of each."""

    question: str
    start: int
    end: int
    spellings: tuple[str, str]


class Reading:
    """A tree is shared by all texts of one shape, so numbers and labels are taken from the text, by their places."""

    def __init__(self, text: str) -> None:
        self.text, self.depth, self.dice_count = text, 0, 0
        self.doubts: list[Doubt] = []

    def term(self, tree: Tree) -> Term:
        term: Term = getattr(self, tree.data)(*tree.children)
        return term

    def inner(self, tree: Tree) -> Term:
        self.depth += 1
        if self.depth > DEEPEST:
            raise DiceError(f"Brackets can go {DEEPEST} deep.")
        term = self.term(tree)
        self.depth -= 1
        return term

    def value(self, token: Token) -> Value:
        digits = self.text[token.start_pos : token.end_pos]
        if len(digits) > MOST_DIGITS:
            raise DiceError(TOO_LARGE)
        return Fraction(digits) if "." in digits else int(digits)

    def whole(self, token: Token) -> int:
        if not isinstance(value := self.value(token), int):
            raise DiceError(f"Dice take whole numbers, not {self.text[token.start_pos : token.end_pos]}.")
        return value

    # Arithmetic.

    def number(self, token: Token) -> Term:
        return Number(self.value(token), self.text[token.start_pos : token.end_pos])

    def sum(self, first: Tree, *rest: Any) -> Term:
        chain = Chain(self.term(first), [])
        for sign, tree in zip(rest[::2], rest[1::2], strict=True):
            term = self.term(tree)
            if isinstance(term, Wrapped) and term.function == "-":
                chain.rest.append(("+" if sign.value == "-" else "-", term.term))
            else:
                chain.rest.append((sign.value, term))
        return chain

    def product(self, first: Tree, *rest: Any) -> Term:
        chain = Chain(self.term(first), [])
        for sign, tree in zip(rest[::2], rest[1::2], strict=True):
            term = self.term(tree)
            if sign.value == "/":
                least, greatest = term.span(MOST_DICE)
                if least <= 0 <= greatest:
                    raise DiceError(f"That {'divides' if least == greatest else 'could divide'} by zero.")
            chain.rest.append(("/" if sign.value == "/" else "*", term))
        if not all(-(10**MOST_DIGITS) < bound < 10**MOST_DIGITS for bound in chain.span(0)):
            raise DiceError(TOO_LARGE)
        return chain

    def signed(self, *children: Any) -> Term:
        term = self.term(children[-1])
        return Wrapped(term, "-", "-", "") if [sign.value for sign in children[:-1]].count("-") % 2 else term

    def labelled(self, tree: Tree, label: Token) -> Term:
        return Wrapped(self.term(tree), "", "", f"[{self.text[label.start_pos + 1 : label.end_pos - 1]}]")

    def brackets(self, tree: Tree) -> Term:
        return Wrapped(self.inner(tree), "", "(", ")")

    def call(self, function: Token, tree: Tree) -> Term:
        return Wrapped(self.inner(tree), function.value, f"{function.value}(", ")")

    def group(self, *children: Tree) -> Term:
        members = [self.inner(tree) for tree in children if tree.data != "keep"]
        return Group(members, [self.kept(*tree.children) for tree in children[len(members) :]])

    # Dice.

    def dice(self, count: Tree | None, _: Token, sides: Any, *modifiers: Tree) -> Term:
        size = {"%": HUNDRED, "f": THREE}[sides] if isinstance(sides, str) else None
        fate = size is THREE
        dice = Handful(self.measure(count) if count else ONE, size or self.measure(sides), fate)
        dice.plain = not (fate or modifiers)
        fewest, smallest = dice.count.span(MOST_DICE)[0], dice.sides.span(MOST_DICE)[0]
        self.dice_count += floor(dice.count.span(0)[1])
        if fewest < 0:
            raise DiceError("That could be fewer than no dice.")
        if self.dice_count > MOST_DICE:
            raise DiceError(TOO_MANY)
        if smallest < 1:
            raise DiceError("A die needs at least one side.")
        if (largest := dice.sides.span(0)[1]) > MOST_SIDES:
            raise DiceError(f"A die can have at most {MOST_SIDES:,} sides.")
        for modifier in modifiers:
            getattr(self, modifier.data)(dice, *modifier.children)
        if dice.failures and not dice.successes:
            raise DiceError("Say what succeeds as well as what fails, as in 3d6>=4f1.")
        if (dice.reroll or dice.explode) and not (dice.ends(floor(smallest)) and dice.ends(floor(largest))):
            if not self.doubts:
                raise DiceError(f"{dice} could never end, because every face is thrown again.")
            dice.reroll = dice.explode = ""
        return dice

    def measure(self, tree: Tree) -> Term:
        if tree.data != "number":
            return self.term(tree)
        number = self.whole(tree.children[0])
        return Number(number, str(number))

    def faces(self, tree: Tree) -> Faces:
        number = self.whole(tree.children[-1])
        if len(tree.children) == 1:
            return Faces("=", number)
        sign, digits = tree.children
        if sign.value in "<>":
            strict = f">={number + 1}" if sign.value == ">" else f"<={number - 1}"
            question = "Some tools count the number itself after a bare > or <, and some do not."
            self.doubts.append(Doubt(question, sign.start_pos, digits.end_pos, (f"{sign.value}={number}", strict)))
        return Faces(in_full(sign), number)

    def reroll(self, dice: Handful, how: Token, faces: Tree) -> None:
        if how.value == "r":
            question = "A bare r can mean reroll once (ro), or reroll until it is something else (rr)."
            self.doubts.append(Doubt(question, how.start_pos, how.end_pos, ("ro", "rr")))
        elif dice.reroll not in ("", "r", how.value):
            raise DiceError("Use ro or rr on the same dice, not both.")
        dice.reroll = how.value
        dice.reroll_on += (self.faces(faces),)

    def explode(self, dice: Handful, how: Token, faces: Tree | None) -> None:
        if how.value == "x" and faces and len(faces.children) == 1:
            question = "An x before a number can mean times that number (*), or explode on it (!)."
            self.doubts.append(Doubt(question, how.start_pos, how.end_pos, ("*", "!")))
            return
        kind = in_full(how)
        if dice.explode and not (kind == dice.explode and faces and dice.explode_on):
            raise DiceError("The same dice can explode in only one way.")
        dice.explode = kind
        dice.explode_on += (self.faces(faces),) if faces else ()

    def clamp(self, dice: Handful, which: Token, number: Token) -> None:
        setattr(dice, "least" if which.value == "min" else "most", self.whole(number))
        if dice.least is not None and dice.most is not None and dice.least > dice.most:
            raise DiceError(f"A die cannot be both at least {dice.least} and at most {dice.most}.")

    def kept(self, how: Token, number: Token | None) -> Keep:
        return Keep(in_full(how), self.whole(number) if number else 1)

    def keep(self, dice: Handful, how: Token, number: Token | None) -> None:
        dice.keeps += (self.kept(how, number),)
        if how.value == "d" and self.text[how.start_pos - 1] == " " and dice.keeps[-1].number >= dice.count.span(0)[1]:
            question = "A d after dice drops the lowest. To roll another die, add it."
            self.doubts.append(Doubt(question, how.start_pos - 1, how.end_pos, ("+d", "dl")))

    def count(self, dice: Handful, faces: Tree) -> None:
        dice.successes += (self.faces(faces),)

    def failures(self, dice: Handful, _: Token, faces: Tree) -> None:
        dice.failures += (self.faces(faces),)
