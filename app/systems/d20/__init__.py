"""d20 Basics: a d20 plus modifiers, Luck, Edges and hit points."""
