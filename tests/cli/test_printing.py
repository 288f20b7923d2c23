import base64
import csv
import importlib.util
import io
import json
from pathlib import Path

import pytest
import typst
from click.testing import CliRunner
from PIL import Image
from pypdf import PdfReader, PdfWriter

from interpreter import limits
from interpreter.cli import main
from interpreter.tabletop.printing import document, piece_counts, tabletop_simulator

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
    for each c in table where c.cost > seat(1).coins: c.effect(seat(1))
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
        sheet = csv.DictWriter(file, ["name", "copies", "cost", "effect", "Text", "Image", "Back image"])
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
    result = run(
        {"name": "Vase", "Text": "Draw a card. " * 55 + "Last."}, {"name": "Rug", "Text": "Draw it. " * 300 + "End."}
    )
    assert result.exit_code == 0 and "Last." in pages()[0]
    assert pages()[0].count("see the reference") == 2
    assert "".join(pages()[1:]).count("Draw it.") == 300 and "Cards in full Rug" in pages()[1]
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
    for name, data in {"art.png": PNG, "torn.png": PNG[:30], "huge.png": PNG + b" "}.items():
        Path(name).write_bytes(data)
    run()
    old = Path("auction.pdf").read_bytes()
    result = run({"name": "Vase", "Image": "art.png"}, {"name": "Rug", "Image": written})
    assert result.exit_code == 1 and f'cards.csv:3:1: error[{id}]: the image of "Rug"' in result.stderr
    assert "Vase" not in result.stderr and Path("auction.pdf").read_bytes() == old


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


RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def paint(name, colour, format="PNG", top=None):
    picture = Image.new("RGB", (63, 88), colour)
    picture.paste(top or colour, (0, 0, 63, 30))
    Path(name).parent.mkdir(exist_ok=True)
    picture.save(name, format)


def seen(page):
    """At one pixel to the millimetre."""
    source = f'#set page(width: auto, height: auto, margin: 0mm)\n#image("auction.pdf", page: {page})'
    return Image.open(io.BytesIO(typst.compile(source.encode(), root=".", format="png", ppi=25.4))).convert("RGB")


def where(image, colour):
    """The middle of all that has this colour."""
    spots = [(x, y) for x in range(image.width) for y in range(image.height) if image.getpixel((x, y)) == colour]
    return tuple(sum(each) / len(spots) + 0.5 for each in zip(*spots, strict=True))


@pytest.mark.parametrize(("flags", "sideways"), [([], False), (["--bleed", "3"], True)])
def test_a_back_lies_behind_its_front_and_the_same_way_up(flags, sideways):
    paint("red.png", RED, top=GREEN)
    paint("blue.png", BLUE)
    cards = [{"name": "Vase", "Back image": "red.png"}, {"name": "Rug", "Back image": "blue.png"}]
    result = run(*cards, flags=["--backs", "--copies", "Vase=1", "--copies", "Rug=1", *flags])
    assert "long edge" in result.stdout and len(pages()) == 3
    front, back = seen(1), seen(2).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    left, top, across, down = (11, 10.5, 94, 69) if sideways else (10.5, 16.5, 63, 88)
    assert where(back, BLUE) == pytest.approx((left + 1.5 * across, top + down / 2), abs=1)
    first = tuple(map(round, (left, top, left + across, top + down)))
    # The name's band and the top of the back are at the same end of the first card.
    band, green = where(front.crop(first), (0x1F, 0x5F, 0x99)), where(back.crop(first), GREEN)
    assert band == pytest.approx(green, abs=8) and min(green) < 20


def test_backs_keep_their_places_in_a_game_set_in_batches(monkeypatch):
    monkeypatch.setattr(document, "_FACES_IN_A_BATCH", 2)
    run(*({"name": f"Lot {n}"} for n in range(5)), flags=["--backs"])
    assert [(page.count("Lot "), page.count("Auction")) for page in pages()[:4]] == [(9, 9), (0, 9), (1, 1), (0, 1)]


