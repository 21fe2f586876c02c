"""Exact odds, against known figures and against rolling every way that the dice can fall."""

from collections import Counter
from fractions import Fraction
from math import inf

import pytest

from app.dice.notation import parse
from app.dice.odds import odds

KNOWN = {
    "d20": (1, 20, "21/2"),
    "d%": (1, 100, "101/2"),
    "0d6": (0, 0, "0"),
    "4dF": (-4, 4, "0"),
    "3d(2*6)": (3, 36, "39/2"),
    "2 D6 + 3": (5, 15, "10"),
    "2d6 damage": (2, 12, "7"),
    "2d6 × 10": (20, 120, "70"),
    "1d20−2": (-1, 18, "17/2"),
    "1d20+-5": (-4, 15, "11/2"),
    "2d6+5 + d8": (8, 25, "33/2"),
    "(1d6+2)*3": (9, 24, "33/2"),
    "2d10+2d6[crit]+5": (9, 37, "23"),
    "7/2": (3.5, 3.5, "7/2"),
    "floor(8d6/2)": (4, 24, "55/4"),
    "2d20kh": (1, 20, "553/40"),
    "2d20kh1": (1, 20, "553/40"),
    "4d6kh3": (3, 18, "15869/1296"),
    "4d6d1": (3, 18, "15869/1296"),
    "{4d6,3d8}kh1": (4, 24, "584645/36864"),
    "1d6xo": (1, 12, "49/12"),
    "4d6!kh3": (3, 18, "299383/23328"),
    "3d6!": (3, inf, "63/5"),
    "5d6!!": (5, inf, "21"),
    "1d6!p": (1, inf, "4"),
    "2d6ro1": (2, 12, "47/6"),
    "2d6rr1": (4, 12, "8"),
    "4d6min3": (12, 24, "16"),
    "5d10>=8": (0, 5, "3/2"),
    "6d10>=6f=1": (-6, 6, "12/5"),
}


class NeedsAnotherDie(Exception):
    pass


def by_brute_force(text, most_dice):
    """The chance of each total among the rolls that need no more dice than that."""
    expression, chances, waiting = parse(text), Counter(), [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        script = list(faces)

        def roller(sides, script=script):
            if not script:
                raise NeedsAnotherDie(sides)
            return script.pop(0)

        try:
            chances[Fraction(expression.roll(roller).total).limit_denominator(1000)] += chance
        except NeedsAnotherDie as need:
            if len(faces) < most_dice:
                waiting += [((*faces, face + 1), chance / need.args[0]) for face in range(need.args[0])]
    return chances


@pytest.mark.parametrize("text", KNOWN)
def test_the_least_greatest_and_mean_totals_are_the_known_ones(text):
    (least, greatest, mean), found = KNOWN[text], odds(text)
    assert (min(found.chances), inf if found.endless_above else max(found.chances)) == (least, greatest)
    assert not found.endless_below
    assert found.mean == Fraction(mean)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("2d6!+3", "57/5"),
        ("10-(1d6!)[fire]*2", "8/5"),
        ("1d6!/1d2", "63/20"),
        ("{1d6!,1d4!!}", "113/15"),
        ("(1d3)d6!", "42/5"),
        ("1d(1d2*4)!", "89/21"),
        ("1d6!>=5", "21/4"),
        ("1d6rr1!", "5"),
        ("1d6!min3", "24/5"),
        ("5d10!cs>=8f1", "10/9"),
    ],
)
def test_endless_explosions_that_add_up_have_an_exact_mean(text, mean):
    assert odds(text).mean == Fraction(mean)


@pytest.mark.parametrize(
    "text",
    [
        "1d6-2d4*2",
        "round(1d6/1d4)+ceil(1d3/2)",
        "1d4/1d3",
        "abs(1d4-1d6)",
        "(1d3-1)d(1d2*2)",
        "(1d5/2)d4kh1",
        "3dFkl2",
        "4d4dh1dl1",
        "2d4kh3",
        "2d4ro<=2",
        "3d4ro1kh2",
        "2d4xo>=3",
        "3d3xokh2",
        "2d4xo1dl1",
        "2d4ro1xocs>=3f1",
        "3d4min2max3kl2",
        "4d4kh2=2",
        "3d6>=4f1",
        "3d6<=2f>=6",
        "{2d4,1d6+1,1d8}dl1",
    ],
)
def test_the_odds_are_exactly_those_of_rolling(text):
    rolled = by_brute_force(text, 8)
    assert odds(text).chances == rolled
    assert odds(text).mean == sum(total * chance for total, chance in rolled.items())
    if "xo" not in text:
        assert parse(text).maximum() == max(rolled)


@pytest.mark.parametrize(
    "text",
    ["2d4!", "1d4!p", "2d4!!kl1", "2d4!kh2", "2d4!kl1", "2d4!1kh2", "1d4!!max6", "2d4!cs>=3", "1d4rr2!", "5-1dF!"],
)
def test_the_odds_of_dice_that_may_go_on_agree_with_the_first_twelve_throws(text):
    rolled, found = by_brute_force(text, 12), odds(text).chances
    unfinished = 1 - sum(rolled.values())
    assert unfinished < 0.001
    assert all(-1e-8 < chance - rolled[total] <= unfinished + 1e-8 for total, chance in found.items())
    assert odds(text).mean == pytest.approx(sum(total * chance for total, chance in found.items()), abs=1e-6)


@pytest.mark.parametrize("text", ["100d100", "1000d6", "d1000000", "d1000!>=2", "200d20kh100", "d999*d999"])
def test_costly_odds_are_not_worked_out(text):
    assert odds(text) is None
