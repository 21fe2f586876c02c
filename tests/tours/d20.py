GAMES = ["d20"]


def tour(t):
    game, gm, ada, bo = t.game, t.gm, t.ada, t.bo
    # The foe only ever rolls Vigor in the open, which shows its bonus.
    armour = {"1": {"name": t.secret("Rags", "Mail"), "modifier": t.secret(1, 3)}}
    stats = {"vigor": 7, "agility": t.secret(5, 7), "smarts": t.secret(2, 6)}
    game.fill_in(t.foe, stats=stats, protection=armour, hit_points=t.secret(40, 90), wealth=t.secret(0, 500))
    game.fill_in(bo.character, luck_pool=9)
    gm.do(
        "campaign.add_item", field="options.edge_rules", item={"edge": "Brawler", "modifies": "damage", "modifier": 2}
    )
    bo.act("character.add_item", field="sheet.edges", item={"name": "Brawler"})
    bo.act("character.edit", field="sheet.temporary.vigor", value=2)

    bo.do("check.quick", bonus=3, difficulty=15, advantage=True)
    bo.act("check", test="lore", faces=[4])
    bo.answer("luck:test", faces=[18])
    gm.do("contest", character=t.foe, target=bo.character, test="athletics")
    bo.answer("oppose", faces=[15, 3])
    bo.answer("luck:mine", faces=[6])
    bo.answer("luck:theirs", faces=[2])

    everyone = [ada.character, bo.character, t.foe, t.lurker]
    gm.do("fight.start", characters=everyone, faces=[15, 3, t.secret(10, 8), t.secret(2, 19)])
    bo.answer("luck:initiative", faces=[12])
    bo.act("attack", target=t.foe, weapon="1", faces=[3])
    bo.answer("luck:test", faces=[19, 1])
    bo.answer("luck:amount", faces=[4])
    gm.do("attack", character=t.foe, target=bo.character, weapon="1", faces=[20])
    bo.answer("luck:test", faces=[15, 4])
    bo.answer("take")

    ada.act("heal", target=bo.character, faces=[16, 1, 1])
    ada.answer("take")
    ada.act("heal", target=t.foe, item=True, faces=[1, 1])
    ada.answer("luck:amount", faces=[6, 6])
    gm.do("rest")
    gm.do("clock.start", clock="adventure")
