"""The refinement lines that bind no operation: imports, fixtures, helpers, clean-ups and values."""

from gent.binding.entries import CLOCK
from gent.binding.fragments import Fragment, read_fragment
from gent.binding.lines import Lines
from gent.binding.reader import Reader
from gent.binding.values import Values
from gent.common.errors import Problems, error
from gent.language.spec.model import Sort


def read_directives(lines: Lines, reader: Reader, values: Values, problems: Problems) -> None:
    """Each kind may use the names that the kinds before it define."""
    bindings = reader.bindings
    for _, line in lines.of_kind("import"):
        with problems:
            reader.imports.add_line(read_fragment(line.code, imports=True), line.code)
    _read_fixtures(lines, reader)
    for sort, machine in reader.spec.machines.items():
        if machine.now and _names_the_clock(lines, sort):
            bindings.collaborators.setdefault(sort, {})[CLOCK] = Fragment("gent.Clock()")
    for block, line in lines.of_kind("with", "finally", "in", "also", "from"):
        name = line.names[0].text
        with problems:
            if line.sort:
                values.add(line, reader.fragment(line.code, block))
            elif block is None:
                raise error(f"`{line.kind}` is for objects, and this spec has none", line.code)
            elif line.kind == "with":
                code = reader.fragment(line.code, block)
                bindings.collaborators.setdefault(block, {})[name] = code
            else:
                code = reader.fragment(line.code, block, [name], statement=True)
                bindings.cleanups[block] = (name, code)


def _read_fixtures(lines: Lines, reader: Reader) -> None:
    bindings, imports = reader.bindings, reader.imports
    for sort, line in lines.of_kind("fixture"):
        names = [each.text for each in line.names]
        bindings.fixtures += [each for each in names if each not in bindings.fixtures]
        if sort and "tmp_path" in names:
            # Objects of one test must not meet in one file.
            imports.add_line(Fragment("import pathlib, tempfile"), line.code)
            folder = Fragment("pathlib.Path(tempfile.mkdtemp(dir=given.tmp_path))")
            own = {"tmp_path": folder.with_names(imports.renamed)}
            bindings.collaborators[sort] = own | bindings.collaborators.get(sort, {})


def _names_the_clock(lines: Lines, sort: Sort) -> bool:
    own = [line for op, group in lines.spellings.items() if op.home == sort for line in group]
    for name in (name for line in own for name in line.parameters):
        if name.text == CLOCK:
            message = f"in a spec that uses `now`, `{CLOCK}` is the clock"
            raise error(message, name.span, "Rename this.")
    spans = [span for line in own for span in (line.code, line.gives) if span]
    spans += [line.code for each, line in lines.of_kind("with") if each == sort]
    return any(CLOCK in read_fragment(each, statement=True).names for each in spans)
