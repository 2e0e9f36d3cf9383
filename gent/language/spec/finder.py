"""Finding specs by name: in the same file, in the files beside it, then in the library."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from gent.common import resources
from gent.common.errors import GentError, Source, error, nearest
from gent.common.names import snake_case
from gent.language.syntax import tree
from gent.language.syntax.source import read, without_comments
from gent.language.syntax.stored import tree_of

SUFFIXES = (".congu", ".spc")

_DECLARATION = re.compile(
    r"\bspecification\s+(?!sorts\b|specification\b|refinement\b)(\w+)"
    r"|\bsorts\b([^:]*?)\b(?:constructors|observers|others|domains|axioms|properties|end)\b"
)


@cache
def library() -> dict[str, Path]:
    """The specs that ship with gent, by the name that the command line takes."""
    return {path.stem: path for path in sorted(resources.folder("specs").glob("*.congu"))}


def locate(spec: str | Path) -> Path:
    """The file that SPEC names on the command line."""
    path = Path(spec)
    if path.is_file():
        return path
    if str(spec) in library():
        return library()[str(spec)]
    if path.is_dir():
        raise error(f"{spec} is a folder, not a spec")
    beside = [str(each) for suffix in SUFFIXES for each in sorted(path.parent.glob(f"*{suffix}"))]
    hint = nearest(str(spec), [*library(), *beside], "`gent list` shows the library.")
    raise error(f"there is no file or library spec called {spec}", hint=hint)


class Finder:
    def __init__(self) -> None:
        self._files: dict[Source, tree.File] = {}
        self._sources: dict[Path, Source] = {}
        self._folders: dict[Path, dict[Path, str]] = {}

    def load(self, path: Path) -> tree.File:
        return self.parsed(self._source(path))

    def parsed(self, source: Source) -> tree.File:
        if source not in self._files:
            file = tree_of(source)
            # A stored tree points to its own copy of the source.
            self._files[source] = self._files[file.span.source] = file
        return self._files[source]

    def find(
        self, name: tree.Name, but: tree.Specification | None = None
    ) -> tree.Specification | None:
        """The spec with this name, or with a sort of this name, other than `but`."""
        home = name.span.source
        for folder in (None, Path(home.path).parent, resources.folder("specs")):
            if folder is None:
                files = [self.parsed(home)]
            else:
                files = [
                    self.load(path)
                    for path, text in self._texts(folder).items()
                    if name.text in text and name.text in _declared(text)
                ]
            matches = [
                spec
                for file in files
                for spec in file.specifications
                if spec is not but and name.text in (spec.name.text, *_own_sorts(spec))
            ]
            if len({spec.name.span.source for spec in matches}) == 1:
                # A child may take its name from the sort that its parent declares.
                matches = [spec for spec in matches if spec.name.text == name.text] or matches
            if len(matches) > 1:
                places = " and ".join(spec.name.span.place for spec in matches)
                raise error(f"`{name.text}` is declared more than once: {places}", name.span)
            if matches:
                return matches[0]
        if name.text in library():
            return self.core(name.text).specifications[-1]
        return None

    def core(self, name: str) -> tree.File:
        """A library file without its `Full...` layer, which only a whole suite needs."""
        file = self.load(library()[name])
        names = [snake_case(each.name.text) for each in file.specifications]
        if name not in names:
            return file
        kept = file.specifications[: names.index(name) + 1]
        dropped = [each.name.text for each in file.specifications[len(kept) :]]
        blocks = tuple(each for each in file.refinements if each.name.text not in dropped)
        return file._replace(specifications=kept, refinements=blocks)

    def known_names(self, name: tree.Name) -> list[str]:
        folders = (Path(name.span.source.path).parent, resources.folder("specs"))
        texts = (text for folder in folders for text in self._texts(folder).values())
        return [known for text in texts for known in _declared(text)]

    def _source(self, path: Path) -> Source:
        if (key := path.resolve()) not in self._sources:
            self._sources[key] = read(path)
        return self._sources[key]

    def _texts(self, folder: Path) -> dict[Path, str]:
        if folder not in self._folders:
            texts = self._folders[folder] = {}
            for path in sorted(each for suffix in SUFFIXES for each in folder.glob(f"*{suffix}")):
                with suppress(GentError):
                    texts[path] = self._source(path).text
        return self._folders[folder]


@lru_cache(maxsize=256)
def _declared(text: str) -> list[str]:
    """The names that a file declares. A scan, so that only the files needed must parse."""
    declared = " ".join(map(" ".join, _DECLARATION.findall(without_comments(text))))
    return re.findall(r"\w+", re.sub(r"\[.*?\]", "", declared))


def _own_sorts(spec: tree.Specification) -> list[str]:
    # A child that repeats its parent's sort does not declare it again.
    parents = [parent.name.text for parent in spec.parents]
    return [sort.name.text for sort in spec.sorts if sort.name.text not in parents]
