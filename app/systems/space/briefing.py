"""The rules and the party as plain text, for an AI prompt."""

from collections.abc import Iterable

from app.systems.space.sheet import STATS, Character, Options


def briefing(party: Iterable[Character], options: Options) -> str:
    ties = "until it is decided" if options.attacks_until_decided else "once; a second tie means no wound"
    stacking = "each" if options.specializations_stack else "one"
    floor = ", down to one die" if options.at_least_one_die else ""
    lines = [
        "We are playing S.P.A.C.E., a light role-playing game for any genre.",
        "",
        "RULES",
        f"- The stats are {', '.join(STATS.values())}, from 1 to 3. Here Extra stands for {options.extra}.",
        f"- A roll is one d6 per point of a stat, plus one for {stacking} fitting specialization and one for the"
        " subject studied this session. Any stat will do if the story justifies it.",
        "- Each 4, 5 or 6 is a success, and each 1 takes one away. A check needs 1 (easy), 2 (moderate) or 3 (hard)."
        " Falling short with at least one is a partial success.",
        "- In a contest both sides roll and the most successes win; ties are rolled again.",
        f"- An attack is a contest in which the defender takes a wound on losing. A tie is rerolled {ties}.",
        f"- Each wound takes a die off defence{floor}. Three put a character out of the scene, but do not kill.",
        "- Healing an ally has a difficulty equal to their wounds, with one try per wound per scene.",
        "- Quirks bend the rules but never add dice. NPCs need few stats. Two or three exchanges make a good fight.",
        "",
        "THE PARTY",
    ]
    for character in party:
        sheet = character.sheet
        facts = {
            "Stats": ", ".join(f"{name} {sheet.rating(stat)}" for stat, name in STATS.items()),
            "Specializations": ", ".join(known.name for known in sheet.specializations.values() if known.name),
            "Quirks": " ".join(f"{quirk.name}: {quirk.text}" for quirk in sheet.quirks.values() if quirk.approved),
            "Studied": sheet.study,
            "Wounds": f"{len(sheet.wounds)} of {sheet.wound_limit}",
        }
        lines.append(", ".join(words for words in (character.name, sheet.species, sheet.concept) if words))
        lines += [f"  {label}: {words}" for label, words in facts.items() if words]
    return "\n".join(lines)
