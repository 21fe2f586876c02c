"""The odds that previews show, against the games' printed figures and against counting every way the dice can fall.

The counting shares no code with the games.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest


def falls(*sides):
    return list(product(*(range(1, size + 1) for size in sides)))


def share(cases, passes):
    return Fraction(sum(map(passes, cases)), len(cases))


def percent(chance, places=1):
    return round(float(chance) * 100, places)


@cache
def nets(dice):
    return Counter(max(0, sum(face >= 4 for face in fall) - fall.count(1)) for fall in falls(*[6] * dice))


def wins_and_ties(ours, theirs):
    pairs = [(a - b, ways * other_ways) for a, ways in nets(ours).items() for b, other_ways in nets(theirs).items()]
    every = 6 ** (ours + theirs)
    return Fraction(sum(n for lead, n in pairs if lead > 0), every), Fraction(
        sum(n for lead, n in pairs if not lead), every
    )


def space_odds(game, kind, ours, theirs):
    """A defender has no dice by having Athletics 1 and a wound."""
    attacker = game.npc("Attacker", stats={"athletics": ours})
    defender = game.npc("Defender", stats={"athletics": theirs or 1}, wounds=[] if theirs else [{}])
    return game.gm.preview(kind, character=attacker, target=defender).chance


def test_space_checks_match_counting(new_game):
    gm = new_game("space").gm
    for dice, difficulty in product(range(7), range(1, 5)):
        counted = Fraction(sum(ways for net, ways in nets(dice).items() if net >= difficulty), 6**dice)
        assert gm.preview("check.quick", dice=dice, difficulty=difficulty).chance == counted


def test_space_attacks_and_contests_match_counting(new_game):
    game = new_game("space")
    for ours, theirs in product((1, 2, 3, 5), (0, 1, 2, 4)):
        win, tie = wins_and_ties(ours, theirs)
        assert space_odds(game, "attack", ours, theirs) == win + tie * win
        assert not theirs or space_odds(game, "contest", ours, theirs) == win / (1 - tie)
    game.set_option("attacks_until_decided", True)
    assert space_odds(game, "attack", 2, 2) == Fraction(1, 2)


def test_a_space_defenders_odds_are_the_rest_of_the_attackers(new_game):
    game = new_game("space")
    ada, bo = game.player("Ada", stats={"athletics": 3}), game.player("Bo", stats={"athletics": 2})
    ada.act("attack", target=bo.character)
    win, tie = wins_and_ties(3, 2)
    assert bo.offers()[0][1].preview.chance == 1 - win - tie * win


def test_spaces_published_figures(new_game):
    game = new_game("space")
    checks = {1: [50, 0, 0], 2: [58.3, 25, 0], 3: [66.7, 37.5, 12.5], 5: [76.2, 55.8, 32.6]}
    for dice, figures in checks.items():
        assert [percent(game.gm.preview("check.quick", dice=dice, difficulty=n).chance) for n in (1, 2, 3)] == figures
    assert [percent(space_odds(game, "attack", *pools)) for pools in ((2, 2), (3, 2), (2, 0))] == [44.0, 56.4, 82.6]


@pytest.mark.parametrize("die", [4, 6, 8, 10, 12])
@pytest.mark.parametrize(
    ("circumstances", "extra", "best"),
    [
        ({}, [], True),
        ({"advantage": 1}, ["own"], True),
        ({"advantage": 1, "disadvantage": 3}, ["own", "own"], False),
        ({"help": [12]}, [12], True),
        ({"help": [4, 10]}, [4, 10], True),
        ({"help": [4, 12], "advantage": 1, "disadvantage": 1}, ["own", 12], True),
        ({"help": [12], "disadvantage": 2}, ["own"], False),
    ],
)
def test_ladder_checks_match_counting(new_game, die, circumstances, extra, best):
    gm = new_game("ladder").gm
    every = falls(die, die, *(die if size == "own" else size for size in extra))
    kept = Counter(tuple(sorted(fall, reverse=best)[:2]) for fall in every)
    for target in (2, 4, 6, 8, 10, 12, 14, 25):
        passes = sum(ways for pair, ways in kept.items() if sum(pair) >= target and pair not in ((1, 1), (2, 2)))
        assert gm.preview("check.quick", die=die, target=target, **circumstances).chance == Fraction(passes, len(every))


def test_the_ladders_published_figures(new_game):
    gm = new_game("ladder").gm

    def chance(die, target, **circumstances):
        return gm.preview("check.quick", die=die, target=target, **circumstances).chance

    assert [percent(chance(6, target), 0) for target in (6, 8, 10, 12, 14)] == [72, 42, 17, 3, 0]
    assert [percent(chance(12, target), 0) for target in (6, 8, 10, 12, 14)] == [93, 85, 75, 62, 46]
    assert (chance(4, 8), chance(4, 9)) == (Fraction(1, 16), 0)
    assert percent(chance(4, 6, help=[12])) == 88.0
    # Only a fumble fails against 2.
    assert (1 - chance(4, 2), 1 - chance(12, 2)) == (Fraction(1, 8), Fraction(1, 72))
    assert percent(1 - chance(4, 2, disadvantage=1)) == 26.6


D20_FACES = {
    "plain": list(range(1, 21)),
    "advantage": list(map(max, falls(20, 20))),
    "disadvantage": list(map(min, falls(20, 20))),
}


def circumstance(name):
    return {} if name == "plain" else {name: True}


@pytest.mark.parametrize("how", D20_FACES)
def test_d20_tests_match_counting(new_game, how):
    gm = new_game("d20").gm
    for bonus, difficulty in product((-5, 0, 3, 10), (2, 10, 15, 20, 35)):
        passing = {face for face in range(2, 20) if face + bonus >= difficulty} | {20}
        preview = gm.preview("check.quick", bonus=bonus, difficulty=difficulty, **circumstance(how))
        assert preview.chance == share(D20_FACES[how], passing.__contains__)


@pytest.mark.parametrize("how", D20_FACES)
def test_d20_contests_match_counting(new_game, how):
    game = new_game("d20")
    one, other = game.npc("One"), game.npc("Other")

    def score(face, bonus):
        return face + bonus + {20: 1000, 1: -1000}.get(face, 0)

    for bonus in (-4, 0, 5, 25):
        leads = [score(ours, bonus) - score(theirs, 0) for ours, theirs in product(D20_FACES[how], range(1, 21))]
        preview = game.gm.preview("contest", character=one, target=other, modifier=bonus, **circumstance(how))
        assert preview.chance == share([lead for lead in leads if lead], lambda lead: lead > 0)


def test_d20s_published_figures(new_game):
    game = new_game("d20")
    assert [percent(game.gm.preview("check.quick", **circumstance(how)).chance) for how in D20_FACES] == [30, 51, 9]
    lifter = game.npc("Lifter", stats={"vigor": 8}, skills={"athletics": 2})
    assert percent(game.gm.preview("check", character=lifter, test="athletics").chance) == 55
