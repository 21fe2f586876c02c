"""What a page promises whatever the game: it never disturbs, never loses, and catches up by itself."""

import re

import pytest
from playwright.sync_api import expect

from app.systems.registry import game
from tests.support.browsers import LAPTOP, PHONE, confirm_tray, live, press, tab, tray
from tests.support.servers import wait_until


@pytest.fixture
def gm(server):
    return server.account().found("d20", adventure=next(iter(adventures("d20"))))


def adventures(system):
    return game(system).ready.adventures


def sit_down(people, gm, name="Ada", **options):
    """A player with a ready-made character: their page, and the character's id."""
    page = people.player(gm, name, **options)
    page.get_by_role("button", name=re.compile("^Play ")).first.click()
    return page, page.locator(".sheet").get_attribute("data-id")


def sheet_of(gm, character):
    return next(found["sheet"] for found in gm.state()["characters"] if found["id"] == character)


def rolls(gm):
    return [entry for entry in gm.log() if entry["rolls"]]


class Line:
    """Stands between a page and the server, so that a test can cut the socket or lose what comes down it."""

    def __init__(self, page):
        self.up, self.deaf, self.sockets = True, False, []
        page.route_web_socket(re.compile("/live"), self.connect)
        page.reload()
        live(page)

    def connect(self, socket):
        if not self.up:
            socket.close()
            return
        server = socket.connect_to_server()
        server.on_message(lambda frame: self.deaf or socket.send(frame))
        self.sockets.append(socket)

    def cut(self):
        self.up = False
        self.sockets.pop().close()

    def mend(self):
        self.up, self.deaf = True, False


def test_typing_in_notes_is_undisturbed_while_the_gm_rolls_and_wounds(people, gm):
    ada, hero = sit_down(people, gm)
    gm.do("character.edit", character=hero, field="sheet.notes", value="")
    notes = ada.get_by_role("textbox", name="Notes", exact=True)
    expect(notes).to_have_value("")
    notes.press_sequentially("Owes the gild")
    for _ in range(3):
        notes.press("ArrowLeft")
    scrolled = ada.locator("[data-panel=sheet]").evaluate("panel => panel.scrollTop")

    gm.do("check", character=hero, test="vigor")
    gm.do("character.harm", character=hero, amount=7)
    gm.do("character.edit", character=hero, field="sheet.species", value="Newt")
    expect(ada.get_by_label("Species")).to_have_value("Newt")
    expect(ada.locator("#log")).to_contain_text("loses 7 hit points")

    ada.keyboard.type("u")
    expect(notes).to_have_value("Owes the guild")
    expect(notes).to_be_in_viewport()
    assert scrolled > 0
    notes.blur()
    wait_until(lambda: sheet_of(gm, hero)["notes"] == "Owes the guild")
    assert (sheet_of(gm, hero)["species"], sheet_of(gm, hero)["damage_taken"]) == ("Newt", 7)


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Elf"), ("Use theirs", "Orc")])
def test_the_later_of_two_who_change_one_field_is_shown_both_values(people, gm, choice, kept):
    ada, hero = sit_down(people, gm)
    species = ada.get_by_label("Species")
    species.fill("Elf")
    gm.do("character.edit", character=hero, field="sheet.species", value="Orc")
    expect(species).to_have_attribute("data-was", '"Orc"')
    species.press("Enter")
    expect(ada.locator(".problem")).to_contain_text("Orc")
    expect(species).to_have_value("Elf")
    press(ada, choice)
    expect(ada.locator(".problem")).to_have_count(0)
    expect(species).to_have_value(kept)
    expect(species).to_have_attribute("data-was", f'"{kept}"')


def test_a_refusal_stays_beside_its_field_with_what_was_typed_and_a_pasted_minus_is_a_minus(people, gm):
    ada, hero = sit_down(people, gm)
    change = ada.get_by_label("Vigor by")
    change.fill("lots")
    change.press("Tab")
    expect(ada.locator(".section.temporary").locator(".problem")).to_contain_text("must be a whole number")
    gm.do("character.edit", character=hero, field="sheet.temporary.smarts", value=1)
    expect(ada.get_by_label("Smarts by")).to_have_value("1")
    expect(ada.locator(".section.temporary").locator(".problem")).to_be_visible()
    expect(change).to_have_value("lots")

    change.fill("−2")
    change.press("Enter")
    expect(change).to_have_value("-2")
    expect(ada.locator(".problem")).to_have_count(0)
    assert sheet_of(gm, hero)["temporary"] == {"smarts": 1, "vigor": -2}

    wealth = sheet_of(gm, hero)["wealth"]
    ada.locator("#sheet").get_by_label("Wealth").fill("+50")
    ada.keyboard.press("Enter")
    expect(ada.locator("#sheet").get_by_label("Wealth")).to_have_attribute("data-was", str(wealth + 50))


