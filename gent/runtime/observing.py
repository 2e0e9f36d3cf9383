from gent.runtime.calls import Refused, Subject
from gent.runtime.equality import check_twin
from gent.runtime.judging import check_laws
from gent.runtime.probes import Probes
from gent.runtime.run import Run


def observe(run: Run, subject: Subject, sweep: bool = False, inner: bool = False) -> None:
    """Read every observer: with a few arguments, or in a sweep with all that could matter."""
    suite, model, probes = run.suite, run.model, Probes(run, subject, sweep)
    readers, size = suite.readers.get(subject.sort, ()), probes.size
    run.turn += 1
    few = min(4, max(1, (20 if size < 10 else 6) // (len(readers) or 1)))
    if size > 20 and len(readers) > 4 and not sweep:  # Each may walk the whole object.
        readers = readers[run.turn % 3 :: 3]
    for spellings in readers:
        signature, first = spellings[0].signature, (run.turn + run.turn // 3) % len(spellings)
        sorts, gives_object = signature.arguments, signature.result in suite.objects
        if (gives_object and inner) or size >= run.too_costly.get(signature.name, size + 1):
            continue
        if sorts.count(subject.sort) > 1 and not (sweep and size < 10):
            continue
        for index in range(len(spellings)) if sweep else (first,):
            most = 1 if gives_object else 40 // len(sorts) if sweep and index == first else few
            for args in probes.some(sorts, most) if len(sorts) > 1 else ((subject,),):
                effort = model.steps
                try:
                    result = run.perform(spellings[index], args)
                except Refused:
                    continue
                if size > 20 and model.steps - effort > 20 * size:
                    run.too_costly[signature.name] = size  # The model is far from linear here.
                    break
                if gives_object and result:
                    observe(run, result, sweep, inner=True)
                    if sweep and not any(part is result.state for _, part in probes.parts):
                        drain(run, result, 3, inner=True)
    if suite.watches:
        check_laws(run, subject)
    if subject.sort in suite.comparable and (sweep or (size < 10 and run.turn % 5 == 0)):
        check_twin(run, subject)


def drain(run: Run, subject: Subject, most: int, inner: bool = False) -> None:
    """Take elements out, to see those that the observers do not show."""
    drains = [
        method
        for spellings in run.suite.methods.values()
        for method in spellings
        if method.drains and method.signature.result == subject.sort
    ]
    readers = run.suite.readers.get(subject.sort, ())
    if any(len(spellings[0].signature.arguments) > 1 for spellings in readers) and len(readers) > 4:
        most //= 5  # Such observers can look anywhere.
    for _ in range(most if drains else 0):
        method, before = drains[run.turn // 7 % len(drains)], subject.state
        try:
            subject = run.perform(method, [subject]) or subject
        except Refused:
            return
        if subject.state is before:
            return
        observe(run, subject, inner=inner)
