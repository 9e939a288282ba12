"""`kat`, on the published files and on small ones made here."""

import json
import re
from pathlib import Path

import pytest

from litecurve import load_curve
from litecurve.curves import reference
from litecurve.kat import read_vectors
from tests import vectors
from tests.host.cli.support import done, refusal
from tests.tiers import on

# (file, its vectors, those that fit `standard`)
NIST_FILES = [("KAS_ECC_CDH_PrimitiveTest.txt", 375, 125), ("KeyPair.rsp", 150, 50), ("PKV.rsp", 180, 60)]
RFC_FILES = [("rfc7748_x25519.txt", 3, 3), ("rfc7027_brainpool.txt", 3, 1)]
GENUS2_SECTIONS = ("scalar_mult", "edge_scalars", "special_scalar_mult", "dh", "invalid")


def counts(result):
    """(passed, failed, skipped), which the exit status must agree with."""
    last = re.fullmatch(r"(\d+) passed, (\d+) failed, (\d+) skipped", result.stdout.splitlines()[-1])
    passed, failed, skipped = map(int, last.groups())
    assert result.exit_code == (1 if failed else 0), result.stderr
    return passed, failed, skipped


def key_pairs(*pairs):
    """A KeyPair file on K-163. Each pair is d, and the multiple of G to give as Q."""
    curve = load_curve("K-163")
    points = [(d, reference.scalar_mult(curve, k, curve.generator)) for d, k in pairs]
    return "# test\n[K-163]\n\n" + "".join(f"d = {d:x}\nQx = {q.x:x}\nQy = {q.y:x}\n\n" for d, q in points)


def kat(cli, content):
    Path("vectors").write_bytes(content.encode() if isinstance(content, str) else content)
    return cli("kat", "vectors")


@pytest.mark.parametrize(("name", "total", "_"), NIST_FILES)
def test_every_nist_vector_is_read(name, total, _):
    assert len(read_vectors(str(vectors.ecc_path(name)))) == total


@pytest.mark.long
def test_signature_vectors_of_both_verdicts_and_a_wrong_one(cli):
    text = vectors.ecc_path("SigVer.rsp").read_text()
    assert len(read_vectors(str(vectors.ecc_path("SigVer.rsp")))) == 1125

    def sample(section, verdict):
        records = text[text.index(section) :].split("\n\n")
        return f"{section}\n" + next(record for record in records if f"Result = {verdict}" in record) + "\n"

    good, bad = sample("[P-192,SHA-512]", "P"), sample("[P-224,SHA-1]", "F")
    assert counts(kat(cli, good + bad + sample("[P-384,SHA-1]", "F") + sample("[K-163,SHA-1]", "F"))) == (
        2,
        0,
        2,
    )
    assert counts(kat(cli, good.replace("= P", "= F") + bad.replace("= F", "= P"))) == (0, 2, 0)
    assert "no hash" in refusal(kat(cli, good.replace(",SHA-512", "")))


@pytest.mark.full
def test_every_signature_vector_of_a_prime_curve_on_wide(wide_cli):
    assert counts(wide_cli("kat", vectors.ecc_path("SigVer.rsp"))) == (375, 0, 750)


@pytest.mark.long
@pytest.mark.parametrize(("name", "each"), [(NIST_FILES[0][0], 1), ("KeyPair.rsp", 1), ("PKV.rsp", 4)])
def test_the_first_nist_vectors_of_every_curve(cli, name, each):
    sample = ""
    for curve, body in re.findall(r"(\[\w-\d+\])(.*?)(?=\[\w-|\Z)", vectors.ecc_path(name).read_text(), re.S):
        records = [record for record in body.split("\n\n") if "Q" in record]
        sample += "\n\n".join([curve, *records[:each], ""])
    assert counts(kat(cli, sample)) == (5 * each, 0, 10 * each)


@pytest.mark.parametrize(
    ("name", "total", "fitting"),
    [*RFC_FILES, ("rfc7748_x448.txt", 3, 0), *(pytest.param(*f, marks=pytest.mark.full) for f in NIST_FILES)],
)
def test_a_whole_file_on_standard(cli, name, total, fitting):
    assert counts(cli("kat", vectors.ecc_path(name))) == (fitting, 0, total - fitting)


@pytest.mark.full
@pytest.mark.parametrize(("name", "total", "_"), NIST_FILES + RFC_FILES)
def test_a_whole_file_on_wide(wide_cli, name, total, _):
    assert counts(wide_cli("kat", vectors.ecc_path(name))) == (total, 0, 0)


@pytest.mark.parametrize(
    ("name", "total", "fitting"),
    [
        *(pytest.param(*file, marks=pytest.mark.long) for file in RFC_FILES),
        pytest.param("KAS_ECC_CDH_PrimitiveTest.txt", 375, 75, marks=pytest.mark.full),
    ],
)
@pytest.mark.parametrize("profile", ["fast", "small-prime"])
def test_a_whole_file_on_a_prime_profile(bare, profile, name, total, fitting):
    assert counts(bare("-d", f"sim:{profile}", "kat", vectors.ecc_path(name))) == (
        fitting,
        0,
        total - fitting,
    )


@pytest.mark.long
def test_a_sample_of_nists_vectors_on_small_prime(bare):
    text = vectors.ecc_path("KAS_ECC_CDH_PrimitiveTest.txt").read_text()
    sections = (text[text.index(f"[P-{bits}]") :] for bits in (192, 224, 256))
    Path("sample").write_text("".join(section[: section.index("COUNT = 2")] for section in sections))
    assert counts(bare("-d", "sim:small-prime", "kat", "sample")) == (6, 0, 0)


