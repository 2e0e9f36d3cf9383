"""Behind the wall, code can change its scratch folder and nothing else."""

import asyncio
import importlib
import multiprocessing
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from gent import api
from gent.engine.guards.wall import Blocked, walled


def through_a_link(folder):
    os.symlink(folder, "link")
    Path("link/notes.txt").write_text("")


def through_a_descriptor(act):
    def run(folder):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            act(descriptor)
        finally:
            os.close(descriptor)

    return run


def after_moving_there(folder):
    os.chdir(folder)
    os.remove("notes.txt")


HARMS = {
    "write": lambda folder: (folder / "notes.txt").write_text(""),
    "create": lambda folder: (folder / "new").touch(),
    "bytes": lambda folder: os.remove(bytes(folder / "notes.txt")),
    "truncate": lambda folder: os.truncate(folder / "notes.txt", 0),
    "rmtree": lambda folder: shutil.rmtree(folder, ignore_errors=True),
    "mkdir": lambda folder: os.makedirs(folder / "a" / "b"),
    "fifo": lambda folder: os.mkfifo(folder / "pipe"),
    "move": lambda folder: os.rename(folder / "notes.txt", "mine"),
    "chmod": lambda folder: (folder / "notes.txt").chmod(0),
    "utime": lambda folder: os.utime(folder / "notes.txt", (0, 0)),
    "hard link": lambda folder: os.link(folder / "notes.txt", "mine"),
    "symlink": lambda folder: os.symlink("x", folder / "link"),
    "through a link": through_a_link,
    "dots": lambda folder: os.remove(os.path.relpath(folder / "notes.txt")),
    "home": lambda folder: Path("~/notes.txt").expanduser().unlink(),
    "chdir": after_moving_there,
    "remove at": through_a_descriptor(lambda at: os.remove("notes.txt", dir_fd=at)),
    "open at": through_a_descriptor(lambda at: os.open("notes.txt", os.O_TRUNC, dir_fd=at)),
    "sqlite": lambda folder: sqlite3.connect(folder / "new.db"),
    "sqlite uri": lambda folder: sqlite3.connect(f"file:{folder}/new.db?mode=rwc", uri=True),
    "subprocess": lambda folder: subprocess.run(["touch", folder / "new"]),
    "spawn": lambda folder: multiprocessing.get_context("spawn").Process(target=int).start(),
    "shell": lambda folder: os.system(f"touch {folder}/new"),
}


def contents(folder):
    return {
        each.name: (each.read_bytes(), each.stat().st_mode, each.stat().st_mtime)
        for each in folder.iterdir()
    }


@pytest.fixture
def outside(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "notes.txt").write_text("precious")
    return tmp_path


@pytest.mark.parametrize("harm", HARMS)
def test_an_effect_beyond_the_wall_is_stopped_before_it_happens(harm, outside):
    before = contents(outside)
    with pytest.raises(Blocked, match=r"^would "), walled():
        HARMS[harm](outside)
    assert contents(outside) == before


def test_a_connection_is_stopped_unless_it_is_allowed():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        refusal = pytest.raises(Blocked, match=r"would connect to 127\.0\.0\.1")
        with refusal, walled(), socket.socket() as client:
            client.connect(address)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        with walled(["network"]), socket.create_connection(address) as client:
            assert client.getpeername() == address


def test_what_was_blocked_says_what_to_allow(outside):
    with pytest.raises(Blocked) as raised, walled():
        (outside / "notes.txt").unlink()
    assert str(raised.value) == f"would remove {outside / 'notes.txt'}"
    with walled([raised.value.reach]):
        (outside / "notes.txt").unlink()
    assert not contents(outside)


def test_a_swallowed_block_is_noticed(outside):
    def swallow():
        try:
            (outside / "notes.txt").unlink()
        except BaseException:
            return

    with pytest.raises(Blocked), walled():
        swallow()
    with walled() as wall:
        swallow()
        with pytest.raises(Blocked):
            wall.check()


def test_ordinary_work_goes_on(outside, monkeypatch, capfd):
    (outside / "imported_late.py").write_text("VALUE = 3")
    monkeypatch.chdir(outside)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    with walled() as wall:
        assert importlib.import_module("imported_late").VALUE == 3
        assert asyncio.run(asyncio.sleep(0, "woken")) == "woken"
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
            shutil.copy(outside / "notes.txt", folder)
            file.write(b"x")
        for name in (":memory:", "mine.db"):
            with closing(sqlite3.connect(name)) as database:
                database.execute("create table t (x)")
        Path(os.devnull).write_text("x")
        os.makedirs(outside, exist_ok=True)
        os.symlink(outside, "link")
        os.remove("link")
        print("said")
        assert capfd.readouterr().out == "said\n"
    assert Path.cwd() == outside
    assert not os.path.exists(wall.folder)
    assert sorted(contents(outside)) == ["imported_late.py", "notes.txt"]


def test_the_folder_can_be_emptied(outside):
    with walled() as wall:
        os.makedirs("a/b")
        os.symlink(outside, "link")
        os.chdir("a")
        wall.empty()
        assert (os.getcwd(), os.listdir()) == (wall.folder, [])
        shutil.rmtree(wall.folder)
        wall.empty()
        assert os.listdir() == []
    assert list(contents(outside)) == ["notes.txt"]


def test_sigterm_removes_the_folder(tmp_path):
    script = (
        "import signal\n"
        "from gent.engine.guards.wall import walled\n"
        "with walled(), walled():\n"
        "    open('file', 'w').close()\n"
        "    signal.raise_signal(signal.SIGTERM)\n"
    )
    done = subprocess.run([sys.executable, "-c", script], env={**os.environ, "TMPDIR": tmp_path})
    assert done.returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("condition", "passes"), [("True", False), ("len(text) < 2", True)])
def test_a_run_fails_only_if_every_call_of_an_operation_is_stopped(project, condition, passes):
    log = project.path / "log"
    project.write(
        "subject.py",
        f"""
        import icontract

        class Log:
            count = 0
            def size(self): return self.count
            def add(self, text: str):
                if {condition}: open({str(log)!r}, "w")
                self.count += 1

        @icontract.ensure(lambda result: True)
        def add(text: str): Log().add(text)
        """,
    )
    spec = """specification Log state n: int = 0;
        operations add(text: str) do n := n + 1; size() returns n; end specification"""
    project.compile(spec, "subject.Log")
    api.compile(api.ContractsJob("subject", depth="quick", root=project.path))
    failed = project.run("-k", "every_operation or drawn").failed
    assert len(failed) == (0 if passes else 2) and not log.exists()
    assert all("Nothing of" in each and "GENT_ALLOW=" in each for each in failed.values())
