"""What a game system is: sheets, actions, cards, offers and turn orders."""
