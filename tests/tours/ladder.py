GAMES = ["ladder"]


def tour(t):
    game, gm, ada, bo = t.game, t.gm, t.ada, t.bo
    gun = {"1": {"name": "Gun", "rating": 2, "kind": "ranged", "range": 30}}
    game.fill_in(bo.character, weapons=gun | {"2": {"name": "Knife"}})
    game.fill_in(t.foe, weapons=gun, skills={"melee": t.secret(1, 2), "piloting": t.secret(0, 4), "ranged": 1})
    game.fill_in(t.lurker, skills={"stealth": t.secret(1, 3)})

    bo.do("check.quick", die=8, target=10, advantage=1, help=[12])
    ada.act("help", target=bo.character)
    bo.act("check", test="stealth", faces=[1, 2, 2])
    bo.answer("retry", faces=[6, 5, 4], test="wits")
    gm.do("help", character=t.foe, target=bo.character)
    gm.do("check.ask", characters=[bo.character], test="piloting")
    gm.do("clock.start", clock="scene")
    bo.answer("roll", faces=[4, 4])

    gm.do("check.group", test="athletics", difficulty=t.secret(4, 12), hidden_difficulty=True)
    ada.answer("roll", faces=[4, 4])
    bo.answer("roll", faces=[1, 2])
    ada.answer("retry", faces=[6, 5])
    bo.answer("swap")
    ada.answer(f"decline:{bo.character}")
    ada.answer("swap")
    bo.answer(f"accept:{ada.character}")
    gm.answer("close")

    gm.do("fight.start", faces=[6, 1])
    bo.act("turn.take")
    bo.act("attack", target=t.foe, weapon="2", faces=[1, 3])
    bo.act("attack", target=t.foe, weapon="1", cover=True, faces=[4, 3, 4])
    bo.answer("maximise")
    gm.do("attack", character=t.foe, target=bo.character, weapon="1", faces=[6, 6, 6])
    bo.answer("take")
    gm.do("attack", character=t.foe, target=bo.character, weapon="1", faces=[3, 3, 3])
    bo.answer("avoid")
    bo.act("points.adjust", amount=1)
    bo.act("shake_off", condition="(wounds)")
    bo.do("turn.next")
    gm.do("check", character=t.lurker, test="stealth", difficulty=t.secret(6, 8))

    gm.do("character.harm", character=bo.character, amount=6)
    for _ in ("stabilise", "treat"):
        ada.act("aid", target=bo.character, faces=[4, 4])
    gm.do("clock.start", clock="session")
