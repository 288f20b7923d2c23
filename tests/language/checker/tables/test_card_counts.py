"""No sheet or list gives the wrong cards without a word: what is plain is read, and what is not is refused."""

import pytest

from interpreter.language.checker.pipeline import check
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import read_source

FIELDS = "kind Card:\n    cost: number = 0\n    hit_points: number = 0\n    flying: flag\n"
POOL = FIELDS + "deck pool of Card:\n    | name | cost |\n    | Crow | 1 |\n    | Wren | 2 |\n    | Owl | 3 |\n"
NAMES = "deck pool of Card:\n    | name |\n    | Crow |\n    | Wren |\n    | Owl |\n"


@pytest.fixture
def checked(tmp_path):
    def checked(text, rules, suffix):
        (tmp_path / f"cards.{suffix}").write_text(text, "utf-8")
        (tmp_path / "game.rules").write_text(f'{rules}deck cards of Card from "cards.{suffix}"\n', "utf-8")
        return check(read_source(tmp_path / "game.rules"), Settings())

    return checked


@pytest.fixture
def read(checked):
    """As "3 Crow, 1 Owl / 2 Wren", with the sideboard after the stroke; or else each error and its line."""

    def read(text, rules=FIELDS, suffix="csv"):
        checker = checked(text, rules, suffix)
        if checker.has_errors():
            return ", ".join(f"{each.id} {each.line}" for each in checker.diagnostics if each.severity == "error")
        deck = checker.model.names["cards"]
        parts = (", ".join(f"{n} {row.name}" for row, n in part if n) for part in (deck.rows, deck.sideboard))
        return " / ".join(filter(None, parts))

    return read


@pytest.mark.parametrize(
    "heading",
    [
        *["@count", "Qty.", "Card Count", "card_count", "NumCopies", "# of copies", "No. of Copies", "[Quantity]"],
        *["Number of cards", "# in deck", "Copies per deck", "How many?", "Anzahl", "Quantité", "枚数", "Copies:"],
    ],
)
def test_a_plain_count_is_read(read, heading):
    assert read(f"{heading},Name,Cost\n5,Crow,1\n2,Wren,2") == "5 Crow, 2 Wren"


@pytest.mark.parametrize(
    "heading", ["#", "No.", "Number", "Amount", "x", "Freq", "Print Qty", "Coppies", "Quantiy", "Copy", "Count (2p)"]
)
def test_a_possible_count_is_refused_until_it_is_settled(read, heading):
    assert read(f"Name,Cost,{heading}\nCrow,1,5\nWren,2,2") == "stray-column 1"
    assert read(f"Name,Cost,{heading} notes\nCrow,1,5\nWren,2,2") == "1 Crow, 1 Wren"
    assert read(f"Name,Copies,{heading}\nCrow,3,5\nWren,1,2") == "3 Crow, 1 Wren"


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Name,Qty\nCrow,x3\nWren,2×", "3 Crow, 2 Wren"),
        ("Name,Qty,Count\nCrow,2,3", "stray-column 1, stray-column 1"),
        ("Name,Qty\nCrow,two", "stray-column 1"),
        ("Name,Copies,Qty\nCrow,,2", "stray-column 1"),
        ("Name,Copies\nCrow,-", "bad-value 2"),
        ("#,Name,Cost\n1,Crow,1\n2,Wren,2", "1 Crow, 1 Wren"),
        ("Card No,Name,Cost\n017,Crow,1\n004,Wren,2", "1 Crow, 1 Wren"),
        ("Name,Cost,Quality,Copy,Year\nCrow,1,3,2 wings,12", "1 Crow"),
        *[(f"{name},Qty\nCrow,2", "2 Crow") for name in ("Card Name", "card_name", "CardName", "Card", "Card Title")],
        ("Title,Card Name,Qty\nLord,Crow,2", "2 Crow"),
        ("Bird,Type\nCrow,Card\nWren,Card", "no-header 1"),
        ("Name,Mana Cost\nCrow,1", "stray-column 1"),
        ("Name,Hit Pionts\nCrow,1", "stray-column 1"),
        ("Name,Cost notes,Hit Pionts\nCrow,cheap,", "1 Crow"),
    ],
)
def test_columns(read, sheet, expected):
    assert read(sheet) == expected


