"""The optimisations, each of which can be switched off to check that it changes nothing but speed."""

import os
from enum import Flag, auto

from interpreter.diagnostics import UsageError

SETTING = "RUN_RULESET_UNOPTIMISED"


class Optimisation(Flag):
    INLINING = auto()  # of small formulas
    TABLES = auto()  # for what depends only on a piece's row
    FILTERS = auto()  # one instruction for a whole loop
    LIVE_HOOKS = auto()
    COPIES = auto()  # work is done once for all copies of a piece
    HOISTING = auto()  # of what is the same for a whole loop
    SCANS = auto()  # `count`, `any`, `sum` and `first` build no group
    ALWAYS = auto()  # such a line runs only after a change to what it reads
    MEMOS = auto()  # what `standing` needs for several seats is worked out once
    FUSION = auto()  # of neighbouring instructions


ALL = ~Optimisation(0)


def switched_on() -> Optimisation:
    """All but those that the environment lists, as in `tables,fusion` or `all`."""
    known = {str(each.name).lower(): each for each in Optimisation} | {"all": ALL}
    on = ALL
    for name in os.environ.get(SETTING, "").replace(",", " ").split():
        if name not in known:
            raise UsageError(f'{SETTING} has "{name}", which is not one of {", ".join(known)}')
        on &= ~known[name]
    return on
