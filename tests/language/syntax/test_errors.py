import pytest

from tests.language.syntax.sketch import errors, in_play, read, sketch

# The line, the error's id, what is underlined, and words from the message or the hint.
STEPS = [
    ("if x == 3: stop", "foreign-sign", "==", 'write "is"'),
    ("if x != 3: stop", "foreign-sign", "!=", '"is not"'),
    ("if x => 3: stop", "foreign-sign", "=>", '">="'),
    ("if a && b: stop", "foreign-sign", "&&", '"and"'),
    ("x += 1", "foreign-sign", "+=", "add 1 to"),
    ("x++", "foreign-sign", "++", "add 1 to"),
    ("// note", "foreign-sign", "//", '"#"'),
    ("if x = 3: stop", "equals-for-is", "=", '"is"'),
    ("p.score = 3", "missing-word", "=", '"set"'),
    ("if a: x = 1", "missing-word", "=", '"let"'),
    ("set x to 3", "missing-word", "to", '"="'),
    ("elif x: stop", "foreign-word", "elif", '"else if"'),
    ("while x: stop", "foreign-word", "while", '"repeat while"'),
    ("return 3", "foreign-word", "return", '"give"'),
    ("for x in y: stop", "missing-word", "for", '"each"'),
    ("say 'hi'", "single-quotes", "'hi'", '"hi"'),
    ("move p's hand to x", "single-quotes", "'", "p.hand"),
    ('let x = f("hi)', "unclosed-text", '"hi)', "closing quote"),
    ("mvoe x to y", "unknown-word", "mvoe", 'did you mean "move"?'),
    ("if a: shufle deck", "unknown-word", "shufle", 'did you mean "shuffle"?'),
    ("draw 2 form a to b", "unexpected-word", "form", 'did you mean "from"?'),
    ("p choose card from g", "unknown-word", "choose", '"chooses"'),
    ("p chooses card in g", "unexpected-word", "in", '"from"'),
    ("everyone chooses c from g", "unexpected-word", "chooses", "for each"),
    ("reveal x to everyone", "unexpected-word", "everyone", '"players"'),
    ("if x", "missing-colon", "", '":"'),
    ("if x stop", "missing-colon", "", '":"'),
    ("if x then stop", "missing-colon", "then", '":"'),
    ("repeat 2 times do", "missing-colon", "do", '":"'),
    ("move x to y:", "unexpected-block", ":", "remove"),
    ("p chooses:", "missing-block", ":", "indent"),
    ("if 1 < x < 3: stop", "chained-comparison", "<", '"and"'),
    ("if a is b is c: stop", "chained-comparison", "is", '"and"'),
    ("if a is > 3: stop", "unexpected-word", ">", 'leave out "is"'),
    ("let x = 4.5", "bad-number", "4.5", "whole"),
    ("let x = f(1,000)", "bad-number", "1,000", "write 1000"),
    ("let x = 1,500", "bad-number", "1,500", "write 1500"),
    ("let x = 2nd", "bad-name", "2nd", "starts with a letter"),
    ("let my score = 3", "bad-name", "my score", "my_score"),
    ("let x = (1 + 2", "unclosed-bracket", "(", '")"'),
    ("let x = 1 + 2)", "unopened-bracket", ")", "closes nothing"),
    ("let x = [1, 2)", "unexpected-word", ")", '"," or "]" is needed'),
    ("let x = hand[0]", "unexpected-word", "[", "first(G)"),
    ("let x = a @ b", "unknown-sign", "@", "no meaning"),
    ("let x = a\x07", "unknown-sign", "\x07", "U+0007"),
    ("f(a b)", "missing-comma", "b", '","'),
    ("move x to y.", "unexpected-word", ".", "remove"),
    ("move x", "unfinished-line", "", '"to" is missing'),
    ("shuffle", "unfinished-line", "", "shuffle stock"),
    ("move to y", "unexpected-word", "to", "a value is needed"),
    ("say hello", "unexpected-word", "hello", "a text in quotes"),
    ("attack p", "not-a-step", "p", "attack(p)"),
    ("p win", "not-a-step", "win", 'did you mean "wins"?'),
    ('say "a {b"', "bad-template", "{", "{{"),
    ('say "a {}"', "bad-template", "{}", "no value"),
    ('say "a {b == 1}"', "foreign-sign", "==", '"is"'),
    ('if "A" offered: stop', "misplaced-offered", '"A" offered', "expect"),
    ("else: stop", "misplaced-else", "else", '"if"'),
    ("if a: b; else: c", "misplaced-else", "else", "new line"),
    ("zone a: public", "misplaced-line", "zone a: public", "margin"),
    ('"Rest": stop', "misplaced-line", '"Rest": stop', "p chooses:"),
    ("until turn ends: set a = 1", "misplaced-line", "set a = 1", "hooks"),
]
DECLARATIONS = [
    ("zones a: public", "unknown-word", "zones", 'did you mean "zone"?'),
    ("player 2", "unknown-word", "player", 'did you mean "players"?'),
    ("setup: stop", "unknown-word", "setup", '"phase"'),
    ("plya: stop", "unknown-word", "plya", 'did you mean "play"?'),
    ("hello there", "unknown-word", "hello", "margin"),
    ("def a():", "foreign-word", "def", '"rule"'),
    ("x = 3", "missing-word", "=", '"track"'),
    ("move a to b", "misplaced-line", "move a to b", '"play:"'),
    ("variant v:\nset a = 1", "missing-block", ":", "only a flag"),
    ("variant v: move a to b", "misplaced-line", "move a to b", "hooks"),
    ("zone a: secret", "unexpected-word", "secret", '"hidden"'),
    ("zone draw-pile: hidden", "bad-name", "draw-pile", "draw_pile"),
    ("values A: x y", "missing-comma", "y", '","'),
    ("rule a(p): stop", "missing-type", "p", "p: player"),
    ("after a(p: player): stop", "unexpected-word", ":", "leave the types out"),
    ("rule draw: stop", "reserved-word", "draw", "cannot be used"),
    ("kind A: cost = 3", "unexpected-word", "=", "cost: number"),
    ("deck a of B:", "missing-table", "deck a of B:", "| name |"),
    ("| a | b |", "misplaced-table", "|", "deck pack"),
]


