import pytest

from interpreter.diagnostics import Span
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import parser
from tests.language.syntax.sketch import declarations, errors, in_play, sketch, steps

EXPRESSIONS = {
    "1 + 2 * -3 mod 4": "(+ 1 (mod (* 2 (- 3)) 4))",
    "(1 - 2) - (3 / 4)": "(- (- 1 2) (/ 3 4))",
    "not a is not b or c not in d and e <= 2": "(or (not (is not a b)) (and (not in c d) (<= e 2)))",
    "if a then yes else if b then no else nothing": "(if a True (if b False None))",
    "[[], [a,], [a, b]]": "(list (list ) (list a) (list a b))",
    "next(p).hand.top()": "Call(Member(Member(Call(next [p]) hand) top) [])",
    "hand as c where c.rank > 2 where p knows c": "Where(Where(Named(hand c) (> Member(c rank) 2)) (knows p c))",
    "1 to n + 1 where it > 2": "Where((to 1 (+ n 1)) (> it 2))",
    r'"a \"b\" \\ \n # c"': repr(r'a "b" \ \n # c'),
    "A IS NOT This.from Or Yes": "(or (is not A Member(this from)) True)",
    "any(top(others(players)))": "Call(any [Call(top [Call(others [players])])])",
    "2000000000 + 007": "(+ 2000000000 7)",
}
STATEMENTS = {
    "let x = 1; set p.x = 2": "Let(x 1) Assign(set Member(p x) 2)",
    "add 1 to x; Subtract 2 From y": "Assign(add x 1) Assign(subtract y 2)",
    'create "A" in z; create 2 "A" in z face down as g': "create('A' _ z _ _) create(2 'A' z True g)",
    "move x to bottom of z face down; move x to bottom": "move(x True z True) move(x _ bottom _)",
    "draw 2 from a to b as g": "draw(2 a b _ g)",
    "shuffle z; reveal x; reveal x to p": "shuffle(z) reveal(x _) reveal(x p)",
    "p secretly chooses card from 0 to 5": "Choose(Chooser(p True _) False _ card (to 0 5) [])",
    'p may choose exactly 2 g from h asking "?"': "Choose(Chooser(p False Template([?])) True Amount(_ 2 True) g h [])",
    "chance chooses 0 to n g from h": "Choose(Chooser(_ False _) False Amount(0 n False) g h [])",
    "p chooses any number of g from h": "Choose(Chooser(p False _) False Amount(_ _ False) g h [])",
    "roll 2 dice from 1 to 6 seen by p; roll die from g": "Roll(2 dice (to 1 6) p) Roll(_ die g _)",
    'p wins because "x"; everyone loses; tie': "wins(p Template([x])) loses(_ _) tie(_)",
    "p sits out; everyone returns; p returns": "sit_out(p) come_back(_) come_back(p)",
    "stop; skip; end turn; give 1": "Command(stop _) Command(skip _) Command(end turn) Command(give 1)",
    "PLAY; turn; c.effect(p)": "Command(run play) Command(run turn) Command(run Call(Member(c effect) [p]))",
    'answer "A", "B"; answer chance "3"': "Cue(answer ['A' 'B']) Cue(answer chance ['3'])",
    'expect "A" offered; expect "A" not offered': "Cue(offered ['A']) Cue(not offered ['A'])",
    'say "{{{a}}}+{b + 1}"': "say(Template([{ a }+ (+ b 1)]))",
    'say "{if a then "x" else "y"}!" # "}"': "say(Template([(if a 'x' 'y') !]))",
    r'say "\"{f(\"x\")}"': "say(Template([\" Call(f ['x'])]))",
    "if a: x; y\nelse if b:\n    z\nelse: w": "If([[a [Command(run x) Command(run y)]] [b [Command(run z)]]] "
    "[Command(run w)])",
    "for each p in g: if a:\n    stop": "Loop(each p g [If([[a [Command(stop _)]]] [])])",
    "repeat 2 times: x\nrepeat: x": "Loop(times _ 2 [Command(run x)]) Loop(forever _ _ [Command(run x)])",
    "repeat until a: x\nrepeat while a: x": "Loop(until _ a [Command(run x)]) Loop(while _ a [Command(run x)])",
    "take turns from q as p: x": "Loop(turns p q [Command(run x)])",
    'p chooses:\n    "A" c from g if b: x': "Menu(Chooser(p False _) [Entry(A c g [] b [Command(run x)])])",
    "until turn ends: adjust price(c) by -1": "Lasting(turn _ [] [Hook(by price [c] _ (- 1))])",
    "let x = f(1,  # one\n2,\n\n        [3])\nstop": "Let(x Call(f [1 2 (list 3)])) Command(stop _)",
}
DECLARATIONS = {
    'game "G"\nplayers 2\nplayers 2 to 5': "Title(G) Players(2 2) Players(2 5)",
    "option a = 4 from 3 to 5": "Option(a [] [4] [(to 3 5)])",
    "option a per player = b, c from b, c": "Option(a [player] [b c] [b c])",
    "variant v:\n  set a = 1, 2; adjust f to 2 if b": "Variant(v [Setting(a [1 2]) Hook(to f [] b 2)])",
    "values S: a\nvalues T: a, b": "Values(S [a]) Values(T [a b])",
    "kind A\nkind B:": "Kind(A []) Kind(B [])",
    "kind A:\n  f: rule(g: group of A) = x\n  active in a, b if c": "Kind(A [Field(f TypeName(rule _) "
    "[Parameter(g TypeName(group TypeName(A _)))] x) Active([a b] c)])",
    "zone a per 1 to 7: top only A, refills from b": "Zone(a [(to 1 7)] top only A b)",
    "track a per A: player = b, private, resets on moving": "Track(a [A] TypeName(player _) b True True [])",
    "track a": "Track(a [] _ _ False False [])",
    "formula f() = 1\nphase g: x": "Routine(formula f [] 1) Routine(phase g [] [Command(run x)])",
    "Legal: x": "Routine(legal legal [] [Command(run x)])",
    'card "A":\n  worth = 2\n  effect: x': "Card('A' [CardField(worth 2) CardField(effect [Command(run x)])])",
    "instead of f(a, b) if c: x": "Hook(instead f [a b] c [Command(run x)])",
    'offer in turn(p) "A" if c: x': "Hook(offer turn [p] _ Entry(A _ _ [] c [Command(run x)]))",
    'always a because "b"': "Always(Expect(a Template([b])))",
    'example "E" with v, a = 2: x': "Example(E [Setting(v []) Setting(a [2])] [Command(run x)])",
    'strategy s:\n  formula f = 1\n  avoid "A"': "Strategy(s [Routine(formula f [] 1) Preference(avoid ['A'] _)])",
    'strategy s: prefer "A", "B" if x': "Strategy(s [Preference(prefer ['A' 'B'] x)])",
}


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_expressions(text):
    assert sketch(steps(f"let x = {text}")[0].value) == EXPRESSIONS[text]


