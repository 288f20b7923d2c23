"""Each limit from both sides. Those on reading files are in tests/syntax."""

import re

import attrs
import pytest
from click.testing import CliRunner

from interpreter import RuleFailure, RulesError, limits, load, loads
from interpreter.cli import main
from interpreter.limits import Limits
from tests.paths import ROOT

TABLE = """players 2
kind Card:
    rank: number = 0
    note: text
    special: ability
    active in table
deck pack of Card:
    | name | rank |
    | Ace  | 1    |
zone table: public
zone gear per Card: public
track n = 0
rule tick: add 0 to n
"""


def lines(count, line):
    return "".join(line.replace("@", str(i)).replace("%", str(i + 1)) + "\n" for i in range(count))


def game(more="", play="tick"):
    return f"{TABLE}{more}\nplay:\n    {play}\n    tie\n"


def row(column, cell, rank="1"):
    return game(f"deck d of Card:\n|name|rank|{column}\n|c{{rank}}|{rank}|{cell}|")


def refusal(text, **settings):
    try:
        loads(text, **settings).start(1)
    except RulesError as error:
        return [each.message for each in error.diagnostics][-1]
    except RuleFailure as failure:
        return failure.message
    return None


def tower(height):
    return 'create "Ace" in table; let c = top(table)' + '; create "Ace" in c.gear; set c = top(c.gear)' * height


MANY_ZONES = lines(19, "zone z@ per 0 to 999: public")
ONTO_ANOTHER = '; create "Ace" in table; move first(table) to top(table).gear'

# The limit, a file with so many, and a smaller limit where the real one would take seconds to reach.
CASES = [
    ("RULE_WORDS", lambda n: "players 1\nrule r: tie\nplay:\n" + " r\n" * (n - 8), 1_000),
    ("SEATS", lambda n: f"players {n}\nplay: tie", None),
    ("NAMES", lambda n: "players 1\nplay: tie\nvalues V: " + ", ".join(f"v{i}" for i in range(n - 1)), None),
    ("NAME_LENGTH", lambda n: game(f"track {'t' * n} = 0"), None),
    ("NAME_LENGTH", lambda n: game(f"deck d of Card:\n|name|rank\n|{'c' * n}|1"), None),
    ("TEXT_LENGTH", lambda n: row("note", "x" * n), None),
    ("TEXT_LENGTH", lambda n: game(play=f'say "{"x" * n}"'), None),
    ("TEXT_LENGTH", lambda n: game(play=f'seat(1) chooses: "{"x" * n}": tick'), None),
    ("FIELDS", lambda n: "players 1\nplay: tie\nkind K:\n" + lines(n, " f@: flag"), None),
    ("FIELDS", lambda n: game(lines(n - 1, "track t@ per Card = 0")), None),
    ("LOCALS", lambda n: game(play="tick\n" + lines(n, "    let a@ = 1")), None),
    ("LOCALS", lambda n: game(f"rule r({', '.join(f'a{i}: flag' for i in range(n))}): tick"), None),
    ("SECOND_KEYS", lambda n: game(f"track t per player per 1 to {n} = 0"), None),
    ("CHOICE_PARTS", lambda n: game(play="seat(1) chooses " + ", ".join(f"a{i} from [1]" for i in range(n))), None),
    ("INDEXED_COPIES", lambda n: game(f"track t per 1 to {n} = 0"), None),
    ("ZONES_AND_TRACKS", lambda n: game(MANY_ZONES + f"track t per 19003 to {n} = 0"), None),
    ("PIECE_NAMES", lambda n: row("note", "", f"each 2 to {n}"), None),
    ("CELL_RULE_TEXT", lambda n: row("special", "after tick:" + " " * (n - 15) + "tick"), 1_000),
    ("FORMULA_NESTING", lambda n: game(lines(n - 1, "formula f@ = f%") + f"formula f{n - 1} = 1"), None),
    ("PIECES", lambda n: game(play=f'create {n} "Ace" in table'), None),
    ("PIECES", lambda n: game(f"deck d of Card:\n|name|copies\n|Ace|{n - 1}\n|Ace|1"), None),
    ("GROUP_SIZE", lambda n: game(play=f"let g = 1 to {n}"), None),
    ("LARGEST_NUMBER", lambda n: game(play=f"set n = {n - 1}; add 1 to n"), None),
    ("ATTACHMENT_NESTING", lambda n: game(play=tower(n)), None),
    ("ATTACHMENT_NESTING", lambda n: game(play=tower(n - 1) + ONTO_ANOTHER), None),
]  # fmt: skip


