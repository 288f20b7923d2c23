"""`run-ruleset print`"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

from interpreter import limits
from interpreter.cli import flags, output_files
from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.display.console import complain, say, show_diagnostics
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Row
from interpreter.support import extras
from interpreter.support.english import counted, listed
from interpreter.tabletop.printing import output_folder, own_pdfs, sizes
from interpreter.tabletop.printing.contents import Contents, gather
from interpreter.tabletop.printing.piece_counts import PieceCounts, count_pieces

_USUAL_SHOP, _PRINT_SHOP_BLEED = "mpc", 3


class _Output(click.Path):
    """A PDF file, unless --format asks for a folder."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        format = _format(ctx.params.get("format"), ctx.params.get("shop")) if ctx else "pdf"
        if format != "pdf":
            path = click.Path(file_okay=False, writable=True, path_type=Path).convert(value, param, ctx)
            if Path(value).suffix.lower() in (".pdf", ".png", ".json") and not os.path.isdir(value):
                raise UsageError(f'with --format {format}, --output takes a folder, not "{value}"')
            return path
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        output_files.check_name("--output", path, ".pdf")
        return path


@click.command("print")
@click.argument("file")
@click.option(
    "--format",
    type=click.Choice(["pdf", "png", "tts"], case_sensitive=False),
    is_eager=True,
    help="Pages to cut up, an image for each card, or a saved object for Tabletop Simulator. Default: pdf.",
)
@click.option(
    "--shop",
    metavar="SHOP",
    is_eager=True,
    help="Make images for mpc (MakePlayingCards) or tgc (The Game Crafter). Default for png: mpc.",
)
@click.option(
    "--output",
    type=_Output(dir_okay=False, writable=True, readable=False),
    metavar="FILE.pdf|FOLDER",
    help="Where to write; a folder for png and tts. Default: named after the rule file, in this folder.",
)
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="Its size. Default: a4."
)
@click.option(
    "--size",
    default="poker",
    metavar="SIZE",
    help=f"Of a card: {', '.join(sizes.CARDS)}, or as in 59x86 (mm) or 2.5x3.5in. Default: poker.",
)
@click.option("--bleed", metavar="MM", help="Extra around each card, to be cut off. Default: 0, or the shop's.")
@click.option("--backs", is_flag=True, help="Follow each page of cards with their backs, for two-sided printing.")
@click.option("--markup", is_flag=True, help="In card text, make **this** bold, and [coin] the picture icons/coin.png.")
@click.option("--copies", multiple=True, metavar="NAME=N", help="Print this many of a piece. May be repeated.")
@flags.with_setup
def command(
    file: str,
    format: str | None,
    shop: str | None,
    output: Path | None,
    paper: str,
    size: str,
    bleed: str | None,
    backs: bool,
    markup: bool,
    copies: tuple[str, ...],
    setup: flags.Setup,
) -> None:
    """Make cards to cut out, order or play online, and a rules reference.

    It holds the pieces that the game uses with these players, variants and options.
    """
    format = _format(format, shop)
    extras.require("print", "printing", "typst", *["PIL"] * (format != "pdf"))
    from interpreter.tabletop.printing.document import document
    from interpreter.tabletop.printing.typesetter import typesetting

    maker = _shop(format, shop, size, bleed)
    measures = sizes.at_shop(maker, size) if maker else _measures(format, size, bleed)
    game = setup.load(file)
    name = ruleset_of(game).source.path.stem
    output = output or Path(f"{name}.pdf" if format == "pdf" else f"{name}-{format}")
    pdf = output_files.Output(output, "--output", own_pdfs.is_own)
    if format == "pdf":
        output_files.check([pdf], game)
    asked = dict(_asked(game, text) for text in copies)
    has_backs = backs or format != "pdf"
    found = count_pieces(game, find_mixed=has_backs)
    wanted = +Counter({**found.copies, **asked})
    if not wanted and format != "pdf":
        raise UsageError("the game has no cards to make images of; --copies NAME=N adds a piece that no game creates")
    contents = gather(game, wanted, setup.allow, markup, found.mixed if has_backs else None)
    pictures = [picture.path for picture in contents.pictures]
    cards = counted(wanted.total(), "card")
    with typesetting(contents, measures) as setter:
        if format == "pdf":
            output_files.keep_apart([output], game, also_read=pictures)
            output = pdf.write(document(setter, contents.cards, paper))
            sides = ", on both sides, flipping on the long edge" * bool(contents.backs)
            report = f"{cards} and a rules reference. Print it at actual size (100%){sides}."
        else:
            from interpreter.tabletop.printing import card_images, tabletop_simulator

            if format == "png":
                files, report = card_images.files(setter), _about_images(contents, cards, measures, maker)
            else:
                files = tabletop_simulator.files(setter, Path(os.path.realpath(output)), name)
                report = f"{cards}. Copy {name}.json and {name}.png into Tabletop Simulator's Saves/Saved Objects."
            # The reference comes last, since it holds the text that the cards had no room for.
            rules = ((each, document(setter, [], paper)) for each in [f"{name}-rules.pdf"])
            output_folder.fill(output, f"{name}-{format}", chain(files, rules), [*ruleset_of(game).files, *pictures])
        show_diagnostics(setter.warnings())
    complain(*_notes([row for row in model_of(game).rows.values() if row not in asked], found))
    say(f"Wrote {output}: {report}")


def _format(format: str | None, shop: str | None) -> str:
    return format if isinstance(format, str) else "png" if isinstance(shop, str) else "pdf"


def _shop(format: str, shop: str | None, size: str, bleed: str | None) -> sizes.Shop | None:
    """None where the user gives measures of their own."""
    if shop is None:
        is_usual = format == "png" and bleed is None and size.strip().lower() in sizes.CARDS
        return sizes.SHOPS[_USUAL_SHOP] if is_usual else None
    if format != "png":
        raise UsageError(f"--shop makes an image of each card, so it does not go with --format {format}")
    if bleed is not None:
        raise UsageError("--bleed does not go with --shop, since the shop has a bleed of its own")
    return sizes.shop(shop)


def _measures(format: str, size: str, bleed: str | None) -> sizes.Size:
    usual = _PRINT_SHOP_BLEED if format == "png" else 0
    measures = sizes.Size(*sizes.card_size(size), usual if bleed is None else sizes.bleed(bleed))
    if format == "tts" and measures.bleed:
        raise UsageError("--bleed does not go with --format tts, since nothing is cut off there")
    return measures


def _about_images(contents: Contents, cards: str, size: sizes.Size, shop: sizes.Shop | None) -> str:
    from interpreter.tabletop.printing.typesetter import DOTS_PER_INCH

    made = f"{counted(len(set(contents.cards)), 'front')} and {counted(len(contents.backs), 'back')} for {cards}"
    width, height = (round((side + 2 * size.bleed) / sizes.INCH * DOTS_PER_INCH) for side in size[:2])
    purpose = f"for {shop.name}" if shop else f"with {size.bleed:g} mm of bleed"
    return f"{made}, {width} × {height} pixels {purpose}. See copies.csv."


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
