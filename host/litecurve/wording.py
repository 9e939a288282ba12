"""Numbers in messages."""


def counted(count: int, noun: str) -> str:
    """As in `1 bit` and `1,024 bits`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
