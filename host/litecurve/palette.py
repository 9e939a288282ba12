"""The colours of every plot. Each has one meaning, so a reader learns it once."""

ECC, HECC = "#1b8a6b", "#7b4fb3"
KINDS = {1: ("ECC", ECC), 2: ("HECC", HECC)}  # by genus
BASELINE = "#9aa5b1"  # the background to compare with, such as a paper's figure, or cycles that leak nothing
ACTIVITY = "#1f6fb2"  # the core at work, cycle by cycle
LEAK = "#c2571a"  # what depends on a secret
INK, GRID = "#323f4b", "#e4e7eb"

# These only tell apart the things that one plot's legend names, such as the core's parts.
OTHERS = (
    "#e0b000",
    "#e377c2",
    "#8c564b",
    "#a5d66f",
    "#17becf",
    "#f5d9a8",
    "#8f1d4d",
    "#6b7a1e",
    "#b8ecec",
    "#262626",
)


def lighter(colour: str) -> str:
    """For a second variant of the same thing."""
    return "#" + bytes(255 - (255 - part) * 2 // 5 for part in bytes.fromhex(colour[1:])).hex()


# A program's phases are all the core at work, so they are shades of that. Each differs clearly from the next.
PHASES = (ACTIVITY, lighter(ACTIVITY), "#0d3559", "#5f9bd1", "#d5e6f5", "#3d5a80", "#7fc4ff", "#0050d0")
