"""The t-test, its command and its files, and the reading of a key from one trace."""

import io
import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

from litecurve import load_curve
from litecurve.cli import main
from litecurve.curves import families, reference
from litecurve.curves.encoding import encode_public
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.recorder import recording
from litecurve_gateware.registers import Register
from litecurve_lab.leakage import report, spa, t_test
from litecurve_lab.leakage.multiples import multiples_of
from litecurve_lab.power.trace import Recorded, trace, trace_many
from tests import vectors
from tests.host.cli.support import done
from tests.small_curves import curve_with_cofactor

IS_FIXED = np.arange(64) % 2 == 0


def test_t_is_welchs():
    traces = np.array([[10], [1], [20], [2], [30], [6]], np.uint32)
    assert t_test.welch(traces, IS_FIXED[:6]) == pytest.approx([17 / (107 / 3) ** 0.5], rel=1e-3)


def test_noise_is_not_flagged_and_a_planted_difference_is():
    traces = np.random.default_rng(0).poisson(1000, (64, 100_000)).astype(np.uint32)
    traces[IS_FIXED, 77] += 150
    traces[:, 78] = 5
    assert list(np.flatnonzero(t_test.leaking(traces, IS_FIXED))) == [77]


def test_the_plot_has_a_linear_axis_and_names_its_peak(monkeypatch):
    t = np.random.default_rng(0).normal(size=5000)
    t[4321] = -41.3
    run = t_test.Run(np.zeros((2, len(t))), ["all"], np.zeros(len(t)), t, abs(t) > t_test.THRESHOLD)
    inputs = t_test.inputs_for(load_curve("K-163"), traces=2, seed=0)
    monkeypatch.setattr(report, "render", lambda figure, _: figure)
    panels = report.Report("standard", 0, inputs, {"off": run, "on": run}).plot("png").axes
    shown = [(axes.get_yscale(), [(text.get_text(), text.xy) for text in axes.texts]) for axes in panels]
    assert shown == [("linear", [("peak: t = -41.3", (4321, -41.3))])] * 2


@pytest.mark.long
def test_a_variable_time_trace_shows_the_digits_and_a_constant_time_one_does_not():
    traces = {k: spa.traces(k) for k in (0xB38D1, 0x8F024)}
    for k, found in traces.items():
        digits = spa.read_digits(found["naf-affine"])
        assert list(digits.values()) == [digit != 0 for digit in spa.non_adjacent_form(k)[1:]]
    first, second = (spa.inversions(found["window"]) for found in traces.values())
    assert len(first) > 20
    assert np.abs(first - second).max() < 8


@pytest.mark.parametrize("name", ["secp160r1", "X25519", "g2-p81"])
def test_the_kept_multiples_are_the_references(name):
    curve = load_curve(name)
    multiple = multiples_of(curve, curve.generator)
    for k in (0, 1, 31, 32, 1024, curve.n - 1, curve.n, random.Random(0).getrandbits(170)):
        assert multiple(k) == reference.scalar_mult(curve, k, curve.generator)


def recorded_exchanges(name, count):
    inputs = t_test.inputs_for(load_curve(name), count, seed=0)
    with recording("standard") as recorder:
        device = recorder.device
        for private, _ in inputs.keys:
            device.exchange_once(inputs.curve, private, encode_public(inputs.curve, inputs.peer))
            yield Recorded(recorder.take(), device.last_timing.core_cycles)


@pytest.mark.parametrize(
    "name", [pytest.param("K-163", marks=pytest.mark.long), pytest.param("P-256", marks=pytest.mark.full)]
)
def test_exchanges_traced_together_are_as_each_is_alone(name):
    exchanges = list(recorded_exchanges(name, 2))
    rows, phases, phase = trace_many("standard", exchanges)
    for row, exchange in zip(rows, exchanges, strict=True):
        alone = trace("standard", exchange.transfers, exchange.cycles)
        assert np.array_equal(row, alone.toggles.sum(axis=1))
        assert (phases, phase.tolist()) == (alone.phases, alone.phase.tolist())


@pytest.mark.long
def test_a_request_finds_what_an_earlier_one_left_in_the_core():
    curve = load_curve(spa.CURVE)
    with recording(spa.PROFILE) as recorder:
        cycles = recorder.device.scalar_mult(curve, 5, curve.generator, "naf-affine", 3).cycles
        transfers = recorder.take()
    cut = next(i for i, each in enumerate(transfers) if each[1:3] == (1, Register.START.offset // 4))
    loading, rest = Recorded(transfers[:cut], 0), Recorded(transfers[cut:], cycles)
    (row,), _, _ = trace_many(spa.PROFILE, [rest], earlier=loading)
    assert np.array_equal(row, trace(spa.PROFILE, transfers, cycles).toggles.sum(axis=1))
    with pytest.raises(BuildError, match="the netlist gave"):
        trace_many(spa.PROFILE, [rest])


def command(*arguments, device="sim:binary"):
    return CliRunner().invoke(main, ["-d", device, "leakage", *map(str, arguments)], prog_name="litecurve")


@pytest.mark.long
def test_the_unprotected_ladder_is_flagged_and_the_traces_are_exported(tmp_path):
    curve = curve_with_cofactor(families.BINARY, 11, 2, random.Random(0))
    found = report.report("binary", curve, traces=32, seed=3)
    summary = json.loads(json.dumps(found.summary()))
    assert summary["off"]["phases"]["ladder"]["leaking_cycles"] > 5
    assert summary["on"]["phases"]["ladder"]["leaking_cycles"] == 0
    with np.load(io.BytesIO(found.archive()), allow_pickle=False) as arrays:
        assert (arrays["seed"], json.loads(str(arrays["tools"]))) == (3, summary["tools"])
        assert len(set(arrays["scalars"][arrays["is_fixed"]])) == 1 < len(set(arrays["scalars"]))
        for build in ("off", "on"):
            assert arrays[f"{build}_traces"].shape == (32, summary[build]["cycles"])
            assert (t_test.welch(arrays[f"{build}_traces"], arrays["is_fixed"]) == arrays[f"{build}_t"]).all()
    assert found.plot("png").startswith(b"\x89PNG")


@pytest.mark.full
def test_the_unprotected_comb_of_a_signature_is_flagged():
    summary = report.report("standard", load_curve("Ed25519"), traces=32, seed=0, signs=True).summary()
    assert summary["request"] == "signature"
    assert summary["off"]["phases"]["comb"]["leaking_cycles"] > 100
    assert summary["on"]["phases"]["comb"]["leaking_cycles"] == 0


@pytest.mark.full
def test_the_bare_command_gives_tables_a_file_and_a_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Countermeasures off: LEAKS" in done(command("--traces", 32))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["leakage.npz", "leakage.png"]


@pytest.mark.parametrize(
    ("arguments", "device", "message"),
    [
        (["P-384"], "sim", "takes up to 256 bits"),
        pytest.param(["--sign"], "sim:binary", "no signatures on", marks=pytest.mark.long),
        ([], "/dev/null", "give -d sim"),
        pytest.param([], "sim:binary,countermeasures=off", "both ways", marks=pytest.mark.long),
        pytest.param(["--traces", 100_000], "sim:binary", "or fewer", marks=pytest.mark.long),
        pytest.param([vectors.genus2_path("g2-b7")], "sim:binary", "do not line up", marks=pytest.mark.long),
    ],
)
def test_what_cannot_be_tested_is_refused(tmp_path, monkeypatch, arguments, device, message):
    monkeypatch.chdir(tmp_path)
    result = command(*arguments, device=device)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
