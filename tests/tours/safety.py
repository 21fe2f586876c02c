"""The safety card. Who raised it is the secret."""


def tour(t):
    t.secret(t.ada, t.gm).do("safety.raise")
    t.secret(t.gm, t.ada).do("safety.raise")
    t.gm.do("safety.resume")
