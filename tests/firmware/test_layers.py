"""The firmware's folders are layers, and no two of its files depend on each other."""

import graphlib
import re

import pytest

from litecurve_boards.common.sources import FIRMWARE

LAYERS = [
    "driver",
    "driver/core",
    "driver/fields",
    "driver/curves",
    "driver/keys",
    "driver/signatures",
    "app/board",
    "app/crypto",
    "app/random",
    "app/store",
    "app/keys",
    "app/link",
    "app",
]  # lowest first


def includes(root):
    """A source file and its header count as one module. Generated headers lie elsewhere, and are left out."""
    graph = {}
    for path in root.rglob("*.[ch]"):
        module = path.relative_to(root).with_suffix("")
        found = {
            header.resolve().relative_to(root).with_suffix("")
            for name in re.findall(r'(?m)^\s*#\s*include\s*["<](.+)[">]', path.read_text())
            for folder in (path.parent, root / "app", root / "driver")
            if (header := folder / name).exists()
        }
        graph.setdefault(module, set()).update(found - {module})
    return graph


def check(root):
    graph = includes(root.resolve())
    assert any(graph.values())
    for module, included in graph.items():
        for other in included:
            ranks = [LAYERS.index(each.parent.as_posix()) for each in (other, module)]
            assert ranks == sorted(ranks), f"{module} includes {other}, of a higher layer"
    graphlib.TopologicalSorter(graph).prepare()


def test_includes_only_lead_down():
    check(FIRMWARE)


@pytest.mark.parametrize(
    ("files", "error", "words"),
    [
        (
            {"driver/a.c": "b.h", "driver/a.h": "", "driver/b.c": "a.h", "driver/b.h": ""},
            graphlib.CycleError,
            "cycle",
        ),
        ({"app/board/a.c": "link/b.h", "app/link/b.h": ""}, AssertionError, "higher layer"),
    ],
)
def test_a_planted_include_is_found(tmp_path, files, error, words):
    for name, included in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(included and f'#include "{included}"\n')
    with pytest.raises(error, match=words):
        check(tmp_path)


def test_each_folder_is_a_layer_and_says_what_belongs_there():
    folders = {path.parent for path in FIRMWARE.rglob("*.[ch]")}
    assert folders == {FIRMWARE / layer for layer in LAYERS}
    assert all((folder / "README.md").read_text().strip() for folder in folders)