def test_signs_in_a_heading_and_a_dash_in_a_cell(checked):
    model = checked("Name,Cost ($),@HitPoints\nCrow,2,–\nWren,-,-3", FIELDS, "csv").model
    assert [list(model.names["Card"].fields[name].column.values.values()) for name in ("cost", "hit_points")] == [
        [2, 0],
        [0, -3],
    ]
    assert "cost" not in model.rows["Wren"].texts
    (error,) = checked("Name,Cost\nCrow,-", "kind Card:\n    cost: number\n", "csv").diagnostics[:1]
    assert error.message == '"Crow" has no "cost"'


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Name,Qty,Flying,Rarity\nCrow,2,TRUE,\n,,FALSE,rare\n,0,,rare", "2 Crow"),
        ("Name,Qty,Rarity\nCrow,2,\n,3,rare", "bad-value 3"),
        ("Name,Text\nCrow,Caw.\n,Hoot.", "bad-value 3"),
        ("Name,Qty\nCrow,2\nWren,1\nSubtotal,3\nOwl,4\nSubtotal,4\nTotal cards,7", "2 Crow, 1 Wren, 4 Owl"),
        ("Set,Qty,Name\nA,2,Crow\nB,1,Wren\nTotal,3,", "2 Crow, 1 Wren"),
        ("Name,Qty\nCrow,2\nWren,1\nTotal,4", "unclear-row 4"),
        ("Name,Qty,Cost\nBirds,,\nCrow,2,1\nWren,1,2", "unclear-row 2"),
        ("Name,Cost\nCrow,1\n\nSpells,\nBolt,2", "unclear-row 4"),
        ("Name,Qty\nCrow,2\nSideboard,\nWren,1", "unclear-row 3"),
        ("Name,Qty\nCrow,\nWren,2", "1 Crow, 2 Wren"),
        ("Name,Cost\nCrow,\nWren,2", "1 Crow, 1 Wren"),
        ("Name,Cost,Board\nCrow,1,main\nWren,2,side\nOwl,3,maybe", "1 Crow / 1 Wren"),
        ("Name,Cost,Board\nCrow,1,north\nWren,2,south", "1 Crow, 1 Wren"),
    ],
)
def test_rows(read, sheet, expected):
    assert read(sheet) == expected


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Board,Qty,Name,Printing\nmain,3,Crow,BRD\nside,2,Wren,BRD\nmaybe,1,Dodo,BRD", "3 Crow / 2 Wren"),
        ('Quantity,Name,Category\n3,Crow,Flyers\n2,Wren,"Sideboard,Small"\n1,Owl,Maybeboard', "3 Crow / 2 Wren"),
        ("Name,Qty,Deck\nCrow,3,Main\nWren,2,Side", "3 Crow / 2 Wren"),
        ("Count,Tradelist Count,Name,Collector Number,Mana Cost\n3,1,Crow,12,4", "3 Crow"),
        ("amount,card_name,is_sideboard\n3,Crow,0", "3 Crow"),
        ("amount,card_name,is_sideboard\n3,Crow,1", "stray-column 1"),
        ("Name,Qty,Where\nCrow,3,\nWren,2,Sideboard", "stray-column 1"),
        ("Name,Qty,Board\nCrow,3,main\nWren,2,sdie", "unclear-board 3"),
        ("Name,Stk\nCrow,3\nWren,3", "stray-column 1"),
    ],
)
def test_sheets_from_deck_builders(read, sheet, expected):
    assert read(sheet, POOL) == expected


@pytest.mark.parametrize(
    "heading",
    [
        *["Sideboard:", "SIDEBOARD:", "[Sideboard]", "Sideboard (2)", "Sideboard (2 cards):", "Sideboard: 2", "Side:"],
        *["//Sideboard", "# Sideboard", "== Side deck ==", "**Sideboard:**", "Sideboard\n---------", "Side"],
        *["Sideboard: // for later", "Sideboard:\nSmall birds:", "Maybeboard\n1 Dodo\n\nSideboard"],
    ],
)
def test_a_sideboard_heading(read, heading):
    assert read(f"3 Crow\n\n{heading}\n2 Wren", POOL, "txt") == "3 Crow / 2 Wren"


