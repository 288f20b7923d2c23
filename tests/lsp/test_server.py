import unicodedata

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from interpreter.support import folders

pytestmark = pytest.mark.asyncio(loop_scope="module")

MAIN, PART = "duel.rules", "parts/more.rules"
SHEET_DECK = 'deck extra of Card from "extra.csv"\nafter turn: create extra in stock\n'


def change(editor, name, old, new):
    assert old in editor.text(name)
    editor.type(name, editor.text(name).replace(old, new))


# ---- Errors and warnings


async def test_errors_come_and_go_with_typing(editor):
    change(editor, MAIN, "shuffle stock", "shuffle stok")
    (error,) = await editor.problems(MAIN)
    assert (error.code, editor.covered(MAIN, error.range)) == ("unknown-name", "stok")
    assert 'did you mean "stock"?' in error.message
    change(editor, MAIN, "shuffle stok", "shuffle stock")
    change(editor, MAIN, "zone stock", "zone spare: public\nzone stock")
    (warning,) = await editor.problems(MAIN)
    assert (warning.severity, editor.covered(MAIN, warning.range)) == (types.DiagnosticSeverity.Warning, "spare")


async def test_a_part_is_checked_through_its_game(editor):
    editor.close(MAIN)
    editor.type(PART)
    assert await editor.problems(PART) == []
    shipped = folders.shipped("rulesets") / "carrion" / "examples.rules"
    editor.type(shipped)
    assert await editor.problems(shipped) == []


async def test_an_error_in_a_closed_file_shows_there_and_on_the_use_line(editor):
    change(editor, MAIN, "hand_size", "size")
    (summary,) = await editor.problems(MAIN)
    assert (summary.message, editor.covered(MAIN, summary.range)) == ("more.rules has 1 error", '"parts/more.rules"')
    assert editor.covered(PART, summary.related_information[0].location.range) == "hand_size"
    editor.close(MAIN)
    while await editor.problems(PART):
        pass


async def test_a_sheet_is_checked_again_when_it_is_saved(editor):
    editor.save("extra.csv", "name,suit,rank\nOwl,red,many\n")
    editor.type(MAIN, editor.text(MAIN) + SHEET_DECK + 'legal: expect count(extra) is 2 because "two are needed"\n')
    (error,) = await editor.problems(MAIN)
    assert error.message.startswith("extra.csv, row 2, column C: ")
    assert editor.covered(MAIN, error.range).startswith("deck extra")
    editor.save("extra.csv", "name,suit,rank\nOwl,red,3\n")
    (error,) = await editor.problems(MAIN)
    assert error.code == "not-legal"


# ---- Completion


async def offered(editor, old, typed, name=MAIN):
    original = editor.text(name)
    change(editor, name, old, typed.replace("‸", ""))
    items = await editor.client.text_document_completion_async(types.CompletionParams(**editor.at(name, typed)))
    replaced = {editor.covered(name, item.text_edit.range) for item in items}
    editor.type(name, original)
    return [item.label for item in items], replaced


LINE = "add gain to p.score"
CARD = ["suit", "rank", "effect", "name", "zone", "face_down", "holder", "host", "owner"]


async def test_completion_offers_just_what_fits(editor):
    for old, typed, wanted in [
        (LINE, "add gain to p.‸\n", ["hand", "score"]),
        (LINE, "if card.‸\n", CARD),
        (LINE, "move first(stock where it.ra‸\n", CARD),
        (LINE, "for each q in others(p): draw count(q.‸\n", ["hand", "score"]),
        (LINE, "let x = sum(stock as k,   # by rank\n        k.‸\n", CARD),
        (LINE, 'say "Now {card.holder.‸}"', ["hand", "score"]),
        (LINE, 'p chooses:\n        "Keep" k from p.hand where k.‸\n', CARD),
        (LINE, 'create "Jo‸" in stock', ["red 1", "green 1", "deep_blue 1", "Joker"]),
        (LINE, "end ‸\n", ["turn"]),
        (LINE, "reveal every(‸\n", ["stock", "hand", "Card"]),
        ("# One card each.", 'strategy s:\n    prefer "Joker" if you.‸\n', ["hand", "score"]),
        (LINE, "# p.‸", []),
        (LINE, 'say "So p.‸"', []),
        ("add bonus to who.score", "add bonus to who.‸ ", ["hand", "score"]),
        ("| green    ", "| gr‸ ", ["red", "green", "deep_blue"]),
        ("| green    ", "| each ‸ ", ["Suit", "red", "green", "deep_blue"]),
        ("add bonus to who.score", "until ‸ ", ["turn"]),
        ("# One card each.", 'example "x" with ‸\n', ["hand_size"]),
        ("| Rank |", "| Ra‸ |", ["name", "copies", "suit", "rank", "effect"]),
        ("# One card each.", "before t‸\n", ["turn"]),
        ("parts/more.rules", "parts/‸", ["parts/more.rules"]),
    ]:
        labels, _ = await offered(editor, old, typed)
        assert labels == wanted, typed