@pytest.mark.parametrize(
    ("text", "id", "underlined", "words"), [(in_play(text), *rest) for text, *rest in STEPS] + DECLARATIONS
)
def test_each_slip_has_its_own_message(text, id, underlined, words):
    [error] = read(text).diagnostics
    assert (error.id, error.span.text) == (id, underlined)
    assert error.hint
    assert words in f"{error.message} {error.hint}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rule a\n  x ==\n  stop\nzones b", [(1, "missing-colon"), (2, "foreign-sign"), (4, "unknown-word")]),
        ("kind A\n  cost: number", [(1, "missing-colon")]),
        ("deck d of A\n  | name |\n  | B |", [(1, "missing-colon")]),
        ("play:\n  if a = 1:\n    x\n  else if b:\n    x\n  else: y", [(2, "equals-for-is")]),
        ("play:\n  if a: x\n  elif b:\n    x\n  else: y", [(3, "foreign-word")]),
        ("play:\n  if a: x\n  else: y\n  else: z", [(4, "misplaced-else")]),
        ('play:\n  p chooses\n    "A": x\n    "B" if b x', [(2, "missing-colon"), (4, "missing-colon")]),
        ("play:\n  let a = f(1\n  stop\n  x = 1", [(2, "unclosed-bracket"), (4, "missing-word")]),
        ("play:\n  let a = f(1,\n    2 + 3\n  stop", [(2, "unclosed-bracket")]),
        ("play:\n  if f(a:\n    x\n  g(b))", [(2, "unclosed-bracket"), (4, "unopened-bracket")]),
        ("play:\n    a\n   b\n    c\n    d", [(3, "bad-indentation")]),
        ("play:\n      a\n    b\n    c", [(3, "bad-indentation")]),
        ("play:\n    a\n zone b: public", [(3, "bad-indentation")]),
        ("play:\n  a\n    b\n    c\n  d", [(3, "unexpected-block")]),
        ("play:\n  if a: b\n    c", [(3, "unexpected-block")]),
        ("play:\n    if a:\n        b\n\tc", [(4, "mixed-indentation")]),
        ("play:\n  :", [(2, "unknown-word")]),
        ("rule a:\nplay: x", [(1, "missing-block")]),
        ("zone a: public\n  | b |\n  | c |", [(2, "misplaced-table")]),
    ],
)
def test_every_bad_line_is_reported_once_and_no_other(text, expected):
    assert errors(text) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("zones hand: public", "hand"),
        ("rule draw: stop", "draw"),
        ("values Suit: clubs hearts", "hearts"),
        ("setup: stop", "setup"),
        ("kind A\n  cost: number", "cost"),
        ("deck d of\n  | copies | name |\n  | 1 | Big bird |", "Big bird"),
        ("play:\n  stop\n  zone hand: public", "hand"),
    ],
)
def test_a_bad_declaration_keeps_its_names_known(text, name):
    assert name in read(text).declarations[-1].names


@pytest.mark.parametrize(
    "text", ["let x = 1 +", "x = 1", "p choose x from g", "p chooses x in g", "draw 1 a to b as x"]
)
def test_a_bad_step_keeps_its_names_known(text):
    broken, after = read(in_play(f"{text}\nstop")).declarations[0].body
    assert "x" in broken.names
    assert sketch(after) == "Command(stop _)"
