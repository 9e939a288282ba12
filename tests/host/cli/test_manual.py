"""The code in the README and the manual runs, and the manual has the whole API."""

import re

import pytest

import litecurve
from tests.checkout import ROOT
from tests.host.cli.support import run_shell_session

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
# The inner interface, for the command line and PKCS#11.
INNER = {
    "add_key",
    "capabilities",
    "listed_public",
    "place",
    "public_key_once",
    "read_noise",
    "sign_once",
    "tentative_keys",
}


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md", "docs/api.md"])
def test_the_python_examples_run(address, monkeypatch, page):
    connect = litecurve.connect
    monkeypatch.setattr(litecurve, "connect", lambda *_: connect(address))
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


def test_the_first_shell_session_agrees_with_openssl(address, stored):
    assert (run_shell_session("getting-started.md", address), stored()) == ("the secrets are equal\n", {})


def test_the_manual_has_every_public_name():
    manual = (ROOT / "docs" / "api.md").read_text()
    members = [name for kind in (litecurve.Device, litecurve.Key) for name in vars(kind) if name[0] != "_"]
    assert {name for name in (*litecurve.__all__, *members) if not re.search(rf"`{name}\b", manual)} == INNER


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors(page):
        titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^) ]+)\)", page.read_text())
    ]
    broken = []
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {link}")
    assert links
    assert broken == []
