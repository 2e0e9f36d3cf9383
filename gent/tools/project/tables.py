"""Reading the `[[tool.gent.suites]]` tables of pyproject.toml."""

import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gent.common.errors import Problems, Source, Span, error, nearest
from gent.common.paths import listed, shortest
from gent.tools.jobs import ContractsJob, Job, check_depth, destination

_TEXT, _TEXTS, _NUMBER = "a string", "a string or a list of strings", "an integer"
_COMMON = {"output": _TEXT, "depth": _TEXT, "seed": _NUMBER, "threads": _NUMBER, "tasks": _NUMBER}
_KEYS = {
    "spec": {"spec": _TEXT, "like": _TEXT, "impl": _TEXTS, "bind": _TEXTS, "refinement": _TEXTS}
    | _COMMON,
    "contracts": {"contracts": _TEXT, "value": _TEXTS} | _COMMON,
}
_HEADER = re.compile(r"^[ \t]*\[\[\s*tool\s*\.\s*gent\s*\.\s*suites\s*\]\]", re.MULTILINE)
_EXAMPLE = """\
Name a spec (`gent compile SPEC --impl pkg.Class`), or add a table for each suite:
  [[tool.gent.suites]]
  spec = "mutable_mapping"
  impl = "mypkg.MyDict"
  output = "tests/test_my_dict.py\""""


@dataclass(frozen=True)
class Table:
    job: Job | ContractsJob
    span: Span


def read_tables(start: Path) -> list[Table]:
    """The suites of the nearest pyproject.toml, in `start` or above it, that has `tool.gent`."""
    for folder in (start.resolve(), *start.resolve().parents):
        if (folder / "pyproject.toml").is_file():
            source, document = read_toml(shortest(folder / "pyproject.toml"))
            if isinstance(tools := document.get("tool"), dict) and "gent" in tools:
                return _Reader(source).tables(tools["gent"])
    raise error("no pyproject.toml here or above has a [[tool.gent.suites]] table", hint=_EXAMPLE)


def read_toml(path: Path) -> tuple[Source, dict[str, Any]]:
    try:
        source = Source(str(path), path.read_text(encoding="utf-8-sig"))
    except OSError as failure:
        raise error(f"cannot read {path}: {failure.strerror}") from None
    except UnicodeDecodeError:
        raise error(f"{path} is not UTF-8 text", hint="Save it again as UTF-8.") from None
    try:
        return source, tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as failure:
        cause, _, place = str(failure).rpartition(" (at ")
        at = len(source.text.rstrip())
        if numbers := [int(each) for each in re.findall(r"\d+", place)]:
            before = source.text.split("\n")[: numbers[0] - 1]
            at = sum(len(line) + 1 for line in before) + numbers[1] - 1
        raise error(f"this is not TOML: {cause}", Span(source, at, at)) from None


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.root = source, Path(source.path).parent
        self.problems = Problems()
        self.section = self._find(r"tool\s*\.\s*gent", 0) or Span(source, 0, 0)

    def tables(self, settings: Any) -> list[Table]:
        for key in settings if isinstance(settings, dict) else ():
            if key != "suites":
                hint = nearest(key, ["suites"], "Each suite is a [[tool.gent.suites]] table.")
                raise error(f"gent has no setting `{key}`", self._key(key, self.section), hint)
        entries = settings.get("suites") if isinstance(settings, dict) else None
        if not (entries and isinstance(entries, list) and all(type(e) is dict for e in entries)):
            message = "expected a [[tool.gent.suites]] table for each suite, in double brackets"
            raise error(message, self.section, _EXAMPLE)
        headers = [Span(self.source, *each.span()) for each in _HEADER.finditer(self.source.text)]
        if len(headers) != len(entries):  # They are inline tables.
            headers = [self.section] * len(entries)
        tables: dict[Path, Table] = {}
        for entry, header in zip(entries, headers, strict=True):
            with self.problems:
                table = Table(self._job(entry, header), header)
                path = destination(table.job)
                if (earlier := tables.setdefault(path.resolve(), table)) is not table:
                    message = f"the table at line {earlier.span.line} also writes {path}"
                    raise error(message, header, "Give each table its own `output`.")
        self.problems.stop_if_any()
        return list(tables.values())

    def _job(self, entry: dict[str, Any], header: Span) -> Job | ContractsJob:
        kind = "contracts" if "contracts" in entry else "spec"
        problems = Problems()
        for key, value in entry.items():
            with problems:
                _check(key, value, kind, self._key(key, header))
        problems.stop_if_any()
        if kind not in entry and "like" not in entry:
            message = "this table needs `spec`, or `contracts` with a module's name, or `like`"
            raise error(message, header)
        options: dict[str, Any] = entry | {"root": self.root}
        if "output" in entry:
            options["output"] = self._path(entry["output"])
        if kind == "contracts":
            return ContractsJob(options.pop("contracts"), **options)
        options["refinement"] = [self._path(each) for each in listed(entry.get("refinement", ()))]
        if "spec" in entry:
            options["spec"] = self._spec(entry["spec"])
        return Job(**options)

    def _spec(self, name: str) -> Path:
        from gent.language.spec.finder import library

        path = self._path(name)
        return path if path.is_file() else library().get(name, path)

    def _path(self, written: str) -> Path:
        return shortest(Path(os.path.abspath(self.root / written)))

    def _key(self, key: str, header: Span) -> Span:
        pattern = rf"(?m)(?:^|(?<=[\s{{,.\"'])){re.escape(key)}(?=[\"']?\s*[=\].])"
        return self._find(pattern, header.start) or header

    def _find(self, pattern: str, start: int) -> Span | None:
        found = re.compile(pattern).search(self.source.text, start)
        return Span(self.source, *found.span()) if found else None


def _check(key: str, value: Any, kind: str, span: Span) -> None:
    keys = _KEYS[kind]
    if key not in keys:
        hint = nearest(key, [*keys, *_KEYS], f"The keys are: {', '.join(keys)}.")
        if any(key in others for others in _KEYS.values()):
            raise error(f"`{key}` does not go with `{kind}`", span, hint="Use a table for each.")
        raise error(f"a suite has no key `{key}`", span, hint)
    values = value if keys[key] == _TEXTS and isinstance(value, list) else [value]
    if any(type(each) is not (int if keys[key] == _NUMBER else str) for each in values):
        raise error(f"`{key}` takes {keys[key]}", span)
    if any(each == "" or "\0" in str(each) for each in values):
        raise error(f"`{key}` cannot be empty, or hold a null character", span)
    if key == "depth":
        check_depth(value, span)