def test_an_open_menu_and_an_open_tray_outlast_other_peoples_actions(people, gm):
    ada, hero = sit_down(people, gm)
    ada.get_by_role("button", name=re.compile("^More for")).click()
    gm.do("character.condition", character=hero, name="Dazed")
    expect(ada.locator(".sheet-head")).to_contain_text("Dazed")
    expect(ada.get_by_role("button", name="History")).to_be_visible()
    ada.keyboard.press("Escape")

    gm.do("character.edit", character=hero, field="sheet.stats.smarts", value=5)
    press(ada, "Roll Smarts")
    tray(ada).get_by_label("Advantage", exact=True).check()
    expect(tray(ada).locator(".chance")).to_contain_text("51%")
    gm.do("character.edit", character=hero, field="sheet.stats.smarts", value=10)
    expect(tray(ada).locator(".chance")).to_contain_text("79.8%")
    expect(tray(ada).get_by_label("Advantage", exact=True)).to_be_checked()


def test_a_fight_that_starts_while_the_page_is_loading_shows_without_a_reload(people, gm):
    ada, _ = sit_down(people, gm)

    def start_the_fight(route):
        gm.do("fight.start")
        route.continue_()

    ada.route("**/js/table.js", start_the_fight)
    assert 'id="whose-turn"' not in ada.reload().text()
    tab(live(ada), "Fight")
    expect(ada.locator("#whose-turn")).to_be_visible()


def test_after_being_offline_a_page_has_the_same_state_and_each_message_once(people, gm):
    ada, hero = sit_down(people, gm, device=LAPTOP)
    line = Line(ada)
    line.cut()
    expect(ada.locator("#connection")).to_contain_text("Reconnecting")
    for number in range(5):
        gm.do("chat.send", text=f"Missed {number}")
    gm.do("fight.start")
    gm.do("character.harm", character=hero, amount=3)
    ada.get_by_label("Species").fill("Typed offline")
    ada.keyboard.press("Enter")
    expect(ada.locator("#connection")).to_contain_text("1 to send")
    line.mend()

    expect(live(ada).locator("#log .line", has_text="Missed")).to_have_text([f"Missed {n}" for n in range(5)])
    expect(ada.get_by_label("Species")).to_have_attribute("data-was", '"Typed offline"')
    caught_up = [ada.locator(part).inner_text() for part in ("#log", "#fight", "#roster", "#sheet")]
    ada.reload()
    assert [live(ada).locator(part).inner_text() for part in ("#log", "#fight", "#roster", "#sheet")] == caught_up


def test_a_phone_keeps_the_roll_that_stands_in_view_with_what_came_of_it(server, people, gm):
    ada, _ = sit_down(people, gm)
    server.will_roll(19, 2)
    press(ada, "Roll Vigor")
    confirm_tray(ada)
    ada.locator("#prompts").get_by_role("button", name="Luck").click()
    expect(ada.locator("#log")).to_contain_text("The first roll stands")
    expect(ada.locator("#latest .die")).to_have_text("19")
    expect(ada.locator("#latest strong")).to_have_text("Success")


def test_a_double_tap_rolls_once_and_a_later_tap_rolls_again(people, gm):
    ada, _ = sit_down(people, gm, device=LAPTOP)
    press(ada, "Roll Vigor")
    tray(ada).locator("#tray-go").dblclick(delay=40)
    expect(ada.locator("#tray")).to_be_hidden()
    expect(ada.locator("#log .entry", has_text="rolls Vigor")).to_have_count(1)
    press(ada, "Roll Vigor")
    confirm_tray(ada)
    assert len(rolls(gm)) == 2


def test_losing_the_connection_just_after_sending_rolls_once(people, gm):
    ada, _ = sit_down(people, gm)
    line = Line(ada)
    press(ada, "Roll Vigor")
    line.deaf = True
    tray(ada).locator("#tray-go").click()
    wait_until(lambda: ada.wait_for_timeout(10) or rolls(gm))
    line.cut()
    line.mend()
    expect(ada.locator("#tray")).to_be_hidden()
    expect(ada.locator("#log .entry", has_text="rolls Vigor")).to_have_count(1)
    assert len(rolls(gm)) == 1