async def test_completion_puts_the_locals_in_reach_first(editor):
    labels, replaced = await offered(editor, "let gain = strength(card)", "if str‸\n")
    assert (labels[:2], replaced) == (["card", "p"], {"str"})
    assert {"strength", "bonus", "count", "not"} <= set(labels)
    assert "gain" not in labels
    labels, _ = await offered(editor, LINE, "sh‸\n    # end")
    assert {"shuffle", "gain", "turn"} <= set(labels)
    labels, _ = await offered(editor, "zone stock: hidden", "zone stock: ‸\n")
    assert labels == ["hidden", "others", "private", "public", "top"]


# ---- Hover, definition, outline, formatting


async def test_hover_gives_type_and_description(editor):
    for marked, code, about in [
        ("draw hand_‸size", "option hand_size: number = 2", r"Cards dealt to \<b\>each\</b\> player."),
        ("c.r‸ank", "rank: number", "What it counts for."),
        ("players: ‸turn", "rule turn(p: player)", "One card each."),
        ("= stren‸gth(card", "formula strength(c: Card): number", ""),
        ("{ga‸in}", "gain: number", ""),
        ("to p.ha‸nd", "zone hand per player: private Card", ""),
        ("in pla‸yers", "players: group of player", "Those who have not lost and are not sitting out."),
    ]:
        hover = await editor.client.text_document_hover_async(types.HoverParams(**editor.at(MAIN, marked)))
        assert hover.contents.value == f"```run-ruleset\n{code}\n```\n{about}".rstrip()


async def test_definition(editor):
    editor.type(PART)
    for name, marked, there, wanted in [
        (MAIN, "add bo‸nus", PART, "formula ‸bonus"),
        (PART, "c.ra‸nk", MAIN, "    ‸rank: number"),
        (PART, "where ‸c.", PART, "as ‸c"),
        (PART, '"Jo‸ker"', MAIN, "| ‸Joker"),
        (MAIN, "where ca‸rd", MAIN, "chooses ‸card"),
        (MAIN, "1 to w‸ho", MAIN, "rule(‸who"),
        (MAIN, "Deep‸ Blue", MAIN, ", ‸deep_blue"),
        (MAIN, "parts/‸more", PART, "‸formula"),
    ]:
        found = await editor.client.text_document_definition_async(types.DefinitionParams(**editor.at(name, marked)))
        assert (editor.name(found.uri), found.range.start) == (there, editor.at(there, wanted)["position"]), marked


async def test_outline_survives_a_bad_line(editor):
    change(editor, MAIN, "zone stock: hidden", 'zone stock\nbefore turn(p): say "x"')
    found = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(editor.document(MAIN)))
    names = ["hand_size", "Suit", "Card", "pack", "before turn", "hand", "score", "strength", "play", "turn"]
    assert [symbol.name for symbol in found] == names
    assert [field.name for field in found[2].children] == ["suit", "rank", "effect"]
    assert editor.covered(MAIN, found[-2].range).endswith("players: turn(p)")


async def test_formatting_keeps_line_ends_and_leaves_a_broken_file(editor):
    params = types.DocumentFormattingParams(editor.document(MAIN), types.FormattingOptions(4, True))
    tidy = editor.text(MAIN).replace("\n", "\r\n")
    editor.type(MAIN, tidy.replace("    ", "  ") + "\r\n\r\n")
    assert editor.applied(MAIN, await editor.client.text_document_formatting_async(params)) == tidy
    editor.type(MAIN, "play:\n  move\n")
    assert not await editor.client.text_document_formatting_async(params)


# ---- Rename


async def renamed(editor, name, marked, new):
    edit = await editor.client.text_document_rename_async(types.RenameParams(**editor.at(name, marked), new_name=new))
    return {editor.name(uri): editor.applied(editor.name(uri), edits) for uri, edits in edit.changes.items()}


async def test_rename_reaches_used_files_tables_and_other_games(editor):
    editor.save("house.rules", '\ufeffuse "duel.rules"\r\nadjust strength(c) by c.rank\r\n')
    texts = {name: editor.text(name) for name in (MAIN, PART, "house.rules")}
    wanted = {name: text.replace("rank", "worth").replace("Rank", "worth") for name, text in texts.items()}
    assert await renamed(editor, MAIN, "c.ra‸nk", "worth") == wanted
    wanted = {name: texts[name].replace("hand_size", "size") for name in (MAIN, PART)}
    assert await renamed(editor, MAIN, "| hand_‸size", "size") == wanted
    wanted = {MAIN: texts[MAIN].replace("deep_blue", "navy").replace("Deep Blue", "navy")}
    assert await renamed(editor, MAIN, "deep‸_blue", "navy") == wanted


