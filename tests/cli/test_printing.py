import base64
import csv
import importlib.util
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from interpreter import limits
from interpreter.cli import main
from interpreter.tabletop.printing import document, piece_counts

RULES = """# Outbid your rival.
game "Auction"
players 2 to 3
# Coins at the start.
option purse = 3 from 1 to 9
# Everything costs more.
variant dear:
    set purse = 2
kind Card:
    cost: number = 0
    effect: rule(you: player)
deck lots of Card from "cards.csv"
zone table: public
track coins per player = 0
# Coins come from the bank.
rule earn(p: player, n: number): add n to p.coins
# The lots are laid out.
phase setup:
    for each p in players: create lots in table
play:
    setup
    earn(seat(1), purse)
    tie
# A mere test rig.
rule rig: earn(seat(2), 1)
example "Nobody is paid twice" with dear:
    rig
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC")
MILLIMETRE = 72 / 25.4


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")
    monkeypatch.setattr(piece_counts, "_GAMES", 3)


def run(*cards, flags=(), more=""):
    Path("auction.rules").write_text(RULES + more, encoding="utf-8")
    with open("cards.csv", "w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, ["name", "copies", "cost", "effect", "Text", "Image"])
        sheet.writeheader()
        sheet.writerows(cards or [{"name": "Vase"}])
    return CliRunner().invoke(main, ["print", "auction.rules", *flags], catch_exceptions=False)


def pages(path="auction.pdf"):
    return [" ".join(page.extract_text().replace("\u200b", "").split()) for page in PdfReader(path).pages]


def test_nine_cards_a_page_and_then_the_reference():
    result = run({"name": "Vase", "copies": 4, "cost": 71}, flags=["--players", "3", "--variant", "dear"])
    assert (result.exit_code, result.stderr) == (0, "")
    assert "12 cards" in result.stdout
    first, second, reference = pages()
    assert (first.count("Vase"), first.count("71"), second.count("Vase")) == (9, 9, 3)
    for words in [
        "3 players, dear",
        "Outbid your rival.",
        "3 sets of 4 cards",
        "The lots are laid out.",
        "Coins come from the bank.",
        "2 (1 to 9) Coins at the start.",
        "on Everything costs more.",
        "Nobody is paid twice with dear",
    ]:
        assert words in reference
    assert "test rig" not in reference


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_cut_marks_are_a_poker_card_apart_in_the_middle_of_the_paper(paper, size):
    run({"name": "Vase", "copies": 5}, flags=["--paper", paper])
    page, starts = PdfReader("auction.pdf").pages[0], set()

    def note(operator, operands, matrix, _):
        if operator == b"m":
            x, y = map(float, operands)
            at = (x * matrix[0] + y * matrix[2] + matrix[4], x * matrix[1] + y * matrix[3] + matrix[5])
            starts.add(tuple(each / MILLIMETRE for each in at))

    page.extract_text(visitor_operand_before=note)
    assert (page.mediabox.width / MILLIMETRE, page.mediabox.height / MILLIMETRE) == pytest.approx(size, abs=0.1)
    left, bottom = (size[0] - 3 * 63) / 2, (size[1] - 3 * 88) / 2
    marks = [(left + 63 * n, bottom - 1) for n in range(4)] + [(left - 1, bottom + 88 * n) for n in range(4)]
    assert all(pytest.approx(mark, abs=0.1) in list(starts) for mark in marks)


def test_a_card_says_its_text_or_else_its_description_or_else_its_rule_text():
    run(
        {"name": "Vase", "Text": "Gain a fortune.", "effect": "earn(you, 91)"},
        {"name": "Clock", "effect": "earn(you, 92)"},
        {"name": "Rug", "effect": "earn(you, 93)"},
        {"name": "Lamp", "effect": "add 94 to you.coins"},
        {"name": "Desk"},
        flags=["--copies", "Desk=1"],
        more='# Time is money.\ncard "Clock":\n    active in table\ncard "Desk":\n    effect: earn(you, 95)\n',
    )
    cards = pages()[0]
    for words in ["Gain a fortune.", "Time is money.", "Earn: 93 Coins come from", "add 94 to you.coins", "95)"]:
        assert words in cards
    assert "91" not in cards and "92" not in cards


def test_a_game_set_in_batches_has_the_same_pages_and_warnings(monkeypatch):
    cards = [{"name": "Rug", "Text": "Draw it. " * 300}, *({"name": f"Lot {n}"} for n in range(9))]
    whole = run(*cards).stderr, pages(), [page.mediabox for page in PdfReader("auction.pdf").pages]
    monkeypatch.setattr(document, "_FACES_IN_A_BATCH", 2)
    assert (run(*cards).stderr, pages(), [page.mediabox for page in PdfReader("auction.pdf").pages]) == whole
    assert "text-too-long" in whole[0] and len(whole[1]) == 4
    assert PdfReader("auction.pdf").pages[0]["/Resources"]["/XObject"]


def test_a_hebrew_sentence_ends_on_the_left():
    run({"name": "Vase", "Text": "קח שני קלפים!"})
    places = {}

    def note(text, matrix, text_matrix, *_):
        places[text.strip()] = matrix[4] + text_matrix[4]

    PdfReader("auction.pdf").pages[0].extract_text(visitor_text=note)
    assert places["!"] < places["שני"] < places["קח"]


def test_markup_stays_text():
    name, text = '#panic("x") *b*', '$x$ <a> @b #read("data.json") // _c_ \\'
    assert run({"name": name, "Text": text}).exit_code == 0
    assert name in pages()[0] and text in pages()[0]


def test_long_text_shrinks_and_what_cannot_fit_warns():
    result = run({"name": "Vase", "Text": "Draw a card. " * 55 + "Last."}, {"name": "Rug", "Text": "Draw it. " * 300})
    assert result.exit_code == 0 and "Last." in pages()[0]
    assert 'cards.csv:3:1: warning[text-too-long]: "Rug"' in result.stderr and "Vase" not in result.stderr


def test_only_characters_that_no_font_has_warn():
    result = run({"name": "Vase", "Text": "Привет é ♥ ×"}, {"name": "Rug", "Text": "é \U000e0fff\U0003fffd"})
    assert result.stderr.count("missing-glyph") == 1
    assert '(U+3FFFD), on "Rug"' in result.stderr


def test_an_image_outside_the_folder_needs_allow():
    Path("../art.png").write_bytes(PNG)
    Path("link.png").symlink_to("../art.png")
    for written in ("../art.png", "link.png"):
        result = run({"name": "Vase", "Image": written})
        assert result.exit_code == 1 and 'error[file-not-allowed]: the image of "Vase"' in result.stderr
    assert not Path("auction.pdf").exists()
    assert run({"name": "Vase", "Image": "../art.png"}, flags=["--allow", ".."]).exit_code == 0
    assert len(PdfReader("auction.pdf").pages[0].images) == 1


def test_an_svg_cannot_bring_in_another_file():
    Path("../art.png").write_bytes(PNG)
    Path("a.svg").write_text(SVG.format(f'<image width="9" height="9" href="{Path("../art.png").resolve()}"/>'))
    result = run({"name": "Vase", "Image": "a.svg"})
    assert result.exit_code == 1 and 'the image of "Vase"' in result.stderr


def test_a_table_in_the_rule_file_has_text_and_image_as_fields():
    Path("art.png").write_bytes(PNG)
    more = (
        'kind Tile:\n    text: text = "Plain ground."\n    image: text\nzone map: public Tile\n'
        "deck tiles of Tile:\n    | name | image |\n    | Moor | art.png |\nafter setup: create tiles in map\n"
    )
    Path("map.rules").write_text(RULES.replace("table: public", "table: public Card") + more)
    run()
    assert CliRunner().invoke(main, ["print", "map.rules"]).exit_code == 0
    assert "Plain ground." in pages("map.pdf")[0] and len(PdfReader("map.pdf").pages[0].images) == 1


@pytest.mark.parametrize(
    ("written", "id"),
    [
        ("gone.png", "missing-file"),
        ("cards.csv", "wrong-file-type"),
        ("torn.png", "unreadable-file"),
        ("huge.png", "file-too-large"),
    ],
)
def test_a_bad_image_names_its_card_and_keeps_the_old_pdf(written, id, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_BYTES", len(PNG))
    for name, data in {"art.png": PNG, "torn.png": PNG[:30], "huge.png": PNG + b" ", "auction.pdf": b"old"}.items():
        Path(name).write_bytes(data)
    result = run({"name": "Vase", "Image": "art.png"}, {"name": "Rug", "Image": written})
    assert result.exit_code == 1 and f'cards.csv:3:1: error[{id}]: the image of "Rug"' in result.stderr
    assert "Vase" not in result.stderr and Path("auction.pdf").read_bytes() == b"old"


@pytest.mark.parametrize("read", ["auction.rules", "cards.csv", "art.png"])
def test_it_never_writes_over_what_it_reads(read):
    Path("art.png").write_bytes(PNG)
    Path("auction.pdf").symlink_to(read)
    for flags in ([], ["--output", read]):
        assert run({"name": "Vase", "Image": "art.png"}, flags=flags).exit_code == 2
        assert not Path(read).read_bytes().startswith(b"%PDF")


def test_pieces_that_are_left_out_are_named_and_copies_overrules():
    cards = {"name": "Vase"}, {"name": "Rug", "copies": 0}
    assert "no sample game created them: Rug." in run(*cards).stderr
    assert run(*cards, flags=["--copies", "Rug=3", "--copies", "Vase=0"]).stderr == ""
    assert (pages()[0].count("Rug"), pages()[0].count("Vase")) == (3, 0)


@pytest.mark.parametrize(
    ("copies", "message"),
    [("Vas=1", 'did you mean "Vase"?'), ("Vase", "NAME=N"), ("Vase=-1", "NAME=N"), ("Vase=5000", "5,002 cards")],
)
def test_bad_copies(copies, message):
    result = run({"name": "Vase"}, {"name": "Rug"}, flags=["--copies", copies])
    assert result.exit_code == 2 and message in result.stderr


def test_an_ordinary_pack_is_drawn_with_pips():
    result = CliRunner().invoke(main, ["print", "standard-pack"])
    assert "52 cards" in result.stdout and result.stderr == ""
    # Two in the corners of each card, 2 to 10, and one on each picture card and on the ace
    assert "".join(pages("standard-pack.pdf")).count("♠") == 2 * 13 + 54 + 4


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    result = run()
    assert result.exit_code == 2 and "pip install" in result.stderr and "[print]" in result.stderr
