from playwright.sync_api import expect

from tests.support.browsers import confirm_tray, press, shoot, tray
from tests.support.evenings import (
    choose,
    end_clock,
    entry,
    expect_budget,
    expect_logged,
    offer,
    open_builder,
    send,
    sit_down,
    start_playing,
    tick,
    undo,
    write,
)


def build(page, name, stats, specialization, quirk):
    open_builder(page, name)
    write(page, "Concept", "Neutral, for a fee")
    shoot(page, f"space-who-{name}")
    press(page, "Next step")
    choose(page, stats)
    expect_budget(page, "1 of 1 stat with three dice", "3 of 3 stats with two dice")
    shoot(page, f"space-stats-{name}")
    press(page, "Next step")
    press(page, "Add a specialization")
    write(page, "Specialization", specialization)
    expect_budget(page, "1 specialization")
    shoot(page, f"space-specializations-{name}")
    press(page, "Next step")
    press(page, quirk, exact=False)
    expect(page.get_by_text("Waiting for the GM")).to_be_visible()
    shoot(page, f"space-quirks-{name}")
    start_playing(page)


def test_an_evening_of_space(people, server):
    gm, ada, bo = everyone = sit_down(people, server, "space")
    build(ada, "Vex", {"Athletics": "3", "Presence": "2", "Culture": "2", "Extra": "2"}, "Duels", "Takes a Licking")
    build(bo, "Orla", {"STEM": "3", "Athletics": "2", "Culture": "2", "Extra": "2"}, "Surgery", "Precognition")
    send(gm, "Approve Takes a Licking")
    send(gm, "Approve Precognition")

    press(bo, "Study Up")
    tray(bo).get_by_label("Subject").fill("Wounds")
    confirm_tray(bo)
    press(bo, "Use Precognition")
    tray(bo).get_by_label("Your yes/no question").fill("Is it a trap?")
    confirm_tray(bo)
    offer(gm, "Yes").click()
    expect_logged(everyone, "Is it a trap?", "The GM answers: Yes.")

    send(gm, "Ask for a roll", "Culture")
    expect(offer(ada, "Roll Culture")).to_contain_text("58.3%")
    for page, name, faces, verdict in ((ada, "Vex", (5, 2), "Success"), (bo, "Orla", (6, 1), "Failure")):
        server.will_roll(*faces)
        offer(page, "Roll Culture").click()
        expect_logged(everyone, f"{name} rolls Culture", verdict)

    send(gm, "Add NPCs", "Mook")
    send(gm, "Start a fight")
    for wounds in (1, 2):
        send(gm, "Attack with Mook", "Vex")
        shoot(ada, "space-defend")
        server.will_roll(6, 6, 4, 2, 2)
        offer(ada, "Defend with Athletics").click()
        expect(ada.locator(".box[aria-pressed=true]")).to_have_count(wounds)
    expect(ada.locator(".wounds")).to_contain_text("−1 die on defence")
    undo(gm, "Mook attacks Vex")
    expect(ada.locator(".wounds")).to_contain_text("Shrugged off")

    press(ada, "Attack")
    tick(ada, "Duels")
    expect(tray(ada).locator(".die")).to_have_count(4)
    shoot(ada, "space-attack")
    confirm_tray(ada)
    server.will_roll(4, 5, 2, 2, 4, 3)
    shoot(gm, "space-gm")
    offer(gm, "Defend").click()
    expect_logged((ada, bo), "Vex attacks Mook", "Mook is out.")

    server.will_roll(1, 4, 4, 2, 2)
    press(bo, "Heal")
    tick(bo, "Surgery")
    tick(bo, "Studied: Wounds")
    expect(tray(bo).locator(".chance")).to_contain_text("76.2%")
    shoot(bo, "space-heal")
    confirm_tray(bo)
    expect(entry(ada, "Orla tends Vex")).to_contain_text("Vex recovers 1 wound")
    expect(ada.locator(".wounds")).to_contain_text("Unhurt")

    press(gm, "More about this fight")
    press(gm, "End the fight")
    end_clock(gm, "session", "Precognition is ready again", "the study of Wounds ends")
    expect(bo.get_by_role("button", name="Use Precognition")).to_be_visible()
    expect(bo.get_by_role("button", name="Study Up")).to_be_visible()
