"""The sheet as it is shown: at a glance, in full, in the builder, and as text for an AI prompt."""

from collections.abc import Iterable

from app.rules.fields import count
from app.rules.system import Budget, Glance, Section, Shortcut, Step
from app.systems.space.quirks import PRESETS
from app.systems.space.sheet import QUIRK_KINDS, STATS, Character, Options, Setting, Sheet

PRESET_ITEMS = [quirk.model_dump(exclude_defaults=True) for quirk in PRESETS]
MEANINGS = {
    "stem": "Science, tech, medicine",
    "presence": "Charm, nerve, command",
    "athletics": "Strength, speed, aim",
    "culture": "Customs, arts, history",
}
EXTRA = {"luck": "Luck and happy accidents", "powers": "The fuel for your powers"}


def glance(character: Character) -> Glance:
    sheet = character.sheet
    waiting = [
        Shortcut(f"Approve {quirk.name or 'quirk'}", "stamp", {"type": "quirk.approve", "quirk": key})
        for key, quirk in sheet.quirks.items()
        if not quirk.approved
    ]
    reminders = [f"{quirk.name}: {quirk.text}" for quirk in sheet.working_quirks("reminder", "immunity").values()]
    return Glance(
        concept=sheet.concept,
        figures={name[0]: str(sheet.rating(stat)) for stat, name in STATS.items()},
        shortcuts=[Shortcut("Attack", "swords", {"type": "attack"}), *waiting],
        reminders=reminders + ([f"Studied {sheet.study}"] if sheet.study else []),
    )


def sections(character: Character, setting: Setting, gm: bool) -> dict[str, Section]:
    sheet, npc = character.sheet, character.kind != "pc"
    meanings = MEANINGS | {"extra": EXTRA[setting.options.extra]}

    def stat_row(stat: str) -> Section:
        rating, dice = getattr(sheet.stats, stat), sheet.rating(stat)
        ratings: dict[int | None, str] = {None: "–"} if npc or rating is None else {}
        ratings |= {choice: str(choice) for choice in range(1, max(6 if gm else 3, dice) + 1)}
        return Section(key=stat, name=STATS[stat], rating=rating, ratings=ratings, dice=dice, meaning=meanings[stat])

    return {
        "wounds": Section(
            wounds=sheet.wounds,
            limit=sheet.wound_limit,
            penalty=sheet.wound_penalty,
            gm=gm,
            final_wound=sheet.final_wound if gm and npc else None,
        ),
        "stats": Section(rows=[stat_row(stat) for stat in STATS]),
        "actions": Section(study=sheet.study, gm=gm),
        "specializations": Section(known=sheet.specializations),
        "quirks": Section(quirks=sheet.quirks, gm=gm, kinds=QUIRK_KINDS, stats=STATS, presets=PRESET_ITEMS),
        "identity": Section(species=sheet.species, concept=sheet.concept),
        "notes": Section(notes=sheet.notes),
    }


def between(name: str, have: int, most: int) -> Budget:
    return Budget(f"{count(have, name)} (take 1 to {most})", met=1 <= have <= most, over=have > most)


def builder(sheet: Sheet) -> list[Step]:
    ratings = [sheet.rating(stat) for stat in STATS]
    threes, twos = sum(rating >= 3 for rating in ratings), ratings.count(2)
    spread = [Budget.of("stat at 3", threes, 1), Budget.of("stats at 2", twos, 3)]
    spread += [Budget("A stat is above 3", met=False, over=True)] * (max(ratings) > 3)
    known = sum(bool(specialization.name) for specialization in sheet.specializations.values())
    return [
        Step("Who", "A species and one line are enough to start.", ["identity"]),
        Step("Stats", "A stat is the number of dice you roll. Make one a 3 and three a 2.", ["stats"], spread),
        Step(
            "Specializations",
            "Things you are known for, in your own words. Each is one more die when it applies.",
            ["specializations"],
            [between("specialization", known, 3)],
        ),
        Step(
            "Quirks",
            "Take a ready one or invent your own. It works once the GM approves it.",
            ["quirks"],
            [between("quirk", len(sheet.quirks), 2)],
        ),
    ]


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