ARCHIDEKT = """Commander
1x Owl (brd) 3 *F* [Commander{top}] ^Have,#37d67a^

(New) Ideas
1x Dodo (brd) 9 [(New) Ideas{noDeck}{noPrice},Sideboard]

Sideboard
2x Wren (plst) 2XM-7 [Sideboard]

Tutor
3x Crow (brd) [Tutor,Maybeboard{noDeck}{noPrice}]
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ARCHIDEKT, "1 Owl, 3 Crow / 2 Wren"),
        ("3x Crow (brd) 12 [Flyers]\n2x Wren // Nest (brd) 7 [Sideboard]", "3 Crow / 2 Wren"),
        ("3 Crow // not for the [Sideboard]", "3 Crow"),
        ("//Main\n3 [BRD#12] Crow\n\n//Maybeboard\n1 [BRD#1] Owl", "3 Crow"),
        ("Birds (3)\n3 Crow\nSideboard (2)\n2 Wren", "3 Crow / 2 Wren"),
        ("Sideboard:\n2 Wren\n# against owls\n1 Owl\nMain deck:\n3 Crow", "3 Crow / 2 Wren, 1 Owl"),
        ("3 Crow\n# no sideboard yet\n\n2 Wren", "3 Crow, 2 Wren"),
        ("3 Crow\nSideboard:\n2 Wren\nNight birds:\n1 Owl", "unclear-board 4"),
        ("3 Crow\nSideboard ideas:\n2 Wren", "unclear-board 2"),
        ("3 Crow\n2 Wren [Sideboard ideas]", "unclear-board 2"),
        ("3 Crow\n# maybe\n2 Wren", "unclear-board 2"),
        ("3 Crow\n# sideboard - against owls\n2 Wren", "unclear-board 2"),
        ("3 Crow\nSidebaord:\n2 Wren", "unclear-board 2"),
        ("3 Crow\nReserve:\n2 Wren", "unclear-board 2"),
        ("3 Crow\n2 Wren # sideboard", "unclear-board 2"),
        ("Birds (3)\n3 Crow\nSmall birds:\n2 Wren", "3 Crow, 2 Wren"),
        ("# Side deck\n2 Wren", "unclear-board 2"),
        ("60 Crow\n\n15 Wren", "unclear-board 3"),
        ("60 Crow\nDeck:\n15 Wren", "60 Crow, 15 Wren"),
        ("3x Crwo (brd) 12 [Flyers]", "unknown-piece 1"),
    ],
)
def test_lists(read, text, expected):
    assert read(text, POOL, "txt") == expected


@pytest.mark.parametrize("kind", ["kind Card\n", FIELDS], ids=["no fields", "defaults"])
@pytest.mark.parametrize(
    ("text", "suffix", "expected"),
    [
        ("3 crow\nSideboard:\n2 Wren", "txt", "3 Crow / 2 Wren"),
        ("3 Crow\n2 Wern", "txt", "unknown-piece 2"),
        ("Name,Qty\nCrow,3\nSB: Wren,2", "csv", "3 Crow / 2 Wren"),
        ("Name,Qty\nCrow,3\nRenn,2", "csv", "unknown-piece 3"),
        ("Name\nCrow\nWern", "csv", "unknown-piece 3"),
        ("Name,Qty\nCrow,1\nWren,1\nOwl,1\nWern,2", "csv", "unknown-piece 5"),
        ("Name,Qty\nCrow,1\nWren,1\nOwl,1\nJay,2", "csv", "1 Crow, 1 Wren, 1 Owl, 2 Jay"),
        ("Name,Qty\nWern,2", "csv", "unknown-piece 2"),
        ("Name,Qty\nCrown,2\nSceptre,1", "csv", "2 Crown, 1 Sceptre"),
    ],
)
def test_a_list_invents_no_card_where_the_pool_has_only_names(read, kind, text, suffix, expected):
    assert read(text, kind + NAMES, suffix) == expected


def test_a_list_with_a_column_of_a_field_invents_no_card(read):
    assert read("Name,Cost\nCrow,1\nWern,2", POOL) == "unknown-piece 3"
    assert read("Name,Cost\nCrow,1\nWarn,5", POOL) == "1 Crow, 1 Warn"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Birds:\n3 Crow\nOwl\nSideboard\nWren (2)", "3 Crow, 1 Owl / 2 Wren"),
        ("Birds\n3 Crow", "unclear-row 1"),
        ("Crow: 3", "unclear-row 1"),
    ],
)
def test_a_list_defines_its_cards_where_there_is_no_table(read, text, expected):
    assert read(text, "kind Card\n", "txt") == expected
