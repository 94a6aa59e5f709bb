"""Regular expressions from rules and from the user. RE2 runs them in linear time."""

from functools import cache
from typing import Any

import re2


@cache
def compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.max_mem = 32 << 20
    return re2.compile(pattern, options)
