from playwright.sync_api import expect

from tests.support.browsers import confirm_tray, press, shoot, tray
from tests.support.evenings import (
    choose,
    end_clock,
    expect_budget,
    expect_logged,
    offer,
    open_builder,
    send,
    sit_down,
    start_playing,
    undo,
    write,
)


def build(page, name, ratings):
    open_builder(page, name)
    shoot(page, f"d20-who-{name}")
    press(page, "Next step")
    choose(page, ratings)
    expect_budget(page, "25 of 25 stat points")
    shoot(page, f"d20-stats-{name}")
    press(page, "Next step")
    for taken, edge in enumerate(("Iron Will", "Linguist"), 1):
        press(page, edge)
        expect(page.locator(".step:visible .budget")).to_contain_text(f"{taken} of 5 Edges")
    shoot(page, f"d20-edges-{name}")
    press(page, "Next step")
    press(page, "Armour")
    expect(page.locator(".defense")).to_contain_text("Armour +2")
    shoot(page, f"d20-kit-{name}")
    start_playing(page)
    expect(page.get_by_text("Hit points", exact=True)).to_be_in_viewport()


def expect_vitals(page, hit_points, luck):
    expect(page.locator(".vitals")).to_contain_text(hit_points)
    expect(page.locator(".vitals .token[aria-pressed=true]")).to_have_count(luck)


def test_an_evening_of_d20_basics(people, server):
    gm, ada, bo = everyone = sit_down(people, server, "d20")
    build(ada, "Vex", {"Vigor": "8 Very Good", "Agility": "7 Good", "Athletics": "2 Trained"})
    build(bo, "Orla", {"Smarts": "10 World Class", "Heal": "4 Expert"})

    write(bo, "Smarts by", "−3")
    expect(bo.locator(".smarts")).to_contain_text("7 for now")
    expect(bo.locator(".defense")).to_contain_text("Defense 14")
    shoot(bo, "d20-temporary")
    write(bo, "Smarts by", "0")
    expect(bo.locator(".defense")).to_contain_text("Defense 17")

    press(gm, "Ask for a roll")
    tray(gm).get_by_role("combobox").select_option(label="Athletics")
    confirm_tray(gm)
    expect(offer(ada, "Roll Athletics")).to_contain_text("55%")
    for page, name, face, verdict in ((ada, "Vex", 20, "Triumph!"), (bo, "Orla", 1, "Blunder!")):
        server.will_roll(face)
        offer(page, "Roll Athletics").click()
        expect_logged(everyone, f"{name} rolls Athletics", verdict)
    expect(offer(bo, "Luck")).to_contain_text("30% to succeed")
    server.will_roll(15)
    offer(bo, "Luck").click()
    expect_logged(everyone, "Orla rolls Athletics", "The new roll stands: 15.")

    send(gm, "Add NPCs", "Soldier")
    server.will_roll(18, 2, 10)
    send(gm, "Start a fight")
    expect(gm.locator("#whose-turn")).to_have_text("Vex is acting")
    server.will_roll(12, 3)
    press(ada, "Attack with Fists")
    expect(tray(ada)).to_contain_text("hidden number")
    shoot(ada, "d20-attack")
    confirm_tray(ada)
    expect(offer(gm, "Take 3 damage")).to_be_visible()
    shoot(gm, "d20-gm")
    offer(gm, "Take 3 damage").click()
    expect_logged((ada, bo), "Vex attacks Soldier", "Soldier is hurt.")
    press(ada, "End turn")

    server.will_roll(15, 8, 1)
    send(gm, "Attack with Soldier", "Vex")
    expect(offer(ada, "Take 10 damage")).to_be_visible()
    shoot(ada, "d20-hit")
    offer(ada, "reroll the damage").click()
    offer(ada, "Take 3 damage").click()
    expect_vitals(ada, "77/80", luck=2)
    undo(gm, "Soldier attacks Vex")
    expect_vitals(ada, "80/80", luck=3)
    server.will_roll(20)
    send(gm, "Attack with Soldier", "Vex")
    offer(ada, "Take 10 damage").click()
    expect_vitals(ada, "70/80", luck=3)
    press(gm, "Next")

    server.will_roll(6, 3, 4)
    press(bo.locator(".vitals"), "Heal")
    expect(tray(bo).locator(".chance")).to_contain_text("75%")
    shoot(bo, "d20-heal")
    confirm_tray(bo)
    offer(bo, "Heal 7").click()
    expect_vitals(ada, "77/80", luck=3)

    press(gm, "More about this fight")
    press(gm, "End the fight")
    end_clock(gm, "adventure", "Session 1 ends.", "Orla turns 2 Luck into 200 Wealth.")
    expect(bo.get_by_role("textbox", name="Wealth")).to_have_value("1200")
    expect_vitals(ada, "77/80", luck=0)
