# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""What the tests in test_shop_prices_contracts.py stand on."""

from shop.prices import discounted

from .engine.contracts.suites import ContractsSuite
from .engine.sorts import annotated as sorts

VERSION = "0.2.0"


def make_suite():
    imports = ["from shop.prices import discounted"]
    suite = ContractsSuite(globals(), imports, effort=1)

    ints = sorts.Ints(100, 0)
    suite.unit(
        'discounted',
        suite.routine(
            'discounted', 'discounted({0}, {1})', discounted,
            {'cents': ints, 'percent': ints},
            gives_value=True,
            checker='test_discounted',
            points=[
                {'percent': 0, 'cents': 0}, {'percent': 3, 'cents': 4},
                {'percent': 100, 'cents': 0}, {'percent': 100, 'cents': 3},
                {'percent': 1, 'cents': 0}, {'percent': 0, 'cents': 1},
            ],
        ),
        counts=[100],
    )

    return suite
