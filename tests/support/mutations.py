"""Random damage to JSON and to bytes."""

ODD = [None, True, -1, 2, 0.5, 1e308, float("nan"), 10**30, "", " ", "\ud800", "\0", "tel:", [], {}]
ODD += [[[]], {"kind": []}, "javascript:f()", "note", "video", [0, 0, 9, 9], "harbour"]


def mutated(value, chance):
    """A copy of some JSON with one value, at any depth, replaced or removed."""
    if not (isinstance(value, dict | list) and value) or chance.random() < 0.1:
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = mutated(copy[key], chance)
    if chance.random() < 0.05:
        del copy[key]
    return copy


def garbled(data, chance):
    at = chance.randrange(min(len(data), chance.choice([8, 40, len(data)])))
    return (
        data[:at] + chance.randbytes(chance.randrange(3)) + data[at + chance.choice([1, 2, 9999]) :]
    )
