"""One variable-base scalar multiplication on other designs, signatures on tokens and FPGAs, and both in software."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Peer:
    """`curve` is ours that compares with theirs. `source` is Markdown, and `basis` says how it gave the figure.

    A peer is `blinded` if its figure includes randomising the scalar, which lengthens it. If it `is_bound`,
    its time is less than the one given.
    """

    design: str
    curve: str
    source: str
    basis: str = "published"
    cycles: int | None = None
    milliseconds: float | None = None
    blinded: bool = False
    is_open: bool = True
    is_bound: bool = False


@dataclass(frozen=True)
class Software:
    """A library's operation, simulated on this variant of VexRiscv. docs/results.md has the method."""

    curve: str
    source: str
    version: str
    cpu: str
    cycles: int
    operation: str = "exchange"


@dataclass(frozen=True)
class Signer:
    """A published figure for a signature or a verification. A token's includes its interface."""

    curve: str
    operation: str
    design: str
    figure: float
    source: str
    unit: str = "ms"
    qualifier: str = ""
    is_token: bool = True


def _on_github(repository: str, path: str = "") -> str:
    return f"[{repository}](https://github.com/{repository}{path and f'/blob/HEAD/{path}'})"


_OTBN = "OpenTitan OTBN (ASIC)"
_OTBN_MANUAL = _on_github("lowRISC/opentitan", "hw/ip/otbn/doc/otbn_intro.md")

GENUS2_RECORD = Peer(
    "Koppermann et al. (Zynq-7020)",
    "g2-gs127",
    "*Fast FPGA implementations of Diffie-Hellman on the Kummer surface of a genus-2 curve*",
    "published; this curve's Kummer surface only",
    milliseconds=0.082,
    is_open=False,
)

PEERS = (
    Peer(_OTBN, "P-256", _OTBN_MANUAL, cycles=670_089, blinded=True),
    Peer("Cortex-M4 assembly", "P-256", _on_github("Emill/P256-Cortex-M4"), cycles=906_000),
    Peer(
        "CrypTech ecdhp256 (Artix-7)",
        "P-256",
        _on_github("arx-research/cryptech", "core/pkey/ecdhp256"),
        "its RTL, simulated",
        1_174_008,
    ),
    Peer(
        "ANSSI IPECC, 12 DSPs, countermeasures off",
        "brainpoolP256r1",
        _on_github("ANSSI-FR/IPECC"),
        "scaled from 18 simulated steps, with the result unchecked; any 256-bit curve",
        1_540_000,
    ),
    *(
        Peer(
            f"Awaludin et al. ({chip})",
            "brainpoolP256r1",
            "*Sensors* 21(4):1451",
            "published in its abstract; any 256-bit Weierstrass curve",
            milliseconds=milliseconds,
            is_open=False,
        )
        for chip, milliseconds in (("Kintex-7", 0.138), ("Zynq-7020", 0.206))
    ),
    Peer(_OTBN, "X25519", _OTBN_MANUAL, cycles=114_488),
    Peer(
        "Betrusted (Spartan-7, 15 DSPs, 100 MHz)",
        "X25519",
        _on_github("betrusted-io/gateware", "gateware/curve25519/engine.py"),
        "its RTL, simulated",
        246_406,
        2.46,
    ),
    Peer(
        "RV32IM assembly",
        "X25519",
        _on_github("stefanberg96/NaCl-RISC-V"),
        "published in its results of 2020-03-30; rounded",
        5_390_000,
    ),
    Peer(
        "Koppermann et al. (FPGA)",
        "X25519",
        "[doi:10.1016/j.micpro.2017.07.001](https://doi.org/10.1016/j.micpro.2017.07.001)",
        "published in its title; X25519 only",
        milliseconds=0.1,
        is_open=False,
        is_bound=True,
    ),
    Peer(
        "Caliptra (ASIC, 400 MHz)",
        "P-384",
        _on_github("chipsalliance/caliptra-rtl", "docs/CaliptraHardwareSpecification.md"),
        cycles=717_421,
        milliseconds=1.79,
        blinded=True,
    ),
    # Its test, p384_scalar_mult_test.s, gives the scalar as two shares of 448 bits.
    Peer(_OTBN, "P-384", _OTBN_MANUAL, cycles=1_632_638, blinded=True),
    Peer(
        "Keller and Marnane (Spartan-3L, 80 MHz)",
        "B-163",
        "*Low Power Elliptic Curve Cryptography*",
        "worked out from its Table 2; a fixed polynomial",
        23_949,
        0.30,
        is_open=False,
    ),
    GENUS2_RECORD,
    Peer(
        "Järvinen et al. (Zynq-7020)",
        "X25519",
        "*FourQ on FPGA: New Hardware Speed Records for Elliptic Curve Cryptography over Large Prime "
        "Characteristic Fields*",
        "published; FourQ only, of like strength",
        milliseconds=0.157,
        is_open=False,
    ),
)

_JSIGN, _TROPIC = "the README of Jsign's benchmark", "its data sheet A.11, section 9.3"
SIGNERS = (
    Signer("P-256", "sign", "YubiKey 5, PIV", 72, _JSIGN),
    Signer(
        "P-256",
        "sign",
        "ATECC608",
        115,
        _on_github("MicrochipTech/cryptoauthlib", "lib/calib/calib_execution.c"),
        qualifier="at most ",
    ),
    Signer("P-256", "sign", "TROPIC01", 199, _TROPIC),
    Signer("P-256", "sign", "Nitrokey 3A", 816, _JSIGN),
    Signer("Ed25519", "sign", "TROPIC01", 96, _TROPIC),
    Signer(
        "Ed25519",
        "sign",
        "Bisheh-Niasar et al. (Zynq-7020)",
        0.161,
        "over 6,200 a second, in the abstract of *Cryptographic Accelerators for Digital Signature Based on Ed25519*",
        qualifier="under ",
        is_token=False,
    ),
    Signer(
        "Ed25519",
        "sign",
        "x25519-fpga (ECP5 85F), for the base's multiple alone",
        59_700,
        _on_github("kazkojima/x25519-fpga"),
        "cycles",
        "about ",
        is_token=False,
    ),
    Signer(
        "Ed25519",
        "verify",
        "Xue et al. (Zynq-7020)",
        0.12,
        "8,347 a second, in the abstract of doi:10.11959/j.issn.1000-436x.2022061",
        is_token=False,
    ),
)

_MONOCYPHER = _on_github("LoupVaillant/Monocypher")
_MICRO_ECC = _on_github("kmackay/micro-ecc"), "541b3a7, optimisation level 3"
_P256_M = _on_github("mpg/p256-m"), "44af59e"

SOFTWARE = (
    Software("P-256", *_MICRO_ECC, "standard", 13_160_649),
    Software("P-256", *_P256_M, "standard", 14_678_430),
    Software("X25519", _MONOCYPHER, "ab2b16d", "standard", 5_340_184),
    Software("X25519", _MONOCYPHER, "ab2b16d", "lite", 22_766_432),
)
SIGNING_SOFTWARE = (
    Software("P-256", *_P256_M, "standard", 15_734_952, "sign"),
    Software("P-256", *_MICRO_ECC, "standard", 15_775_430, "verify"),
    Software("Ed25519", _MONOCYPHER, "ab2b16d, with BLAKE2b for SHA-512", "standard", 1_852_633, "sign"),
    Software("Ed25519", _MONOCYPHER, "ab2b16d, with BLAKE2b for SHA-512", "standard", 5_901_000, "verify"),
)
