"""Running code in a scratch folder, and stopping whatever it would do beyond that folder.

It guards against accidents, such as a class that is given "" for its folder and told to clear it.
It is no sandbox: native code that raises no audit event goes through.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from types import FrameType
from typing import Any

from . import effects, scratch
from .effects import EFFECTS, NETWORK, SUBPROCESS, Effect
from .swallowing import module_of, swallower

if sys.platform != "win32":
    import _posixsubprocess

ALLOW_VARIABLE = "GENT_ALLOW"
# These keep their own files, and may do so while a wall stands.
_TOOLS = ("_pytest.", "coverage.", "pytest_cov.", "execnet.", scratch.__name__)


class Blocked(BaseException):
    """Code would have reached beyond the wall. Adding `reach` to `allowed` would let it."""

    def __init__(self, what: str, reach: str = "") -> None:
        super().__init__(what)
        self.reach = reach

    @property
    def advice(self) -> str:
        return f"{self}. To allow that, set {ALLOW_VARIABLE}={self.reach}"


def allowed_by_user() -> list[str]:
    return [each for each in os.environ.get(ALLOW_VARIABLE, "").split(os.pathsep) if each]


class Wall:
    """What `walled` gives. `folder` is the scratch folder."""

    def __init__(self, root: str, allowed: Iterable[str | os.PathLike[str]]) -> None:
        self.folder, self.temporary = os.path.join(root, "work"), os.path.join(root, "tmp")
        self.origin, self.current = os.getcwd(), self.folder  # Where the code ran, and runs.
        self._allowed = [self.folder, self.temporary, *map(_reach, allowed)]
        self._raised: list[Blocked] = []
        os.mkdir(self.folder)
        os.mkdir(self.temporary)

    def check(self) -> None:
        """Raises a Blocked that the code under test has swallowed since the last check."""
        if self._raised:
            raised, self._raised = self._raised, []
            for blocked in raised:
                if swallower(blocked):
                    raise blocked

    def empty(self) -> None:
        """Makes the scratch folder empty and current again."""
        if os.path.isdir(self.folder) and os.listdir(self.folder):
            # Its way of removing copes with files that were made read-only.
            with tempfile.TemporaryDirectory(dir=self.temporary) as rubbish:
                os.chdir(self.temporary)
                os.rename(self.folder, os.path.join(rubbish, "work"))
        if not os.path.isdir(self.folder):
            os.mkdir(self.folder)
        os.chdir(self.current)

    def _admit(self, attempted: Iterable[Effect]) -> None:
        for action, reach in attempted:
            if not any(_is_within(reach, each) for each in self._allowed) and not _is_by_tool():
                blocked = Blocked(f"would {action}", reach)
                self._raised.append(blocked)
                raise blocked


_walls: list[Wall] = []


@contextmanager
def walled(allowed: Iterable[str | os.PathLike[str]] = ()) -> Iterator[Wall]:
    """Makes a new scratch folder current, and raises Blocked before any effect beyond it.

    `allowed` holds paths that may be changed too, and the words "subprocess" and "network".
    A Blocked that was swallowed is raised again by `Wall.check`, or at the end of the block.
    """
    _install_hook()
    with scratch.scratch_folder() as root, ExitStack() as stack:
        wall = Wall(root, allowed)
        _keep_imports_working(stack)
        _replace(stack, tempfile, "tempdir", wall.temporary)
        _audit_the_unaudited(stack)
        stack.callback(os.chdir, os.getcwd())
        os.chdir(wall.folder)
        _walls.append(wall)
        stack.callback(_walls.remove, wall)
        yield wall
        wall.check()


@cache  # Python cannot remove a hook.
def _install_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _walls and event in EFFECTS:
            _walls[-1]._admit(EFFECTS[event](*arguments))

    sys.addaudithook(hook)


def _keep_imports_working(stack: ExitStack) -> None:
    _replace(stack, sys, "dont_write_bytecode", True)
    if not all(map(os.path.isabs, sys.path)):
        _replace(stack, sys, "path", [os.path.abspath(each) for each in sys.path])


def _audit_the_unaudited(stack: ExitStack) -> None:
    """The event of `os.open` leaves out `dir_fd`, and the others here have none."""

    def audit(module: object, name: str, effects_of: Callable[..., Iterable[Effect]]) -> None:
        original = getattr(module, name)

        @wraps(original)
        def audited(*arguments: Any, **keywords: Any) -> Any:
            if _walls:
                _walls[-1]._admit(effects_of(*arguments, **keywords))
            return original(*arguments, **keywords)

        _replace(stack, module, name, audited)

    def opening(path: Any, flags: int, mode: int = 0, *, dir_fd: int | None = None) -> Any:
        return effects.opening(path, flags, dir_fd)

    def creating(path: Any, *rest: Any, dir_fd: int | None = None, **keywords: Any) -> Any:
        return effects.creating(path, dir_fd)

    audit(os, "open", opening)
    if sys.platform != "win32":
        audit(os, "mkfifo", creating)
        audit(os, "mknod", creating)
        # With this one, `multiprocessing` starts Python again.
        audit(_posixsubprocess, "fork_exec", lambda command, *rest: effects.running(command))


def _replace(stack: ExitStack, module: object, name: str, value: object) -> None:
    stack.callback(setattr, module, name, getattr(module, name))
    setattr(module, name, value)


def _reach(allowed: str | os.PathLike[str]) -> str:
    if allowed in (SUBPROCESS, NETWORK):
        return str(allowed)
    return os.path.realpath(os.path.expanduser(allowed))


def _is_within(reach: str, allowed: str) -> bool:
    return reach == allowed or reach.startswith(os.path.join(allowed, ""))


def _is_by_tool() -> bool:
    """Whether the nearest caller outside the standard library is a part of the test run itself."""
    frame: FrameType | None = sys._getframe()
    while frame:
        module = module_of(frame)
        if module == "socket" and frame.f_code.co_name.endswith("socketpair"):
            return True  # asyncio's, which on Windows is a connection to itself.
        if module != __name__ and module.partition(".")[0] not in sys.stdlib_module_names:
            return module.startswith(_TOOLS)
        frame = frame.f_back
    return False
