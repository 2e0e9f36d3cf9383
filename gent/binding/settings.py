"""Reading a setting, such as a cache's lifetime, from a plain attribute.

No other plain attribute stands for a line's method, since it may be out of date, or be a part of
the object's insides: a stack's `top` is often a node.
"""

import re

from gent.binding.fragments import Fragment
from gent.binding.inspection import instance_attributes, member
from gent.binding.targets import Target
from gent.language.spec.model import Operation, Spec
from gent.language.spec.terms import calls, expanded


def as_attribute(code: Fragment, operation: Operation, spec: Spec, target: Target) -> Fragment:
    """`x.name` for `x.name()`, where the operation reads a setting that the class keeps so."""
    call = re.fullmatch(r"(\w+\.(\w+))\(\)", code.text)
    if not call or not _reads_a_setting(operation, spec):
        return code
    is_plain = all(
        owner and call[2] in instance_attributes(owner) and member(owner, call[2]) is None
        for owner in target.owners
    )
    return Fragment(call[1]) if is_plain else code


def _reads_a_setting(operation: Operation, spec: Spec) -> bool:
    """Whether it is an entry whose result no call changes once the object is made."""
    if operation not in spec.entries or operation.constructor:
        return False
    later = [each for each in spec.entries.values() if not each.operation.new]
    changing = {variable for each in later for case in each.cases for variable in case.updates}
    terms = [expanded(each, spec.lets) for each in spec.entries[operation].terms]
    return all(e.operation.hidden and e.operation not in changing for e in calls(*terms))