def test_with_two_tabs_open_luck_is_spent_once(server, people, gm):
    ada, hero = sit_down(people, gm)
    other = ada.context.new_page()
    other.goto(ada.url)
    line, luck = Line(other), sheet_of(gm, hero)["luck"]
    server.will_roll(5)
    gm.do("check", character=hero, test="vigor")
    expect(other.locator("#prompts")).to_contain_text("Luck")
    line.cut()
    for page in (ada, other):
        page.locator("#prompts").get_by_role("button", name="Luck").click()
    expect(ada.locator("#log")).to_contain_text("spends Luck")
    line.mend()
    expect(other.locator("#toast")).to_contain_text("no longer")
    assert (sheet_of(gm, hero)["luck"], len(rolls(gm)[0]["rolls"])) == (luck - 1, 2)


@pytest.mark.parametrize("system", ["space", "ladder", "d20"])
def test_a_name_and_four_taps_reach_the_first_roll_and_an_asked_roll_takes_one(server, people, system):
    gm = server.account().found(system, adventure=next(iter(adventures(system))))
    ada = people.open(server, f"/join/{gm.state()['invite']}", PHONE)
    expect(ada.get_by_label("Your name")).to_be_focused()
    ada.keyboard.type("Ada")
    for name in ("^Take a seat$", "^Play ", "^Roll ", "^Roll$"):
        ada.get_by_role("button", name=re.compile(name)).first.tap()
    expect(ada.locator("#latest .die").first).to_be_visible()

    tab(ada, "Notes")
    gm.do("check.ask", test={"space": "stem", "ladder": "wits", "d20": "lore"}[system])
    expect(ada).to_have_title(re.compile("Waiting for you"))
    asked = ada.locator("#prompts .waits").get_by_role("button", name=re.compile("^Roll "))
    expect(asked).to_contain_text("to succeed")
    assert asked.bounding_box()["y"] > 740 / 2
    asked.tap()
    expect(ada).to_have_title("Test")
    assert len(rolls(gm)) == 2


def test_the_gm_runs_a_fight_from_the_keyboard(people, gm):
    sit_down(people, gm)
    page = people.gm(gm)
    page.keyboard.press("?")
    expect(page.locator("#keys-dialog")).to_contain_text("Next turn")
    page.keyboard.press("Escape")
    page.keyboard.press("m")
    expect(tray(page).locator("#tray-go")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#tray")).to_be_hidden()
    page.keyboard.press("f")
    tray(page)
    page.keyboard.press("Enter")
    expect(page.locator("#tray")).to_be_hidden()
    first = page.locator("#whose-turn").inner_text()
    page.keyboard.press("n")
    expect(page.locator("#whose-turn")).not_to_have_text(first)
    expect(page.locator("#announcer")).to_contain_text(page.locator("#whose-turn").inner_text())
    page.keyboard.press("b")
    expect(page.locator("#whose-turn")).to_have_text(first)


def test_the_gm_promotes_views_as_and_removes_a_seat_from_the_page(people, gm):
    ada, _ = sit_down(people, gm)
    page = people.gm(gm)
    press(page, "Invite")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="View as").click()
    through = live(opened.value)
    expect(through.locator("#roster")).to_have_text(ada.locator("#roster").text_content())

    page.get_by_label("Role of Ada").select_option("gm")
    expect(ada.get_by_role("button", name="Ask for a roll")).to_be_visible()
    press(page, "Remove Ada")
    expect(ada.locator("main")).to_contain_text("no seat")


def test_the_gm_prepares_an_encounter_and_takes_one_change_back_from_a_sheets_history(people, server):
    gm = server.account().found("space")
    page = people.gm(gm)
    press(page, "Add NPCs")
    press(tray(page), "4")
    tray(page).get_by_label("Hidden from players").check()
    confirm_tray(page)
    press(page, "Prepare")
    tray(page).get_by_label("Name").fill("Dock brawl")
    for number in (1, 2):
        tray(page).get_by_label(f"Mook {number} (hidden)").check()
    tray(page).get_by_label("Mook 2", exact=True).check()
    confirm_tray(page)
    press(page.locator(".encounter", has_text="Dock brawl"), "Start")
    expect(page.locator(".combatant strong")).to_have_text(["Mook 1", "Mook 2"])
    assert [character["hidden"] for character in gm.state()["characters"]] == [False, True, True, True]

    page.locator("#group-npc .who").first.click()
    for label, words in (("Species", "Newt"), ("Concept", "Docker")):
        page.get_by_label(label).fill(words)
        page.keyboard.press("Enter")
        expect(page.get_by_label(label)).to_have_attribute("data-was", f'"{words}"')
    press(page.locator(".sheet-head"), "More for Mook 1")
    press(page, "History")
    press(page.locator(".history li", has_text="Newt"), "Undo")
    expect(page.get_by_label("Species")).to_have_value("")
    expect(page.get_by_label("Concept")).to_have_value("Docker")
