"""What the five papers report, and the profile and request that repeat each figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    """`published` is the paper's count of cycles, and `allowance` the share by which ours may exceed it."""

    profile: str
    curve: str
    method: str
    published: int | None = None
    allowance: float = 0
    bits: int | None = None

    @property
    def name(self) -> str:
        return f"{self.profile} {self.curve} {self.method}"

    @property
    def workload(self) -> str:
        return f"{self.curve}, {self.bits}-bit scalar" if self.bits else self.curve


def _fan(w1: int) -> str:
    return f"hecc-binary,w1={w1}"


# Table 2: Virtex-II slices and MHz of the multiplier/inverter alone, and the cycles of an inversion.
FAN_SWEEP = {
    _fan(1): (977, 127, 165),
    _fan(2): (1117, 126, 83),
    _fan(3): (1500, 125, 55),
    _fan(4): (1718, 113, 42),
    _fan(5): (1987, 104, 33),
}
FAN = tuple(
    Case(profile, "g2-b83", method, 38_875 if profile == _fan(3) else None)
    for profile in FAN_SWEEP
    for method in ("naf-affine", "window")
)

# Cycles and gate equivalents, from Tables 1, 2 and 5. The scalar has 81 bits.
_AHMADI = {
    ("separate", "montgomery"): (502_800, 22_296),
    ("combined", "montgomery"): (None, None),
    ("single", "montgomery"): (513_300, 21_937),
    ("separate", "fermat"): (2_037_000, 19_739),
    ("combined", "fermat"): (2_037_000, 17_552),
    ("single", "fermat"): (None, None),
}
AHMADI = tuple(
    Case(
        f"hecc-lowpower,adder={adder},inverse={inverse}",
        "g2-p81",
        "always-add-affine",
        cycles,
        0.1 * (inverse == "fermat"),
        81,
    )
    for (adder, inverse), (cycles, _) in _AHMADI.items()
)
AHMADI_GATES = {case.profile: gates for case, (_, gates) in zip(AHMADI, _AHMADI.values(), strict=True)}

# By method and divider, at digit sizes 1 and 16: for an average scalar, worked out from Table 2.
_KELLER = {
    ("binary-affine", 1): (129_584, 92_724),
    ("naf-affine", 1): (115_002, 82_271),
    ("ladder-affine", 1): (111_193, 110_889),
    ("binary-jacobian", 1): (286_562, 40_626),
    ("binary-jacobian", 0): (288_485, 41_181),
    ("naf-jacobian", 1): (238_536, 33_894),
    ("naf-jacobian", 0): (240_456, 34_446),
    ("ladder-lopez-dahab", 1): (172_995, 23_949),
    ("ladder-lopez-dahab", 0): (175_256, 24_624),
}
KELLER = tuple(
    Case(f"ecc-binary,digit={digit},divider={divider}", "B-163", method, figures[column])
    for column, digit in enumerate((1, 16))
    for (method, divider), figures in _KELLER.items()
)

# The paper has only the multiplier: cycles a product.
KIM_PRODUCTS = {f"ecc-montgomery,word={word}": 20 if word == 40 else None for word in (10, 20, 40, 80, 160)}
KIM = tuple(Case(profile, "secp160r1", "window") for profile in KIM_PRODUCTS)

# K(3K + 15). Its ladder assumes a top bit of 1, and ours takes every scalar.
JAVEED = tuple(
    Case(f"ecc-booth,bits={bits}", curve, "ladder-affine", bits * (3 * bits + 15), 0.02)
    for bits, curve in ((160, "secp160r1"), (192, "P-192"), (224, "P-224"), (256, "P-256"))
)

CASES = {
    "hecc-binary": FAN,
    "hecc-lowpower": AHMADI,
    "ecc-binary": KELLER,
    "ecc-montgomery": KIM,
    "ecc-booth": JAVEED,
}
VARIANTS = {paper: tuple(dict.fromkeys(case.profile for case in cases)) for paper, cases in CASES.items()}

# Each paper's final design, which is its profile with no options.
FINAL = {
    "hecc-binary": FAN[5],
    "hecc-lowpower": AHMADI[2],
    "ecc-binary": KELLER[-1],
    "ecc-montgomery": KIM[2],
    "ecc-booth": JAVEED[1],
}
