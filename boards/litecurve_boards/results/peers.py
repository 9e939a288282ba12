"""One variable-base scalar multiplication on other designs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Peer:
    """`curve` is ours that compares with theirs. `basis` says where the figure comes from."""

    design: str
    curve: str
    basis: str
    cycles: int | None = None
    milliseconds: float | None = None
    blinded: bool = False
    is_open: bool = True


PEERS = (
    Peer("OpenTitan OTBN (ASIC)", "P-256", "published", 670_089, blinded=True),
    Peer("Cortex-M4 assembly (Emill)", "P-256", "published", 906_000),
    Peer("CrypTech ecdhp256 (Artix-7)", "P-256", "its RTL, simulated", 1_174_008),
    Peer(
        "ANSSI IPECC, 12 DSPs, countermeasures off",
        "brainpoolP256r1",
        "scaled from 18 simulated steps; any 256-bit curve",
        1_540_000,
    ),
    Peer("OpenTitan OTBN (ASIC)", "X25519", "published", 114_488),
    Peer("Betrusted (Spartan-7, 15 DSPs, 100 MHz)", "X25519", "its RTL, simulated", 246_406, 2.46),
    Peer("RV32IM assembly (van den Berg)", "X25519", "published", 5_390_000),
    Peer("Caliptra (ASIC, 400 MHz)", "P-384", "published", 717_421, 1.79, blinded=True),
    Peer("OpenTitan OTBN (ASIC)", "P-384", "published", 1_632_638),
    Peer(
        "Keller and Marnane (Spartan-3L, 80 MHz)",
        "B-163",
        "from their Table 2; a fixed polynomial",
        23_949,
        0.30,
        is_open=False,
    ),
    Peer(
        "Koppermann et al. (Zynq-7020)",
        "g2-p127",
        "published; one fixed Kummer surface",
        milliseconds=0.082,
        is_open=False,
    ),
    Peer(
        "Järvinen et al. (Zynq-7020)",
        "X25519",
        "published; FourQ only, of like strength",
        milliseconds=0.157,
        is_open=False,
    ),
)
