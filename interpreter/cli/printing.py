"""`run-ruleset print`"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from interpreter import limits
from interpreter.cli import flags, output_files
from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.display.console import complain, say, show_diagnostics
from interpreter.game import RUNTIME
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Row
from interpreter.support import extras
from interpreter.support.english import counted, listed
from interpreter.support.files import write_atomically
from interpreter.tabletop.printing.images import find_images
from interpreter.tabletop.printing.piece_counts import PieceCounts, count_pieces


@click.command("print")
@click.argument("file")
@output_files.output("--output", "Where to write. Default: the rule file's name, in this folder.", ".pdf")
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="Its size. Default: a4."
)
@click.option("--copies", multiple=True, metavar="NAME=N", help="Print this many of a piece. May be repeated.")
@flags.with_setup
def command(file: str, output: Path | None, paper: str, copies: tuple[str, ...], setup: flags.Setup) -> None:
    """Make a PDF of cards to cut out, and a rules reference.

    It holds the pieces that the game uses with these players, variants and options.
    """
    extras.require("print", "printing", "typst")
    from interpreter.tabletop.printing.document import typeset

    RUNTIME.never_wait()
    game = setup.load(file)
    output = output or Path(f"{ruleset_of(game).source.path.stem}.pdf")
    asked = dict(_asked(game, text) for text in copies)
    found = count_pieces(game)
    wanted = +Counter({**found.copies, **asked})
    images = find_images(game, wanted, setup.allow)
    output_files.keep_apart([output], game, also_read=list(images.values()))
    document = typeset(game, wanted, images, paper)
    write_atomically(output, document.pdf)
    show_diagnostics(document.warnings)
    complain(*_notes([row for row in model_of(game).rows.values() if row not in asked], found))
    say(f"Wrote {output}: {counted(wanted.total(), 'card')} and a rules reference. Print it at actual size (100%).")


def _asked(game: Game, text: str) -> tuple[Row, int]:
    name, _, number = (part.strip() for part in text.rpartition("="))
    if not (name and number.isdecimal() and len(number) < 10 and int(number) <= limits.PRINTED_CARDS):
        form = f'NAME=N, with N from 0 to {limits.PRINTED_CARDS:,}, as in --copies "Gold coin=20"'
        raise UsageError(f'--copies takes {form}; "{text}" is not that')
    rows = model_of(game).rows
    if name not in rows:
        raise UsageError("; ".join(filter(None, [f'there is no piece called "{name}"', did_you_mean(name, rows)])))
    return rows[name], int(number)


def _notes(rows: Sequence[Row], found: PieceCounts) -> Iterator[str]:
    """Where the count is a judgement that the designer may want to overrule."""
    notes = {
        "Includes pieces created during play": [f"{r.name} ×{found.late[r]}" for r in rows if found.late[r]],
        "Some games needed more than are printed": [
            f"{row.name} ×{found.copies[row] + found.short[row]:,}" for row in rows if found.short[row]
        ],
        "Not printed, since no sample game created them": [row.name for row in rows if not found.copies[row]],
    }
    yield from (f"{note}: {listed(names, 5)}." for note, names in notes.items() if names)
    if found.failure:
        yield f"A sample game broke off, so pieces that come later may be missing:\n{found.failure}"
    if any(notes.values()):
        yield "--copies NAME=N sets the number of any piece."
