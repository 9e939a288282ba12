"""The evidence for docs/security.md: simple power analysis, the leakage test and the fault campaigns."""

from dataclasses import dataclass

from litecurve import load_curve
from litecurve_boards.common.tools import digest
from litecurve_lab import faults
from litecurve_lab.figures import render
from litecurve_lab.leakage import report, spa, t_test

from . import identity
from .job import Illustrated, Job
from .reader import Results, Row

PROFILES = {"on": "standard", "off": "standard,countermeasures=off"}  # by the state of the countermeasures
LEAKAGE_CURVES = ("P-256", "X25519", "g2-b127")
LEAKAGE_TRACES = {
    t_test.EXCHANGE: {"off": 100, "on": 1000},
    t_test.SIGNATURE: {"off": 32, "on": 128},
}
_LEAKAGE_TESTS = {  # by job
    **{f"leakage/{curve}": (curve, t_test.EXCHANGE) for curve in LEAKAGE_CURVES},
    **{f"leakage/signature/{curve}": (curve, t_test.SIGNATURE) for curve in ("P-256", "Ed25519")},
}
_CAMPAIGN_CURVES = {  # one for each default method
    faults.EXCHANGE: ("P-256", "X25519", "B-163", "g2-p81", "g2-gs127", "g2-b127"),
    faults.PUBLIC_KEY: ("P-256", "X25519", "g2-b127"),
    faults.SIGNATURE: ("P-256", "Ed25519", "qDSA"),
}
_CAMPAIGN_RUNS = {
    "on": {faults.EXCHANGE: 500, faults.PUBLIC_KEY: 200, faults.SIGNATURE: 500},
    "off": {faults.EXCHANGE: 100, faults.PUBLIC_KEY: 100, faults.SIGNATURE: 100},
}
_CPU_RUNS = 200
_SPA_SCALARS = (0xB38D1, 0x8F024)

_SPA = "spa"
# By the job that draws it.
PICTURES = {_SPA: "spa.png"} | {f"leakage/{curve}": f"leakage-{curve}.png" for curve in LEAKAGE_CURVES}


@dataclass(frozen=True)
class Campaign:
    build: str
    request: str
    curve: str
    parts: tuple[str, ...] = faults.CORE

    @property
    def job(self) -> str:
        kind = "" if self.request == faults.EXCHANGE else f"{self.request.replace(' ', '-')}/"
        return f"faults/{'cpu' if self.parts == faults.CPU else self.build}/{kind}{self.curve}"

    @property
    def runs(self) -> int:
        return _CPU_RUNS if self.parts == faults.CPU else _CAMPAIGN_RUNS[self.build][self.request]


CAMPAIGNS = (
    *(
        Campaign(build, request, curve)
        for build in PROFILES
        for request, curves in _CAMPAIGN_CURVES.items()
        for curve in curves
    ),
    *(Campaign("on", faults.SIGNATURE, curve, faults.CPU) for curve in _CAMPAIGN_CURVES[faults.SIGNATURE]),
)


def _spa_identity() -> str:
    request = identity.curves(spa.CURVE), str(_SPA_SCALARS)
    return digest(identity.toggles(spa.PROFILE), *request, identity.code(spa.__file__))


def _draw_spa() -> Illustrated:
    picture = render(spa.plot({k: spa.traces(k) for k in _SPA_SCALARS}), "png")
    return Illustrated({}, {PICTURES[_SPA]: picture})


def _leakage_job(name: str) -> Job:
    curve, request = _LEAKAGE_TESTS[name]
    traces = LEAKAGE_TRACES[request]

    def identify() -> str:
        """The firmware draws the blinding's random numbers."""
        builds = (part(each) for each in PROFILES.values() for part in (identity.toggles, identity.firmware))
        return digest(
            *builds, identity.curves(curve), str(traces), identity.code(t_test.__file__, report.__file__)
        )

    def measure() -> Illustrated:
        signs = request == t_test.SIGNATURE
        found = report.report(
            PROFILES["on"], load_curve(curve), traces["on"], seed=0, signs=signs, traces_off=traces["off"]
        )
        figures = found.summary()
        for build, run in found.runs.items():
            figures[build]["traces"] = len(run.traces)
        return Illustrated(figures, {PICTURES[name]: found.plot("png")} if name in PICTURES else {})

    return Job(name, identify, measure)


def _faults_job(campaign: Campaign) -> Job:
    profile, curve, runs = PROFILES[campaign.build], campaign.curve, campaign.runs

    def identify() -> str:
        soc = (part(profile) for part in (identity.simulated_soc, identity.microcode, identity.firmware))
        return digest(*soc, identity.curves(curve), str(runs), identity.code(faults.__file__))

    return Job(
        campaign.job,
        identify,
        lambda: faults.campaign(profile, curve, runs, request=campaign.request, parts=campaign.parts),
    )


JOBS = (
    Job(_SPA, _spa_identity, _draw_spa),
    *(_faults_job(campaign) for campaign in CAMPAIGNS if campaign.build == "off"),
    *map(_leakage_job, _LEAKAGE_TESTS),
    *(_faults_job(campaign) for campaign in CAMPAIGNS if campaign.build == "on"),
)


def tables(results: Results) -> dict[str, str]:
    outcomes = "|".join(outcome.capitalize() for outcome in faults.OUTCOMES)
    return {
        "faults": results.table(
            f"Curve|Request|Flipped in|Countermeasures|Runs|{outcomes}", _faults, CAMPAIGNS
        ),
        "leakage": results.table(
            "Curve|Request|Countermeasures|Traces|Cycles|Leaking|Largest t|Leaking cycles by phase",
            _leakage,
            ((job, build) for job in _LEAKAGE_TESTS for build in ("off", "on")),
        ),
    }


def _faults(results: Results, campaign: Campaign) -> Row:
    parts = results.read(campaign.job).values()
    totals = [sum(part.get(outcome, 0) for part in parts) for outcome in faults.OUTCOMES]
    place = "CPU" if campaign.parts == faults.CPU else "core"
    return campaign.curve, campaign.request, place, campaign.build, sum(totals), *totals


def _leakage(results: Results, test: tuple[str, str]) -> Row:
    job, build = test
    run = results.read(job, build)
    leaking = {name: phase["leaking_cycles"] for name, phase in run["phases"].items()}
    return (
        *(*_LEAKAGE_TESTS[job], build, run["traces"], run["cycles"], run["leaking_cycles"], run["max_t"]),
        ", ".join(f"{name} {cycles:,}" for name, cycles in leaking.items() if cycles),
    )
