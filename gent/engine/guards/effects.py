"""What each of Python's audit events would do to the world outside the process."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

SUBPROCESS, NETWORK = "subprocess", "network"

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_STREAMS = (os.devnull, "/dev/stdout", "/dev/stderr")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Effect(NamedTuple):
    action: str  # As in "remove /x/y".
    reach: str  # The real path that it changes, or SUBPROCESS or NETWORK.


def real_path(path: Any, folder: int | None = None, follow: bool = True) -> str:
    """Where a path or a descriptor leads. `folder` is a `dir_fd`; `follow` is for a last link."""
    if isinstance(path, int):
        return _path_of(path)
    name = os.fsdecode(path)
    if folder is not None and folder >= 0:
        name = os.path.join(_path_of(folder), name)
    parent, last = os.path.split(name)
    if follow or last in ("", os.curdir, os.pardir):
        return os.path.realpath(name)
    return os.path.join(os.path.realpath(parent), last)


def _path_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    else:
        return os.path.realpath(f"/proc/self/fd/{descriptor}")


def _on(verb: str, path: Any, folder: int | None = None, follow: bool = True) -> Iterator[Effect]:
    real = real_path(path, folder, follow)
    yield Effect(f"{verb} {real}", real)


def opening(path: Any, flags: int, folder: int | None = None) -> Iterator[Effect]:
    if flags & _WRITING and not isinstance(path, int) and os.fsdecode(path) not in _STREAMS:
        yield from _on("write", path, folder)


def creating(path: Any, folder: int | None = None) -> Iterator[Effect]:
    if not os.path.lexists(real_path(path, folder, follow=False)):  # Or the call just fails.
        yield from _on("create", path, folder, follow=False)


def _changing(path: Any, folder: int | None = None) -> Iterator[Effect]:
    # The event does not say whether a link is followed.
    yield from _on("change", path, folder)
    yield from _on("change", path, folder, follow=False)


def _renaming(old: Any, new: Any, old_folder: int, new_folder: int) -> Iterator[Effect]:
    yield from _on("move", old, old_folder, follow=False)
    yield from _on("write", new, new_folder, follow=False)


def _linking(old: Any, new: Any, old_folder: int, new_folder: int) -> Iterator[Effect]:
    yield from _on("link to", old, old_folder)  # Writing to a hard link changes the original.
    yield from creating(new, new_folder)


def _truncating(path: Any, length: int) -> Iterator[Effect]:
    return opening(path, os.O_TRUNC)


def _opening_database(database: Any) -> Iterator[Effect]:
    name = os.fsdecode(database)
    if name.startswith("file:"):
        from urllib.parse import parse_qs, unquote, urlsplit

        address = urlsplit(name)
        if parse_qs(address.query).get("mode") in (["memory"], ["ro"]):
            return
        name = unquote(address.path)
    if name not in ("", ":memory:"):
        yield from _on("open the database", name)


def running(command: Any) -> Iterator[Effect]:
    program = command[0] if isinstance(command, list | tuple) and command else command
    yield Effect(f"run {os.fsdecode(program) if program else 'a program'}", SUBPROCESS)


def _signalling(process: int, number: int) -> Iterator[Effect]:
    if number:  # 0 only asks whether the process exists.
        yield Effect("send a signal to a process", SUBPROCESS)


def _reaching(verb: str, address: Any) -> Iterator[Effect]:
    if isinstance(address, tuple):
        yield Effect(f"{verb} {':'.join(map(str, address[:2]))}", NETWORK)
    elif address is not None:  # A Unix socket.
        name = os.fsdecode(address if isinstance(address, str) else bytes(address))
        if name.startswith("\0"):
            yield Effect(f"{verb} {name!r}", NETWORK)
        else:
            yield from _on(verb, name)


def _binding(socket: Any, address: Any) -> Iterator[Effect]:
    # Libraries take a spare local port on import, to see whether there is IPv6.
    if not (isinstance(address, tuple) and address[0] in _LOOPBACK and address[1] == 0):
        yield from _reaching("listen on", address)


def _looking_up(host: Any, *rest: Any) -> Iterator[Effect]:
    if host and host not in _LOOPBACK:
        yield Effect(f"look up the host {host!r}", NETWORK)


# Each takes the arguments of its event: https://docs.python.org/3/library/audit_events.html
EFFECTS: dict[str, Callable[..., Iterator[Effect]]] = {
    "open": lambda path, mode, flags: opening(path, flags),
    "os.truncate": _truncating,
    "os.mkdir": lambda path, mode, folder: creating(path, folder),
    "os.symlink": lambda target, path, folder: creating(path, folder),
    "os.link": _linking,
    "os.rename": _renaming,
    "os.remove": lambda path, folder: _on("remove", path, folder, follow=False),
    "os.rmdir": lambda path, folder: _on("remove", path, folder, follow=False),
    "shutil.rmtree": lambda path, folder=None: _on("remove", path, folder, follow=False),
    "os.chmod": lambda path, mode, folder: _changing(path, folder),
    "os.chown": lambda path, user, group, folder: _changing(path, folder),
    "os.utime": lambda path, times, nanoseconds, folder: _changing(path, folder),
    "os.chflags": lambda path, flags: _changing(path),
    "os.setxattr": lambda path, *rest: _changing(path),
    "os.removexattr": lambda path, name: _changing(path),
    "sqlite3.connect": _opening_database,
    "subprocess.Popen": lambda program, arguments, *rest: running(program or arguments),
    "os.system": running,
    "os.exec": lambda program, *rest: running(str(program)),
    "os.posix_spawn": lambda program, *rest: running(program),
    "os.spawn": lambda mode, program, *rest: running(program),
    "os.startfile": lambda path, operation: running(path),
    "os.fork": lambda: running("a copy of this process"),
    "os.forkpty": lambda: running("a copy of this process"),
    "os.kill": _signalling,
    "os.killpg": _signalling,
    "socket.bind": _binding,
    "socket.connect": lambda socket, address: _reaching("connect to", address),
    "socket.sendto": lambda socket, address: _reaching("send to", address),
    "socket.sendmsg": lambda socket, address: _reaching("send to", address),
    "socket.getaddrinfo": _looking_up,
    "socket.gethostbyname": _looking_up,
    "socket.gethostbyaddr": _looking_up,
}