@pytest.mark.parametrize(("zone", "backs"), [("bag", 1), ("box", 2)])
def test_decks_share_a_back_only_if_they_are_mixed(zone, backs):
    more = (
        "zone bag: hidden\nzone box: hidden\ndeck fakes of Card:\n    | name | cost |\n    | Fake | 0 |\n"
        f"after setup:\n    move table to bag\n    create fakes in {zone}\n    shuffle box\n"
    )
    assert run(flags=["--backs"], more=more).stderr == ""
    words = [pages()[1].count(word) for word in ("Auction", "Lots", "Fakes")]
    assert words == ([3, 0, 0] if backs == 1 else [3, 2, 1])


def test_a_hidden_field_is_left_off():
    assert run({"name": "Vase", "cost": 71}, more="hide cost\n").exit_code == 0
    assert "Vase" in pages()[0] and "71" not in pages()[0]


@pytest.mark.parametrize(("size", "on_a_page"), [("tarot", 4), ("MINI", 18), ("3.5x2.5in", 9), ("180x180", 1)])
def test_other_sizes_fill_the_page(size, on_a_page):
    result = run({"name": "Vase", "cost": 2, "Text": "Go."}, flags=["--size", size, "--copies", "Vase=19"])
    assert result.stderr == "" and pages()[0].count("Vase") == on_a_page


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--size pokr", 'did you mean "poker"?'),
        ("--size 2.5x3.5", 'for inches, add "in"'),
        ("--size 63x400", "from 40 to 180 mm"),
        ("--bleed 0.125", "0.125in"),
        ("--bleed nan", "--bleed takes"),
        ("--bleed 3 --format tts", "does not go with"),
        ("--shop acme", "give its --size and --bleed"),
        ("--shop mpc --bleed 3", "does not go with"),
        ("--shop mpc --format pdf", "does not go with"),
        ("--output cards.pdf --shop mpc", "takes a folder"),
        ("--output cards", "ends in .pdf"),
        ("--output nowhere/cards.pdf", "not a folder"),
        ("--output cards.pdf --format png", "takes a folder"),
        ("--output cards.csv --format tts", "is a file"),
        ("--format png --copies Vase=0", "no cards"),
    ],
)
def test_bad_flags_write_nothing(flags, message):
    result = run(flags=flags.split())
    assert result.exit_code == 2 and message in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["auction.rules", "cards.csv"]


def test_bold_and_icons_come_only_with_markup():
    paint("icons/Gold_coin.png", RED)
    card = {"name": "Vase", "Text": "**Pay** [gold coin] \\[2] * #panic()"}
    run(card)
    assert card["Text"] in pages()[0] and not PdfReader("auction.pdf").pages[0].images
    assert run(card, flags=["--markup"]).stderr == ""
    page, bold = PdfReader("auction.pdf").pages[0], set()
    page.extract_text(visitor_text=lambda text, _, __, font, ___: "Bold" in str(font) and bold.add(text.strip()))
    assert "[2] * #panic()" in pages()[0] and "coin" not in pages()[0]
    assert bold - {""} == {"Vase", "Pay"} and len(page.images) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[con]", 'did you mean "coin"?'),
        ("**Pay", "unclosed-bold"),
        ("[gem]", "gem.gif or gem.png"),
        ("[../a]", "no such"),
    ],
)
def test_bad_markup_names_its_card(text, message):
    for name in ("icons/coin.png", "icons/gem.png", "icons/gem.gif", "a.png"):
        paint(name, RED)
    result = run({"name": "Vase", "Text": text}, flags=["--markup"])
    assert result.exit_code == 1 and message in result.stderr and "cards.csv:2:1" in result.stderr


