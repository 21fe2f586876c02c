"""The moves of an evening's play in the browser, which are the same in every game."""

from playwright.sync_api import expect

from tests.support.browsers import confirm_tray, press, tray


def sit_down(people, server, system):
    """The GM on a laptop, and two players on phones."""
    client = server.account().found(system)
    return people.gm(client), people.player(client, "Ada"), people.player(client, "Bo", color_scheme="dark")


def open_builder(page, name):
    page.get_by_label("Character's name").fill(name)
    press(page, "Build a character")
    expect(page.locator(".builder")).to_be_visible()


def choose(page, choices):
    for label, choice in choices.items():
        page.get_by_role("combobox", name=label, exact=True).select_option(label=choice)


def write(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.blur()


def expect_budget(page, *lines):
    expect(page.locator(".step:visible .budget .met")).to_contain_text(list(lines))


def start_playing(page):
    press(page, "Start playing")
    expect(page.locator(".builder")).to_have_count(0)


def tick(page, label):
    tray(page).get_by_label(label, exact=True).check()


def send(page, button, *ticks):
    """Opens a tray, makes the choices and confirms it."""
    press(page, button)
    for label in ticks:
        tick(page, label)
    confirm_tray(page)


def offer(page, words):
    return page.locator("#prompts .offer > button:first-child", has_text=words)


def entry(page, words):
    return page.locator("#log .entry", has_text=words).last


def expect_logged(pages, title, words):
    for page in pages:
        expect(entry(page, title)).to_contain_text(words)


def undo(gm, title):
    entry(gm, title).hover()
    press(entry(gm, title), "Undo this")
    confirm_tray(gm)
    expect(entry(gm, title)).to_contain_text("Undone")


def end_clock(gm, clock, *previewed):
    gm.locator("#clocks-button").click()
    press(gm, f"End {clock}")
    for words in previewed:
        expect(tray(gm)).to_contain_text(words)
    confirm_tray(gm)
    expect(gm.locator("#clocks-button")).to_contain_text("Between sessions")
