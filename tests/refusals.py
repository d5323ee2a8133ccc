import re

import pytest

from connote.errors import InputError


def refused(pattern, kind=InputError):
    """Expects an error whose message, as the command line shows it, matches the pattern."""
    return pytest.raises(kind, check=lambda error: bool(re.search(pattern, error.message)))
