"""`curves CURVE`, which needs no device."""

import json
import subprocess
from pathlib import Path

import pytest

from litecurve import load_curve
from litecurve.link import wire
from tests import vectors
from tests.host.cli.support import done, refusal
from tests.small_curves import ANOMALOUS

PRINTING = "int main(void) {{ fwrite({0}, 1, sizeof {0}, stdout); }}"


@pytest.mark.parametrize(("name", "array"), [("mine", "curve_mine"), ('*/ "é"\\', "curve________")])
@pytest.mark.parametrize("has_order", [True, False])
def test_the_c_array_compiles_to_the_description_whatever_the_name(bare, name, array, has_order):
    document = vectors.genus2("g2-b13")["curve"] | {"name": name}
    unknown = {} if has_order else {"n": None, "cofactor": None}
    Path("curve.json").write_text(json.dumps(document | unknown))
    source = done(bare("curves", "curve.json", "--c-array"))
    Path("main.c").write_text(f"#include <stdint.h>\n#include <stdio.h>\n{source}{PRINTING.format(array)}\n")
    subprocess.run(["gcc", "-Wall", "-Werror", "main.c"], check=True)
    assert subprocess.check_output("./a.out") == wire.pack_curve(load_curve("curve.json"), has_order)


def test_the_parameters_are_printed(bare):
    rows = dict(line.split(maxsplit=1) for line in done(bare("curves", "P-256")).splitlines())
    curve = load_curve("P-256")
    assert [int(rows[key], 16) for key in ("modulus", "a", "b", "n")] == [
        curve.modulus,
        *curve.coefficients,
        curve.n,
    ]


def test_a_c_array_needs_a_curve(bare):
    result = bare("curves", "--c-array")
    assert (result.exit_code, "needs a CURVE" in result.stderr) == (2, True)


def test_a_toy_curve_is_printed_whole_and_can_be_saved(bare):
    Path("toy.json").write_text('{"field": {"type": "prime", "p": 23}, "a": 1, "b": 1}')
    result = bare("curves", "toy.json", "--json")
    whole = load_curve(json.loads(done(result)))
    assert (whole.name, whole.n, whole.cofactor, whole.multiply(7, whole.generator)) == ("toy", 7, 4, None)
    assert result.stderr == "note: toy has 28 elements; found a generator of order 7\n"
    rows = dict(line.split(maxsplit=1) for line in done(bare("curves", "toy.json")).splitlines())
    assert (rows["security"], rows["gx"], rows["order"]) == ("1 bit, legacy", hex(whole.generator.x), "0x1c")
    assert load_curve("toy.json").n is None  # or a scalar's default length would change


@pytest.mark.parametrize(
    ("name", "equation"),
    [
        ("p7-with-h", "y^2 + xy = x^5 + 5x^4 + 6x^2 + x + 3"),
        ("b7-h-constant", "y^2 + y = x^5 + x^3"),
        ("b7-h-linear", "y^2 + (80x + 42)y = x^5 + 7x^4 + 89x^3 + 15x^2 + 118x + 91"),
    ],
)
def test_a_toy_curve_is_printed_with_its_own_equation_and_generator(bare, name, equation):
    path = str(vectors.genus2_path(name))
    rows = dict(line.split(maxsplit=1) for line in done(bare("curves", path)).splitlines())
    whole = load_curve(json.loads(done(bare("curves", path, "--json"))))
    assert (rows["equation"], whole.coefficients) == (equation, load_curve(path).coefficients)
    assert whole.decode(bytes.fromhex(rows["generator"])) == whole.generator


def test_a_c_array_says_when_the_driver_has_other_variables(bare):
    source = done(bare("curves", str(vectors.genus2_path("p7-with-h")), "--c-array"))
    assert "where x = X + 6 and y = Y + 3X + 4. */" in source.splitlines()[0]


def test_a_curve_that_is_too_large_to_count_is_printed_as_it_is(bare):
    Path("big.json").write_text('{"field": {"type": "prime", "p": 65537}, "a": 1, "b": 1}')
    result = bare("curves", "big.json", "--json")
    assert load_curve(json.loads(done(result))) == load_curve("big.json")
    assert "the limit is 16 bits" in result.stderr


def test_a_broken_curve_is_printed_with_the_reason(bare):
    Path("weak.json").write_text(json.dumps(ANOMALOUS))
    rows = dict(line.split(maxsplit=1) for line in done(bare("curves", "weak.json")).splitlines())
    assert (rows["security"], "anomalous (n = p)" in rows["weakness"]) == ("0 bits, broken", True)


def test_json_names_the_generator_of_x25519(bare):
    assert json.loads(done(bare("curves", "X25519", "--json")))["gx"] == "0x9"


@pytest.mark.parametrize("arguments", [["--json"], ["P-256", "--json", "--c-array"]])
def test_json_needs_a_curve_and_no_other_form(bare, arguments):
    assert "--json" in refusal(bare("curves", *arguments), status=2)
