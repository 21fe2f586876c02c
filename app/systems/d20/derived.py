"""What follows from a sheet: bonuses, Defense, hit points, and what the GM has made of each Edge."""

from dataclasses import dataclass
from functools import lru_cache

from app.systems.d20.sheet import MODIFIABLE, SKILLS, STAT_OF, TESTS, Edge, Options, Sheet

Terms = list[tuple[str, int]]
"""The parts of a sum, each with its name."""


def total(terms: Terms) -> int:
    return sum([amount for _, amount in terms])


@lru_cache(maxsize=256)
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def spelled_out(terms: Terms) -> list[str]:
    return [f"{name} {signed(amount)}" for name, amount in terms]


def edge_terms(sheet: Sheet, options: Options, *modified: str) -> Terms:
    if not options.edge_rules:
        return []
    return [
        (edge.name, rule.modifier * edge.rank)
        for rule in options.edge_rules.values()
        if rule.modifier and rule.modifies in modified
        for edge in sheet.edges.values()
        if edge.name == rule.edge
    ]


def edge_effects(options: Options, edge: Edge) -> list[str]:
    rules = [rule for rule in options.edge_rules.values() if rule.edge == edge.name and rule.modifier]
    return spelled_out([(MODIFIABLE[rule.modifies], rule.modifier * edge.rank) for rule in rules])


def unmet(sheet: Sheet, options: Options, edge: str) -> list[str]:
    """The requirements that the sheet falls short of. Temporary changes do not count."""
    needs = []
    for rule in options.edge_rules.values():
        if rule.edge == edge and getattr(sheet.stats, rule.stat) < rule.least_stat:
            needs.append(f"{TESTS[rule.stat]} {rule.least_stat}")
        if rule.edge == edge and sheet.skills.get(rule.skill, 0) < rule.least_skill:
            needs.append(f"{TESTS[rule.skill]} {rule.least_skill}")
    return needs


def test_terms(sheet: Sheet, options: Options, test: str) -> Terms:
    stat = STAT_OF[test]
    skill = [(TESTS[test], sheet.skills.get(test, 0))] if test in SKILLS else []
    return [(TESTS[stat], sheet.modifier(stat)), *skill, *edge_terms(sheet, options, stat, test)]


def max_hit_points(sheet: Sheet, options: Options) -> int:
    from_vigor = options.hit_points_per_vigor * sheet.stats.vigor or options.hit_points_at_no_vigor
    return max(1, (sheet.hit_points or from_vigor) + total(edge_terms(sheet, options, "hit_points")))


def full_luck(sheet: Sheet, options: Options) -> int:
    return max(0, min(99, sheet.luck_pool + total(edge_terms(sheet, options, "luck"))))


@dataclass(frozen=True)
class Defense:
    counted: Terms
    left_out: Terms
    """For not stacking."""

    @property
    def total(self) -> int:
        return 10 + total(self.counted)


def defense(sheet: Sheet, options: Options) -> Defense:
    quicker = max(("agility", "smarts"), key=sheet.modifier)
    counted, left_out = [(TESTS[quicker], sheet.modifier(quicker))], []
    # However the penalty was typed, it is a penalty.
    penalties = -abs(sheet.defense_penalty)
    for kind in ("armour", "shield", "bonus"):
        terms = [
            (item.name, item.modifier) for item in sheet.protection.values() if item.equipped and item.kind == kind
        ]
        terms += edge_terms(sheet, options, "defense") if kind == "bonus" else []
        helpful = sorted((term for term in terms if term[1] > 0), key=lambda term: -term[1])
        counted += helpful[:1]
        left_out += helpful[1:]
        penalties += total([term for term in terms if term[1] < 0])
    return Defense(counted + ([("Penalties", penalties)] if penalties else []), left_out)