def test_each_line_runs_its_own_way_whatever_icon_it_starts_with():
    paint("icons/coin.png", RED)
    run({"name": "Vase", "Text": "Take two?\n[coin] קח שני קלפים!"}, flags=["--markup", "--copies", "Vase=1"])
    places = {}

    def note(text, matrix, text_matrix, *_):
        places[text.strip()] = matrix[4] + text_matrix[4]

    PdfReader("auction.pdf").pages[0].extract_text(visitor_text=note)
    assert "Take two?" in places
    assert places["!"] < places["שני"] < places["קח"] < where(seen(1), RED)[0] * MILLIMETRE


@pytest.mark.parametrize(
    ("name", "format"), [("art.png", "JPEG"), ("art.svg", "PNG"), ("art.jfif", "WEBP"), ("a", "GIF")]
)
def test_an_image_goes_by_its_bytes(name, format):
    paint(name, RED, format)
    assert run({"name": "Vase", "Image": name}).stderr == ""
    assert len(PdfReader("auction.pdf").pages[0].images) == 1


def test_a_warning_from_typst_names_its_card():
    Path("a.svg").write_text(SVG.format('<foreignObject width="9" height="9"><p>Hi</p></foreignObject>'))
    result = run({"name": "Rug"}, {"name": "Vase", "Image": "a.svg"})
    assert result.exit_code == 0 and result.stderr.count("warning[") == 1
    assert 'cards.csv:3:1: warning[typesetting]: the image of "Vase"' in result.stderr and "foreign" in result.stderr


@pytest.mark.parametrize(("flags", "pixels"), [("", (816, 1110)), ("--size 2.5x3.5in --bleed 0.125in", (825, 1125))])
def test_png_gives_an_image_for_each_card_whatever_its_name(flags, pixels):
    paint("red.png", RED)
    cards = {"name": "../Vase", "Back image": "red.png"}, {"name": "VASE?"}, {"name": "CON"}
    flags = ["--format", "png", *flags.split(), "--copies", "../Vase=1", "--copies", "VASE?=3", "--copies", "CON=1"]
    assert run(*cards, flags=[*flags, "--copies", "CON=0"]).exit_code == 0
    with open("auction-png/copies.csv", encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1:] == [["001-vase.png", "back-1.png", "1"], ["002-vase.png", "back-1.png", "3"]]
    images = {path.name: Image.open(io.BytesIO(path.read_bytes())) for path in Path("auction-png").glob("*.png")}
    assert sorted(images) == ["001-vase.png", "002-vase.png", "back-1.png"]
    assert {(each.size, each.mode, round(each.info["dpi"][0])) for each in images.values()} == {(pixels, "RGB", 300)}
    assert images["back-1.png"].getpixel((0, 0)) == RED
    assert "Outbid your rival." in pages("auction-png/auction-rules.pdf")[0]