@pytest.mark.parametrize("name", ["g2-b7", "g2-p7", "rand-b-0"])
def test_a_sample_of_a_genus_2_file(cli, name):
    document = vectors.genus2(name)
    ends = {part: [document[part][0], document[part][-1]] for part in GENUS2_SECTIONS if part in document}
    assert counts(kat(cli, json.dumps(document | ends))) == (2 * len(ends), 0, 0)


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        *(on("standard", name, full=True) for name in ("g2-b83", "g2-p13", "rand-p-0")),
        *(on("fast", name, full=name != "g2-gs127") for name in ("g2-gs127", "g2-p127", "g2-p13")),
        on("kummer", "g2-b127"),
    ],
)
def test_a_whole_genus_2_file(bare, profile, name):
    total = sum(len(vectors.genus2(name).get(section, [])) for section in GENUS2_SECTIONS)
    assert counts(bare("-d", f"sim:{profile}", "kat", vectors.genus2_path(name))) == (total, 0, 0)


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r", "utf-8")]
)
def test_line_ends_and_byte_order_marks(cli, line_end, encoding):
    content = key_pairs((5, 5)).strip().replace("\n", line_end).encode(encoding)
    assert counts(kat(cli, content)) == (1, 0, 0)


def test_a_wrong_answer_fails_with_its_place_and_progress_goes_to_standard_error(cli, stored):
    result = kat(cli, key_pairs((5, 5), (6, 7)) + "[P-999]\nd = 1\nQx = 1\nQy = 1\n")
    assert counts(result) == (1, 1, 1)
    assert "failed: K-163, line 8: Q differs" in result.stderr
    assert "[##########] 3/3 vectors" in result.stderr
    assert stored() == {}


def test_a_terminal_gets_a_bar_and_still_sees_the_failures(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    stderr = kat(cli, key_pairs((5, 5), (6, 7))).stderr
    assert "\N{BOX DRAWINGS HEAVY HORIZONTAL}" in stderr
    assert "2/2" in stderr
    assert "failed: K-163, line 8: Q differs" in stderr


def test_validation_fails_in_both_directions(cli):
    g = load_curve("K-163").generator
    cases = [(g.y, "P"), (g.y ^ 1, "F"), (1 << 200, "F"), (g.y, "F"), (g.y ^ 1, "P")]
    result = kat(cli, "[K-163]\n" + "".join(f"Qx = {g.x:x}\nQy = {y:x}\nResult = {r}\n" for y, r in cases))
    assert counts(result) == (3, 2, 0)
    assert "line 11: the device accepted" in result.stderr
    assert "line 14: refused" in result.stderr


def test_a_wrong_genus_2_answer_fails(cli):
    document = vectors.genus2("g2-b7")
    dh, valid = document["dh"][0], document["scalar_mult"][0]
    wrong = {
        "curve": document["curve"],
        "scalar_mult": [valid | {"result": valid["D"]}],
        "dh": [dh | {"shared": dh["A"]}],
        "invalid": [valid | {"reason": "not_in_subgroup"}, valid | {"reason": "not_on_jacobian"}],
    }
    assert counts(kat(cli, json.dumps(wrong))) == (0, 4, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no vectors"),
        ("# nothing\n[P-256]\nN = 10\n", "no vectors"),
        ('{"curves": []}', "no vectors"),
        ("Dear reader,\n", "line 1 is not"),
        (bytes(range(256)), "line 1 is not"),
        ("[P-256]\nd = 1\nQx = 2\n", "line 2 is cut"),
        ("[P-256]\nd = 1\nQx = 2\nQy = z\n", "Qy of the vector at line 2 is not hex"),
        ("d = 1\nQx = 2\nQy = 3\n", "has no curve"),
        ("[X25519]\nd = 1\nQx = 2\nQy = 3\n", "does not take"),
        ('{"curve": {', "not valid JSON"),
        (json.dumps({"curve": vectors.genus2("g2-b7")["curve"], "dh": [{"a": 1}]}), "dh[0] is malformed"),
        (json.dumps({"curve": vectors.genus2("g2-p7")["curve"] | {"f": [1] * 7}}), "unsupported form"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused_before_any_device_is_opened(bare, content, cause):
    assert cause in refusal(kat(bare, content))


def test_a_run_that_tests_nothing_says_so(cli):
    result = kat(cli, f"[P-384]\nQx = {1 << 384:x}\nQy = 1\nResult = F\n")
    assert done(result).endswith("0 passed, 0 failed, 1 skipped\n")
    assert "nothing was tested" in result.stderr


@pytest.mark.long
def test_qdsas_vectors_pass_and_a_changed_one_fails(cli, full):
    document = json.loads(vectors.QDSA_PATH.read_bytes())
    some = {section: cases[: None if full else 1] for section, cases in document.items()}
    assert counts(kat(cli, json.dumps(some))) == (sum(map(len, some.values())), 0, 0)
    signed, agreed = document["sign"][1], document["exchange"][1]
    changed = {"sign": [signed | {"message": "00"}], "exchange": [agreed | {"shared": agreed["peer"]}]}
    assert counts(kat(cli, json.dumps(changed))) == (0, 2, 0)
    assert "sign[0] is malformed" in refusal(kat(cli, json.dumps({"sign": [{"seed": "00"}]})))
