"""Random damage to JSON and to bytes."""

ODD_VALUES = [
    None,
    True,
    -1,
    2,
    0.5,
    1e308,
    float("nan"),
    10**30,
    "",
    " ",
    "\ud800",
    "\0",
    "tel:",
    [],
    {},
]
ODD_VALUES += [[[]], {"kind": []}, "javascript:f()", "note", "video", [0, 0, 9, 9], "harbour"]


def mutate_json(value, random_source):
    """Return a copy of some JSON with one value, at any depth, replaced or removed."""
    if not (isinstance(value, dict | list) and value) or random_source.random() < 0.1:
        return random_source.choice(ODD_VALUES)
    copy = value.copy()
    key = random_source.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = mutate_json(copy[key], random_source)
    if random_source.random() < 0.05:
        del copy[key]
    return copy


def corrupt_bytes(data, random_source):
    at = random_source.randrange(min(len(data), random_source.choice([8, 40, len(data)])))
    return (
        data[:at]
        + random_source.randbytes(random_source.randrange(3))
        + data[at + random_source.choice([1, 2, 9999]) :]
    )
