"""S.P.A.C.E.: pools of d6, three wounds, and quirks that bend the rules."""