def test_each_card_of_a_saved_object_points_to_its_own_place_on_a_sheet(monkeypatch):
    monkeypatch.setattr(tabletop_simulator, "_CARDS_ON_A_SHEET", 3)
    colours = {"[b]Red": RED, "Green": GREEN, "Blue": BLUE, "Black": (0, 0, 0)}
    for name, colour in colours.items():
        paint(f"{name}.png", colour)
    cards = [{"name": name, "Image": f"{name}.png", "copies": 1 + (name == "Blue")} for name in colours]
    flags = ["--format", "tts", "--output", "my table", "--size", "mini", "--copies", "Black=1", "--copies", "Blue=2"]
    assert run(*cards, flags=flags).exit_code == 0
    deck, spares = json.loads(Path("my table/auction.json").read_text())["ObjectStates"]
    assert [card["Nickname"] for card in deck["ContainedObjects"]] == ["(b)Red", "Green", "Blue", "Blue", "Black"]
    assert deck["DeckIDs"] == [100, 101, 102, 102, 200] and spares["DeckIDs"] == [201, 202]
    assert deck["Name"] == "DeckCustom" and list(deck["CustomDeck"]) == ["1", "2"]
    for card, id in zip(deck["ContainedObjects"], deck["DeckIDs"], strict=True):
        sheet = deck["CustomDeck"][str(id // 100)]
        assert (card["Name"], card["CardID"], card["CustomDeck"]) == ("Card", id, {str(id // 100): sheet})
        assert Path(sheet["BackURL"].removeprefix("file://")).is_file()
        row, column = divmod(id % 100, sheet["NumWidth"])
        with Image.open(sheet["FaceURL"].removeprefix("file://")) as image:
            middle = image.width * (column + 0.5) // sheet["NumWidth"], image.height * (row + 0.5) // sheet["NumHeight"]
            assert image.getpixel(middle) == colours[card["Nickname"].replace("(b)", "[b]")]


def test_a_lone_card_is_saved_as_a_card():
    run(flags=["--format", "tts", "--copies", "Vase=1"])
    (card,) = json.loads(Path("auction-tts/auction.json").read_text())["ObjectStates"]
    assert (card["Name"], card["CardID"], card["Transform"]["rotZ"]) == ("Card", 100, 180)


def test_every_sheet_is_within_the_limits_of_tabletop_simulator():
    for places in range(2, 71):
        columns, rows = tabletop_simulator._shape(places)
        assert 2 <= columns <= 10 and 2 <= rows <= 7 and columns * rows >= places
    assert max(tabletop_simulator._sheet(iter([]), Image.new("RGB", (744, 1039)), 10, 7).size) <= 4096


@pytest.mark.parametrize(
    ("shop", "size", "pixels"),
    [
        ("MakePlayingCards", "bridge", (747, 1122)),
        ("mpc", "tarot", (897, 1497)),
        ("mpc", "2.5x3.5in", (822, 1122)),
        ("tgc", "poker", (825, 1125)),
        ("The Game Crafter", "bridge", (750, 1125)),
        ("gamecrafter", "mini", (600, 825)),
        ("tgc", "tarot", (900, 1500)),
        ("tgc", "square", (900, 900)),
    ],
)
def test_a_shop_gets_the_pixels_of_its_templates(shop, size, pixels):
    result = run(flags=["--output", "out", "--shop", shop, "--size", size])
    assert "{} × {} pixels".format(*pixels) in result.stdout
    assert {Image.open(io.BytesIO(path.read_bytes())).size for path in Path("out").glob("*.png")} == {pixels}


@pytest.mark.parametrize(
    ("text", "id"), [("Draw it. " * 300, "text-too-long"), ("\U0003fffd", "missing-glyph")], ids=["long", "glyph"]
)
def test_a_spoilt_card_is_not_made_for_a_shop(text, id):
    result = run({"name": "Rug", "Text": text}, flags=["--format", "png"])
    assert result.exit_code == 1 and f"cards.csv:2:1: error[{id}]" in result.stderr
    assert not Path("auction-png").exists()


def test_only_its_codes_are_changed_for_tabletop_simulator():
    run(
        {"name": "Vase", "Text": "Pay [10] or [X]. [b]Not[/b] [FF0000]red[-]"},
        flags=["--format", "tts", "--copies", "Vase=1"],
    )
    card = json.loads(Path("auction-tts/auction.json").read_text())["ObjectStates"][0]
    assert card["Description"] == "Pay [10] or [X]. (b)Not(/b) (FF0000)red(-)"


def test_it_replaces_only_a_pdf_that_it_wrote():
    path = Path("auction.pdf")
    assert run({"name": "Rug"}).exit_code == run().exit_code == 0 and "Vase" in pages()[0]
    annotated, writer = io.BytesIO(), PdfWriter(path, incremental=True)
    writer.add_blank_page()
    writer.write(annotated)
    rulebook = typst.compile(b'#set document(title: "Auction", date: none)\n= Components')
    for theirs in (rulebook, annotated.getvalue(), b"notes"):
        path.write_bytes(theirs)
        result = run()
        assert (result.exit_code, path.read_bytes()) == (2, theirs) and "name another file" in result.stderr
