"""A name that imports a class or a module, for callers that give the thing itself."""

import sys
from types import ModuleType
from typing import Any

_MODULE = "local_classes"


def importable_name(target: Any) -> str:
    """One that no import reaches, such as a class made inside a function, is lent a module."""
    if isinstance(target, str):
        return target
    if isinstance(target, ModuleType):
        sys.modules.setdefault(target.__name__, target)
        return target.__name__
    module, name = getattr(target, "__module__", ""), getattr(target, "__name__", "")
    is_plain = all(part.isidentifier() for part in module.split(".")) and name.isidentifier()
    if is_plain and getattr(sys.modules.get(module), name, None) is target:
        if module.partition(".")[0] in sys.modules:
            return f"{module}.{name}"
    lender = sys.modules.setdefault(_MODULE, ModuleType(_MODULE))
    name = name if name.isidentifier() else "factory"
    while getattr(lender, name, target) is not target:
        name += "_"
    setattr(lender, name, target)
    return f"{_MODULE}.{name}"
