"""Options and fixtures that every test folder shares."""

import functools

import pytest

import litecurve
from tests import vectors
from tests.tiers import DEFAULT_PROFILES, tier_of


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run only the longer tests that CI adds")
    parser.addoption("--full", action="store_true", help="run every test, each with all of its cases")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        wanted = "long" if config.getoption("--long") else "default"
        config.hook.pytest_deselected(items=[item for item in items if tier_of(item) != wanted])
        items[:] = [item for item in items if tier_of(item) == wanted]


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    """The tests that lack an outside vector file get one line, in place of a line each."""

    def missing_file(report):  # from the reason for the skip, which also reaches the leader of an xdist run
        return report.longrepr[2].partition(vectors.MISSING)[2]

    skipped = terminalreporter.stats.get("skipped", [])
    lacking = list(filter(missing_file, skipped))
    skipped[:] = [report for report in skipped if not missing_file(report)]
    result = yield
    skipped += lacking  # so that the totals still count them
    if lacking:
        origins = vectors.origins(set(map(missing_file, lacking)))
        terminalreporter.write_line(f"SKIPPED [{len(lacking)}] {vectors.MISSING}{origins}", yellow=True)
    return result


@pytest.fixture(autouse=True)
def _own_logins(monkeypatch, tmp_path_factory):
    """No test meets a login that the developer or another test has saved."""
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))


@pytest.fixture(scope="session")
def full(request):
    """Whether a test that samples its cases should take them all."""
    return request.config.getoption("--full")


@pytest.fixture(scope="session")
def _simulators():
    connect = functools.cache(
        lambda profile: opened.append(litecurve.connect(f"sim:{profile}")) or opened[-1]
    )
    opened = []
    yield connect
    for device in opened:
        device.close()


def _lend(device):
    yield device
    device.erase_all()


@pytest.fixture
def device(_simulators):
    """The simulated `standard` SoC, with every slot empty."""
    yield from _lend(_simulators("standard"))


@pytest.fixture
def connect(_simulators, request):
    """Gives the simulated SoC of any profile."""

    def connect(profile):
        is_cheap = profile in DEFAULT_PROFILES or tier_of(request.node) != "default"
        assert is_cheap, f"this would add a build of `{profile}` to the default run; mark the test `long`"
        return _simulators(profile)

    return connect


@pytest.fixture
def wide_device(connect):
    yield from _lend(connect("wide"))