@pytest.mark.parametrize(("name", "file", "lowered"), CASES, ids=[case[0] for case in CASES])
def test_at_a_limit_and_past_it(name, file, lowered, monkeypatch):
    if lowered:
        monkeypatch.setattr(limits, name, lowered)
    limit = getattr(limits, name)
    assert refusal(file(limit)) is None
    assert f"{limit:,}" in refusal(file(limit + 1))


@pytest.mark.parametrize(
    ("name", "lowered", "file", "expected"),
    [
        ("CHECKING_WORK", 3_000, lambda n: row("note", "", f"each 1 to {n}"), "words, cells and pieces"),
        ("PROGRAM_CELLS", 3_000, lambda n: game(play="tick; " * n + "tick"), "too big to run"),
        ("STATE_CELLS", 3_000, lambda n: game(play=f'create {n} "Ace" in table'), "more memory"),
        ("STATE_CELLS", 3_000, lambda n: game(play=f"let g = 1 to {5 * n}"), "more memory"),
    ],
)
def test_limits_on_size(name, lowered, file, expected, monkeypatch):
    monkeypatch.setattr(limits, name, lowered)
    assert refusal(file(50)) is None
    assert expected in refusal(file(1_000))


def test_a_full_log_takes_any_number_of_rolls_but_only_so_many_choices(monkeypatch):
    def play(line, times):
        state = loads(game(play=f"repeat {times} times: {line}")).start(1)
        while not state.over:
            state.choose(0)
        return state.result

    monkeypatch.setattr(limits, "LOG_CELLS", 6_000)
    assert play("roll die from 1 to 6 seen by []", 2_000) and play("seat(1) chooses n from 1 to 2", 100)
    with pytest.raises(RuleFailure, match="too many choices or texts"):
        play("seat(1) chooses n from 1 to 2", 2_000)


def test_rule_files_share_one_limit_on_size(tmp_path):
    main_text = 'use "more.rules"\n'
    (tmp_path / "a.rules").write_text(main_text, newline="")
    (tmp_path / "more.rules").write_text("#" * (limits.RULE_FILE_BYTES - len(main_text)))
    assert load(tmp_path / "a.rules").warnings == ()
    (tmp_path / "a.rules").write_text(main_text + "#", newline="")
    with pytest.raises(RulesError, match="file-too-large"):
        load(tmp_path / "a.rules")


def test_checking_stops_after_too_many_errors():
    most = limits.SYNTAX_ERRORS
    assert "no rule called" in refusal(game(play="tick\n" + lines(most, "    x@")))
    assert "the rest was not checked" in refusal(game(play="tick\n" + lines(most + 1, "    x@")))


def test_the_deepest_nesting_fits_pythons_stack():
    blocks, sums = "if n is 0: " * (limits.BLOCK_NESTING - 1), limits.EXPRESSION_NESTING - 2
    assert refusal(game(lines(4, f"formula f@:\n {blocks}give f%\n give 1") + "formula f4 = 1", "set n = f0")) is None
    assert refusal(game(lines(2, f"formula f@ = f%{' + n' * sums}") + "formula f2 = 1", "set n = f0")) is None
    assert "levels deep" in refusal(game(lines(30, f"formula f@:\n {blocks}give f%\n give 1") + "formula f30 = 1"))