@pytest.mark.parametrize("text", STATEMENTS)
def test_statements(text):
    assert sketch(steps(text)) == f"[{STATEMENTS[text]}]"


@pytest.mark.parametrize("text", DECLARATIONS)
def test_declarations(text):
    assert sketch(declarations(text)) == f"[{DECLARATIONS[text]}]"


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("zone deck: hidden\nzone offer: public", "move deck to offer", "move(deck _ offer _)"),
        ("phase Draw: stop", "Draw; Draw 1 from a to b", "Command(run Draw) draw(1 a b _ _)"),
        ("values Vote: Yes, No", "let v = [Yes, yes, YES]", "Let(v (list Yes True True))"),
        (
            "values Action: draw, stop, tie",
            "let a = [draw, stop, tie]; stop",
            "Let(a (list draw stop tie)) Command(stop _)",
        ),
        ("zone draw: hidden", "draw 1 from draw to draw", "draw(1 draw draw _ _)"),
        ("track wins = 0", "add 1 to wins; p wins", "Assign(add wins 1) wins(p _)"),
        ("", "let roll = 3; roll roll dice from g", "Let(roll 3) Roll(roll dice g _)"),
        ("rule skip: stop", "skip", "Command(run skip)"),
        ("rule roll(p: player): stop", "roll(p)", "Command(run Call(roll [p]))"),
        ("", "p chooses any from g", "Choose(Chooser(p False _) False _ any g [])"),
        ("rule f(No: number): stop", "give No", "Command(give No)"),
        ("after f(a, No): stop", "give No", "Command(give No)"),
        ("", "p chooses 2 Nothing from g; give Nothing", "Command(give Nothing)"),
        ("kind A:\n  no: flag\n  skip: flag", "give no; skip", "Command(give False) Command(skip _)"),
        ("values Role: It, Other", "give It", "Command(give It)"),
    ],
)
def test_a_keyword_is_one_only_where_it_fits_and_the_file_has_no_such_name(before, text, expected):
    assert sketch(steps(text, before)).endswith(f"{expected}]")


def test_any_word_may_name_a_field():
    kind, card = declarations('kind A:\n  active: flag\n  set: text\n  from: text\n  after: rule\ncard "B": after: x')
    assert [field.name.text for field in kind.lines] == ["active", "set", "from", "after"]
    assert sketch(card.lines) == "[CardField(after [Command(run x)])]"


