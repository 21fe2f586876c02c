GAMES = ["toy"]


def tour(t):
    t.ada.do("check.quick")
    t.ada.act("check", test="coins")
    t.ada.act("attack", target=t.bo.character)
    t.bo.answer("dodge", faces=[1])
