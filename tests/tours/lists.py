GAMES = ["ladder"]


def tour(t):
    weapon = t.bo.act("character.add_item", field="sheet.weapons", item={"name": "Wrench"}).reply["item"]
    t.bo.act("character.remove_item", field=f"sheet.weapons.{weapon}")
    skill = t.gm.do("campaign.add_item", field="options.skills", item={"name": "Cooking", "attribute": "wits"})
    t.bo.act("character.edit", field=f"sheet.skills.{skill.reply['item']}", value=2)
    t.gm.do("campaign.remove_item", field=f"options.skills.{skill.reply['item']}")
