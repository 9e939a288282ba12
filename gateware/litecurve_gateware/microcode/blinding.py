"""How much randomness blinds a key k as k + r n. The driver's `lc_blinding_bits` takes these numbers from here."""

LEAST_BITS = 64
MARGIN_BITS = 32  # r is this much longer than any run of equal bits in n
ATTEMPTS = 2  # the default method and its fallback each get an r of their own
FRESH_WORDS = 8  # the random words in the hash that gives an ECDSA nonce


def longest_bits(order_bits: int) -> int:
    """The room that r needs, for an n of up to this length.

    By Hasse and Weil, a field near a power of two makes a run of half of n. Each further bit is half as likely, and
    the driver then cuts r to this room, at the margin's expense.
    """
    return max(LEAST_BITS, (order_bits + 1) // 2 + MARGIN_BITS)
