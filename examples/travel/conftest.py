import os

import flaws
import pytest
from agency import Agency
from service import serving


@pytest.fixture(scope="session")
def agency_port():
    """The service: the right one, or the one of flaws.py that TRAVEL_FLAW names."""
    flaw = os.environ.get("TRAVEL_FLAW")
    with serving(getattr(flaws, flaw) if flaw else Agency) as port:
        yield port
