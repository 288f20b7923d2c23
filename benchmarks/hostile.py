"""Runs rule files that are written to take too long or too much memory, each under a 4 GB cap.

python benchmarks/hostile.py [PART OF A NAME ...]
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

MEMORY = 4 << 30
SECONDS = 60

TABLE = """players 2
kind Card:
    rank: number = 0
    note: text
    tags: group of number
    effect: rule
    special: ability
    active in table
deck pack of Card:
    | name | rank |
    | Ace  | 1    |
zone table: public
zone stock: hidden
zone hand per player: private
zone gear per Card: public
track n = 0
rule tick: add 0 to n
"""


def lines(count: int, line: str) -> str:
    """`@` is the line's number, and `%` the next one."""
    return "".join(line.replace("@", str(i)).replace("%", str(i + 1)) + "\n" for i in range(count))


def game(more: str = "", play: str = "tick") -> str:
    return f"{TABLE}{more}\nplay:\n    {play}\n    tie\n"


def each(column: str, cell: str, rows: int = 19_000) -> str:
    return f"deck many of Card:\n|name|rank|{column}\n|c{{rank}}|each 1 to {rows}|{cell}|\n"


def endless(body: str, first: str = 'create 20000 "Ace" in table') -> str:
    return game(play=f"{first}\n    repeat:\n        {body}")


def choosing(more: str, then: str) -> str:
    return game(more, f'create 3 "Ace" in table; seat(1) chooses c from table\n    {then}')


def branches(count: int, body: str, indent: str = "    ") -> str:
    return f"if n < 0: tick\n{lines(count, f'{indent}else if n is @: {body}')}"


