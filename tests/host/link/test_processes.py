"""A connection in a program that forks, or that has many files open."""

import contextlib
import multiprocessing
import os
import pickle
import resource
import subprocess
import sys

import pytest

import litecurve
from litecurve import LinkError
from tests.host.link.relay import TOY

FORK = multiprocessing.get_context("fork")
PATIENCE = 120  # seconds; only ends a hang


def refusal_in_a_child(action):
    ours, theirs = FORK.Pipe()

    def attempt():
        try:
            theirs.send(repr(action()))
        except LinkError as error:
            theirs.send(str(error))

    child = FORK.Process(target=attempt)
    child.start()
    try:
        assert ours.poll(PATIENCE), "the child hangs"
        return ours.recv()
    finally:
        child.kill()
        child.join()


def test_a_child_is_refused_by_name_even_if_the_lock_was_held(address):
    with litecurve.connect(address) as device:
        key = device.import_key(TOY, 5)
        with device.connection.link._lock:
            for action in (device.info, key.public_bytes, lambda: device.generate_key(TOY)):
                refusal = refusal_in_a_child(action)
                assert f"belongs to process {os.getpid()}, and cannot be used after a fork" in refusal
                assert "call connect() in the process that uses it" in refusal
            assert refusal_in_a_child(device.close) == "None"
        assert [slot.number for slot in device.info().slots if slot.curve] == [key.slot]


def test_neither_a_device_nor_a_key_can_be_pickled(address):
    with litecurve.connect(address) as device:
        for thing in (device, device.import_key(TOY, 5)):
            with pytest.raises(LinkError, match=r"sent to another process; call connect\(\)"):
                pickle.dumps(thing)


CHILDREN_THAT_END = """
import gc, os, sys, litecurve
device = litecurve.connect(sys.argv[1])
for ending in ("device.close()", "del device; gc.collect()", "pass"):
    if os.fork() == 0:
        exec(ending)
        sys.exit()
    assert os.wait()[1] == 0
    print(device.info().profile, flush=True)
"""


@pytest.mark.parametrize("name", ["sim", "url"])
def test_a_child_that_closes_or_exits_leaves_the_parent_connected(url, name):
    command = [sys.executable, "-c", CHILDREN_THAT_END, url if name == "url" else name]
    assert subprocess.check_output(command, text=True).split() == ["standard"] * 3


def test_a_child_can_connect_once_its_parent_has_closed(either):
    ours, theirs = FORK.Pipe()

    def connect_when_told():
        theirs.send("started")
        theirs.recv()
        with litecurve.connect(either) as own:
            theirs.send(own.info().profile)

    with litecurve.connect(either):
        child = FORK.Process(target=connect_when_told)
        child.start()
        theirs.close()
        ours.recv()
    ours.send("closed")
    assert ours.recv() == "standard"
    child.join()


@pytest.fixture
def many_files():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1024):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        yield


@pytest.mark.usefixtures("many_files")
def test_over_1024_open_files(either):
    with litecurve.connect(either) as device:
        assert device.info().selftest_passed


@pytest.mark.usefixtures("many_files")
def test_a_kind_of_port_that_cannot_have_that_many_says_so(address):
    with pytest.raises(LinkError, match=r"too many files open.*connect before opening them"):
        litecurve.connect(f"alt://{address}?class=Serial")
