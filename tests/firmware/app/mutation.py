"""Seeded damage for the fuzzers."""


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 5])):
        at = rng.randint(0, rng.choice([min(10, len(data)), len(data)]))  # lengths and tags come first
        match rng.randrange(4):
            case 0:
                del data[at : at + rng.choice([1, 2, 1000])]
            case 1:
                data[at:at] = rng.randbytes(rng.choice([1, 2, 40, 900]))
            case _:
                data[at : at + 1] = [rng.choice([0, 1, 4, 5, 0x7F, 0xFF, rng.getrandbits(8)])]
    return bytes(data)