def test_locals_that_wait_for_each_others_types():
    def chain(count):
        lets, sets = lines(count + 1, "    let a@ = nothing"), lines(count, "    set a@ = a%")
        return game(play=f"tick\n{lets}{sets}    set a{count} = 1")

    assert refusal(chain(8)) is None
    assert "start as nothing" in refusal(chain(9))


@pytest.mark.parametrize(
    "body",
    [
        "add 0 to n; " * 1_000 + "tock",
        "if seat(1) knows table: add 0 to n",
        "reveal nothing to crowd",
        "move top(table) to bottom of table",
        "until tick ends: adjust f by 2",
        "tock",
        "let g = every(Card)",
    ],
    ids=lambda body: body[:30],
)
def test_long_lines_and_big_groups_count_as_many_steps(body):
    more = "formula f = 1\nrule tock: if no: until tock ends: adjust f by 1"
    first = f"""create 1000 "Ace" in table; let crowd = [{"seat(1), " * 1_000}]; until tick ends: adjust f by 1"""
    text = game(more, f"{first}\n    repeat PASSES times: {body}")
    assert refusal(text.replace("PASSES", "20"), limits=Limits(steps=4_000)) is None
    assert "4,000 steps" in refusal(text.replace("PASSES", "400"), limits=Limits(steps=4_000))


def test_legal_blocks_share_one_limit_on_steps():
    block = "legal: repeat 600 times: expect yes\n"
    assert refusal(game(block), limits=Limits(steps=1_000)) is None
    assert "1,000 steps" in refusal(game(block * 2), limits=Limits(steps=1_000))


def test_a_story_and_its_lines_are_cut_short(monkeypatch):
    monkeypatch.setattr(limits, "STORY_LINES", 100)
    assert loads(game(play='repeat 99 times: say "x"')).start(1).observations(1)[-1] == "It is a tie"
    assert "too long to tell" in loads(game(play='repeat 100 times: say "x"')).start(1).observations(1)[-1]
    line = loads(game(play='say "{(1 to 9000)}"')).start(1).observations(1)[1]
    assert (len(line), line[-1]) == (limits.TEXT_LENGTH + 1, "…")


@pytest.mark.parametrize(
    ("flag", "enough", "play", "expected"),
    [
        ("--max-steps", 51, "repeat 51 times: add 1 to n", "too-many-steps"),
        ("--max-depth", 5, "dive(5)", "too-deep"),
        ("--max-choices", 5, 'repeat 5 times: seat(1) chooses: "Go": tick', "unfinished"),
    ],
)
def test_flags_move_the_limits(flag, enough, play, expected, tmp_path):
    path = tmp_path / "game.rules"
    path.write_text(game("rule dive(k: number): if k > 1: dive(k - 1)", play))

    def output(limit):
        return CliRunner().invoke(main, [str(path), "--bots", "random", flag, str(limit)]).output

    assert "It is a tie" in output(enough)
    assert expected in output(enough - 1)


def test_allow_opens_one_more_folder(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "cards.csv").write_text("name,rank\nKing,2\n")
    (tmp_path / "game/game.rules").write_text(game('deck d of Card from "../cards.csv"', "create d in table"))
    command = ["check", str(tmp_path / "game/game.rules")]
    assert "file-not-allowed" in CliRunner().invoke(main, command).output
    assert CliRunner().invoke(main, [*command, "--allow", str(tmp_path)]).exit_code == 0


def test_the_page_states_every_limit():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    stated = {name: number for number, name in re.findall(r"\| ([\d,]+) \| `(\S+)` \|", page)}
    actual = {name: value for name, value in vars(limits).items() if name.isupper()}
    actual |= {f"--max-{name}": value for name, value in attrs.asdict(Limits()).items()}
    assert stated == {name: f"{value:,}" for name, value in actual.items()}
