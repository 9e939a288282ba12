"""Kim, Kim and Yoo: the word size at which a 160-bit Montgomery product takes least energy."""

from matplotlib.figure import Figure

from litecurve.palette import BASELINE, ECC, lighter
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import RECIPES
from tools.bench.reader import Results, Row

from .case import case_job, typical_scalar

_BITS = 32  # some hundreds of products, nearly all of full-length operands

# The paper judges by cycles times gates, and measures only the chip that it built.
_PAPER_BEST_WORDS = (40, 80)
_PAPER_NANOJOULES = {40: 6.3}

_JOBS = {
    int(word): case_job(f"ecc-montgomery,word={word}", "secp160r1", "window", typical_scalar(_BITS), _BITS)
    for word in RECIPES["ecc-montgomery"].options["word"]
}
JOBS = tuple(_JOBS.values())


def tables(results: Results) -> dict[str, str]:
    head = "Word, bits|Paper|Ours, toggles a product|Of registers|Over the least"
    return {"kim energy": results.table(head, _energy, _JOBS)}


def _energy(results: Results, word: int) -> Row:
    notes = ["least cycles x gates"] * (word in _PAPER_BEST_WORDS)
    notes += [f"{_PAPER_NANOJOULES.get(word)} nJ"] * (word in _PAPER_NANOJOULES)
    toggles, least = _a_product(results, word), min(_a_product(results, other) for other in _JOBS)
    of_registers = _a_product(results, word, "register_toggles")
    return word, "; ".join(notes), round(toggles), round(of_registers), f"{toggles / least:.2f}"


def plot(results: Results) -> Figure:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    words = list(_JOBS)
    axes.axvspan(*_PAPER_BEST_WORDS, color=BASELINE, alpha=0.3, label="Paper: least cycles x gates")
    for key, label, colour in (("toggles", "All nets", ECC), ("register_toggles", "Registers", lighter(ECC))):
        axes.plot(
            words, [_a_product(results, word, key) / 1e3 for word in words], "o-", color=colour, label=label
        )
    axes.set_xscale("log", base=2)
    axes.set_xticks(words, list(map(str, words)))
    axes.set(xlabel="Word, bits", ylabel="Thousand toggles a product", ylim=(0, None))
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return figure


def _a_product(results: Results, word: int, key: str = "toggles") -> float:
    """The multiplier's share of the whole request, over the number of its products."""
    case = results.read(_JOBS[word].name)
    return float(case["parts"]["multiplier"][key] / case["issues"][Op.PMUL.name])