async def test_rename_keeps_to_the_scope_of_a_local(editor):
    text = editor.text(MAIN)
    wanted = text.replace("each p in players: turn(p)", "each q in players: turn(q)")
    assert await renamed(editor, MAIN, "turn(‸p)", "q") == {MAIN: wanted}
    assert await renamed(editor, MAIN, "1 to ‸who", "user") == {MAIN: text.replace("who", "user")}
    wanted = text.replace("card", "pick").replace("One pick", "One card")
    assert await renamed(editor, MAIN, "where ‸card", "pick") == {MAIN: wanted}


MODERN = """players 2
values Lane: west, east
kind Unit:
    cost: number
deck all of Unit:
    | name | cost |
    | Ox   | 1    |
zone hand per player: private
zone side per player per Lane: public
track boost per Unit = 0, resets on leaving side
variant dear: set "Ox".cost = 2
rule send:
    for each p in players at once:
        p chooses unit from p.hand, "to" way from Lane
        move unit to p.side(way)
        until unit leaves side: after send: add was(count(p.side(way))) to unit.boost
"""


@pytest.mark.parametrize(
    ("marked", "old"), [("zone ‸side", "side"), ('"to" ‸way', "way"), ("move ‸unit", "unit"), ('"Ox".‸cost', "cost")]
)
async def test_rename_follows_the_newer_forms(editor, marked, old):
    editor.type("modern.rules", MODERN)
    assert await editor.problems("modern.rules") == []
    assert await renamed(editor, "modern.rules", marked, "other") == {"modern.rules": MODERN.replace(old, "other")}


async def test_a_group_is_not_taken_for_its_implied_member(editor):
    editor.type("sum.rules", "formula f(g: group of number) = sum(g)\n")
    wanted = {"sum.rules": "formula f(all: group of number) = sum(all)\n"}
    assert await renamed(editor, "sum.rules", "sum(‸g", "all") == wanted


async def test_rename_refuses_and_says_why(editor, capfd):
    editor.save("extra.csv", "name,suit,rank\nOwl,red,3\n")
    editor.type(MAIN, editor.text(MAIN) + SHEET_DECK + 'example "x":\n    answer "green 1"\n    play\n')
    editor.type(
        "mine.rules", 'use "standard-pack.rules"\nformula f = king\nformula g = abs(1)\nformula h(n: number) = n\n'
    )
    for name, marked, new, why in [
        (MAIN, "zone ‸hand", "stock", '"stock" is already a zone'),
        (MAIN, "turn(‸p: player", "hand_size", "would cause an error at duel.rules, line 33"),
        (MAIN, "option ‸hand_size", "2 big", "is not a name"),
        (MAIN, "let ‸gain", "where", "word of the rule language"),
        (MAIN, "c.‸rank", "worth", "in a sheet, which cannot be edited from here: extra.csv, row 1, column C"),
        (MAIN, "red, ‸green", "lime", 'the choice "green 1" at duel.rules, line 42'),
        (MAIN, "formula ‸strength", "standing", "special"),
        (MAIN, "‸shuffle", "mix", "no name of the game's own here"),
        ("mine.rules", "= ‸king", "roi", "standard-pack.rules, which comes with the program"),
        ("mine.rules", "formula ‸h", "abs", "would clash"),
    ]:
        with pytest.raises(JsonRpcException, match=why):
            await renamed(editor, name, marked, new)
    change(editor, MAIN, "add gain to", "add gain + bonus to")
    with pytest.raises(JsonRpcException, match=r"would clash: at duel\.rules, line 37"):
        await renamed(editor, MAIN, "let ‸gain", "bonus")
    change(editor, MAIN, "shuffle stock", "shuffle stock stock")
    with pytest.raises(JsonRpcException, match="mend the errors first"):
        await renamed(editor, MAIN, "zone ‸stock", "pile")
    assert "Traceback" not in capfd.readouterr().err


async def test_positions_count_utf16_and_decomposed_accents(editor):
    text = unicodedata.normalize("NFD", 'track café = 0\nrule r: say "🂡\u200b한é {café}"; add 1 to café; add 1 to né\n')
    editor.type("odd.rules", text)
    (error,) = await editor.problems("odd.rules")
    assert editor.covered("odd.rules", error.range) == "ne\u0301"
    change(editor, "odd.rules", "; add 1 to ne\u0301", "")
    wanted = editor.text("odd.rules").replace("cafe\u0301", "tea")
    assert await renamed(editor, "odd.rules", "{‸cafe\u0301}", "tea") == {"odd.rules": wanted}