FILES: dict[str, Callable[[], str]] = {
    "tiny lines, too many": lambda: game(play="tick\n" + "    a\n" * 160_000),
    "tiny lines, just allowed": lambda: game(play="tick\n" + "    tick\n" * 99_000),
    "a table of tiny cells": lambda: game("deck d of Card:\n|name|rank|tags\n" + lines(19_000, "|@|1|" + "1," * 20)),
    "unknown names": lambda: game(lines(4_900, "track track_@ = 0"), "tick\n" + lines(20_000, '    say "{trak_@}"')),
    "unknown pieces": lambda: game(each("note", ""), "tick\n" + lines(9_000, '    create "c@x" in table')),
    "each times rule text": lambda: game(each("special", "after tick: " + "tick; " * 5_000 + "tick")),
    "each times hooks": lambda: game(each("special", "after tick: if this.rank > n: add this.rank to n")),
    "each times a group": lambda: game(each("tags", "1," * 2_400 + "1")),
    "each times a long name": lambda: game(each("note", "x" * 4_000).replace("c{rank}", "{note}" * 30)),
    "each, over and over": lambda: game(each("note", "") + "|c{rank}|each 1 to 19000||\n" * 19_000),
    "big decks": lambda: game(lines(2_000, "deck d@ of Card:\n|name|copies\n|Ace|50000")),
    "big decks, just allowed": lambda: game(lines(25, "deck d@ of Card:\n|name|copies\n|Ace|50000\nalways any(d@)")),
    "constant ranges": lambda: game(lines(40, "track t@ = count([" + "(1 to 19000), " * 300 + "])")),
    "a chain of formulas": lambda: game(lines(4_000, "formula f@ = f% + 1") + "formula f4000 = 1"),
    "a chain of deep blocks": lambda: game(lines(300, "formula f@:\n " + "if yes: " * 38 + "give f%\n give 1")),
    "formulas that double": lambda: game(lines(60, "formula f@ = f% - f%") + "formula f60 = n", 'say "{f0}"'),
    "effects in effects": lambda: game(play="until tick ends: after tick: let x = nothing; set x = 1; " * 19 + "tick"),
    "many groups held": lambda: game(play="tick\n" + lines(15_000, "    let g@ = table")),
    "many locals in turn": lambda: game(
        play="tick\n" + lines(190, "    let g@ = table") + "    set g0 = table\n" * 24_000
    ),
    "hooks times rows": lambda: game(
        each("note", "") + lines(2_000, 'rule r@: r%\ncard "c%": after r@: tick') + "rule r2000: tick", "r0"
    ),
    "offers": lambda: game("rule r:\n" + " tick\n" * 40_000 + lines(6_000, 'offer in r "x@": tick')),
    "a piece passed along": lambda: choosing(
        lines(3_000, "rule r@(c: Card):\n if n > 0: r%(c)\n move c to table") + "rule r3000(c: Card): tick", "r0(c)"
    ),
    "a piece passed in a circle": lambda: choosing(
        lines(3_000, "rule r@(c: Card):\n if n > 0: r%(c)\n move c to table") + "rule r3000(c: Card): r0(c)", "r0(c)"
    ),
    "a piece set in branches": lambda: choosing(
        "", branches(3_000, "set c = top(table)") + "    tick; move c to stock"
    ),
    "branches that multiply": lambda: choosing(
        "".join(f"rule r{i}(c: Card):\n " + branches(500, f"r{i + 1}(c)", " ") for i in range(3))
        + "rule r3(c: Card): move c to stock",
        "r0(c)",
    ),
    "choices times lines": lambda: choosing(
        "",
        "tick\n" + lines(190, "    chance chooses c@ from table; expect c@ in table") + "    add 0 to n\n" * 20_000,
    ),
    "entries times lines": lambda: choosing(
        "",
        "seat(1) chooses:\n" + lines(2_000, '        "x@" d from table: move d to stock') + '    say "{n}"\n' * 10_000,
    ),
    "filters times rows": lambda: choosing(
        each("note", ""), "tick\n" + lines(5_000, "    if any(table where it.rank is @): tick")
    ),
    "zones times uses": lambda: choosing(
        lines(4_000, "zone z@: public"), "tick\n" + "    if any(c.zone): tick\n" * 8_000
    ),
    "many zones": lambda: game(lines(4_000, "zone z@ per 1 to 1000: public")),
    "endless legal blocks": lambda: game("legal: repeat 900000 times: expect yes\n" * 5_000),
    "an endless long loop": lambda: endless("add 0 to n\n        " * 20_000 + "tick"),
    "endless saying": lambda: endless('say "' + "x" * 4_000 + '"'),
    "endless saying of groups": lambda: endless('say "{table}"'),
    "endless asking of chance": lambda: endless('chance chooses x from 1 to 2 asking "{table}"'),
    "a huge saying": lambda: endless('say "' + "{table}" * 500 + '"'),
    "endless creating": lambda: endless("create pack in table"),
    "endless moving": lambda: endless("move top(table) to bottom of table"),
    "endless dealing": lambda: endless("move table to seat(1).hand; move seat(1).hand to table face down"),
    "endless shuffling": lambda: endless("shuffle table"),
    "endless knowing": lambda: endless("if seat(1) knows table: tick"),
    "endless sorting": lambda: endless("let g = sorted(1 to 200000, -it)"),
    "endless effects": lambda: endless("until tick ends: adjust f by 1") + "formula f = 1",
    "endless expiring": lambda: (
        endless("tock", 'create 40000 "Ace" in table; until tick ends: after tick: tock')
        + "rule tock: if no: until tock ends: after tick: tock"
    ),
    "endless stacking": lambda: endless(
        "create pack in c.gear; set c = top(c.gear)", "create pack in table; let c = top(table)"
    ),
    "endless subsets": lambda: endless("let g = subsets(1 to 600, 598)"),
    "deep groups": lambda: game("rule r(g: group of number): r(g + [])", "r(1 to 200000)"),
    "a huge choice": lambda: game(play="seat(1) chooses x from 1 to 200000"),
    "a huge choice of pieces": lambda: game(play='create 50000 "Ace" in stock; seat(1) chooses x from stock'),
}


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def measure(name: str, folder: Path) -> bool:
    """Prints what one file costs, and gives whether it ended in good order."""
    path, errors = folder / "hostile.rules", folder / "errors.txt"
    path.write_text(FILES[name]())
    command = [sys.executable, "-m", "interpreter", "run", str(path), "--seed", "1", "--bots", "random"]
    with errors.open("w") as file:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=file, preexec_fn=_cap)
        _, status, usage = os.wait4(process.pid, 0)
    told = errors.read_text()
    verdicts = re.findall(r"(?:error|failure)\[.*", told) or ["played"]
    is_orderly = os.waitstatus_to_exitcode(status) in (0, 1) and "Traceback" not in told
    verdict = verdicts[-1] if is_orderly else f"BROKE {told[-200:]}"
    print(f"{name:28}{usage.ru_utime + usage.ru_stime:5.1f} s{usage.ru_maxrss >> 10:6} MB  {verdict[:90]}", flush=True)
    return is_orderly


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        names = [name for name in FILES if any(part in name for part in sys.argv[1:] or [""])]
        results = [measure(name, Path(scratch)) for name in names]
    sys.exit(not all(results))