@pytest.mark.parametrize(
    "text",
    [
        "rule draw: stop\nplay: draw(p)",
        "phase reveal: stop",
        "values Vote: yes, no",
        "zone from: public\nplay: shuffle from",
        "rule f(to: player): move x to to.hand",
        "play: let it = 1",
        "play: p chooses in from g",
        "play: for each this in g: stop",
        "after f(chance): stop",
    ],
)
def test_words_that_cannot_be_names(text):
    assert errors(text) == [(1, "reserved-word")]


def test_a_description_is_the_comment_right_above():
    first, second, kind = declarations(
        "# no\n\n## One,\n#\n#  two.\ntrack a\ntrack b  # no\nkind A:\n  # Cost.\n  c: number"
    )
    assert (first.description, second.description, kind.lines[0].description) == ("One, two.", "", "Cost.")


def test_spans():
    branch, let, say = steps('if (a + b) * c > 1: stop\nlet x = f("y",\n  2)\nsay "a {p.hand}"')
    assert branch.span.text == "if (a + b) * c > 1"
    assert branch.branches[0][0].operands[0].span.text == "(a + b) * c"
    assert [let.span.text, *(argument.span.text for argument in let.value.arguments)] == ['let x = f("y",', '"y"', "2"]
    inner = say.parts[0].parts[1].name.span
    assert (inner.file, inner.line, inner.column, inner.text) == ("game.rules", 6, 15, "hand")


def test_a_long_chain_of_branches_or_steps_is_not_deep():
    branches, *rest = steps("if a: x\n" + "else if a: x\n" * 1200 + "x; " * 1200 + "x")
    assert (len(branches.branches), len(rest)) == (1201, 1201)


def test_names_of_any_script():
    assert sketch(steps("let किताब = Krähe + 手札_2")) == "[Let(किताब (+ Krähe 手札_2))]"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("    ", "\t", 1),
        lambda text: text.replace("    ", " "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("o", "o\u200b"),
        lambda text: text.replace("-", "−"),
        lambda text: text.replace('"A b"', "“A b”"),
        lambda text: text.replace('"A b"', "„A b“"),
        lambda text: text.replace('"A b"', '"A b”'),
        lambda text: "\ufeff" + text.replace("\n", " \r\n").rstrip(),
        lambda text: "  " + text.replace("\n", "\n  "),
    ],
)
def test_files_as_people_save_them(saved):
    text = in_play('if a is "A b":\n    set x = -1\n    stop\nmove a to b') + "zone b: public\n"
    assert sketch(declarations(saved(text))) == sketch(declarations(text))


def test_curly_quotes_inside_a_text_stay():
    assert sketch(steps('say "a “b” c"')) == "[say(Template([a “b” c]))]"


def sheet_cell(text):
    return Cell(text, Span("cards.csv", 4, 3, text.split("\n")[0], 0, len(text.split("\n")[0]), "row 4, column C"))


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        (parser.parse_statements, "", "[]"),
        (parser.parse_statements, "if a:\n  x\nelse: y", "[If([[a [Command(run x)]]] [Command(run y)])]"),
        (parser.parse_statements, "let No = 1; give No", "[Let(No 1) Command(give No)]"),
        (parser.parse_formula, "if a then Yes else 2", "(if a Yes 2)"),
        (parser.parse_formula, "give -1", "[Command(give (- 1))]"),
        (parser.parse_formula, "let a = 1\ngive a", "[Let(a 1) Command(give a)]"),
        (parser.parse_formula, "1 +\n2", "(+ 1 2)"),
        (parser.parse_abilities, "active in a; after f:\n x", "[Active([a] _) Hook(after f [] _ [Command(run x)])]"),
        (parser.parse_expression, "2 to 10", "(to 2 10)"),
    ],
)
def test_cells(parse, text, expected):
    result, diagnostics = parse(sheet_cell(text), frozenset({"Yes"}))
    assert (sketch(result), diagnostics) == (expected, [])


def test_an_error_in_a_sheet_names_the_cell_and_quotes_its_line():
    block, [error] = parser.parse_statements(sheet_cell("stop\nlet a = b == c"), frozenset())
    assert error.span == Span("cards.csv", 4, 3, "let a = b == c", 10, 2, "row 4, column C")
    assert sketch(block) == "[Command(stop _) Broken([a])]"


def test_an_error_in_a_table_points_into_its_row():
    [deck] = declarations("deck d of A:\n  | name | f |\n  | B | 1 + @ |")
    result, [error] = parser.parse_formula(deck.table.rows[0][1], frozenset())
    assert (error.line, error.column, error.span.text, sketch(result)) == (3, 13, "@", "[Broken([])]")


@pytest.mark.parametrize(("text", "id"), [("", "missing-value"), ("1 +", "unfinished-line")])
def test_a_made_up_cell(text, id):
    result, [error] = parser.parse_expression(Cell(text, Span("--measure")), frozenset())
    assert (result, error.id, error.file, error.span.quote) == (None, id, "--measure", text)
