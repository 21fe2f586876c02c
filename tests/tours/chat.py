"""Talk, rolls for every audience, and saved rolls."""


def tour(t):
    t.ada.do("chat.send", text="Hello, **all**. I have [[2d6]] coins.", character=t.ada.character)
    t.ada.do("chat.send", text="/me waves")
    t.ada.do("chat.send", text="/r 4d6!kh3+1 strength")
    t.ada.do("chat.send", text=t.secret("/gr 1d6 pick a pocket", "/gr 1d20 hide"), faces=[t.secret(1, 20)])
    t.ada.do("chat.send", text=t.secret("/sr 1d6", "/sr 1d8 doubt"), faces=[t.secret(2, 7)])
    t.ada.do("chat.send", text=t.secret("/w gm I take [[1d4]]", "/w gm I leave [[1d4]]"), faces=[t.secret(1, 4)])
    t.bo.do("chat.send", text="/br 1d20 listen", faces=[t.secret(3, 18)])
    t.gm.do("chat.send", text="Turn back.", character=t.lurker)
    t.ada.do("roll.save", name=t.secret("Knife", "Bow"), text=t.secret("1d4", "/gr 1d8+2"))
    t.ada.do("roll.forget", name=t.secret("Knife", "Bow"))
    blind = t.ada.do("chat.send", text="/br 1d6", faces=[4])
    t.gm.do("entry.reveal", entry=blind.entries[0].id)
