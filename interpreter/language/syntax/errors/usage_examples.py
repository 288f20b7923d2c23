"""What error messages show as the right way to write each kind of line."""

import re

from interpreter.language.syntax.grammar import Form, grammar_text

CHOICE = "p chooses card from p.hand"
AT_ONCE = "for each p in players at once:"
TEAMS = 'give each player a team, round the table: "option team per player = red, blue from red, blue"'

_HOOKS = {
    "before": "before attack(p):",
    "after": "after attack(p):",
    "instead": "instead of attack(p):",
    "adjust": "adjust price(c) by -1",
    "offer": 'offer in turn(p) "Rest":',
}
_CHANGES = {**_HOOKS, "set": "set hand_size = 5"}
_ABILITIES = {**_HOOKS, "active": "active in table"}
_FORMULA = {"formula": "formula score(p: player) = count(p.hand)"}

# For each form of line, the words that may start it, each with a model.
EXAMPLES: dict[Form, dict[str, str]] = {
    "declaration": {
        "game": 'game "My game"',
        "players": "players 2 to 4",
        "use": 'use "other.rules"',
        "option": "option hand_size = 4 from 3 to 5",
        "variant": "variant short_game:",
        "values": "values Suit: clubs, hearts",
        "kind": "kind Card:",
        "deck": 'deck pack of Card from "cards.csv"',
        "zone": "zone hand per player: private",
        "track": "track score per player = 0",
        "rule": "rule attack(p: player):",
        "phase": "phase turn(p: player):",
        "play": "play:",
        "card": 'card "Name":',
        "legal": "legal:",
        "always": 'always count(stock) < 9 because "why"',
        "example": 'example "What it shows":',
        "strategy": "strategy rush:",
        "order": "order hooks by holder",
        **_FORMULA,
        **_CHANGES,
    },
    "statement": {example.split()[0]: example for example in re.findall(r"-> \w+ +// (.*)", grammar_text())},
    "change": _CHANGES,
    "ability": _ABILITIES,
    "card_line": _ABILITIES,
    "field": {"active": "active in table"},
    "advice": {**_FORMULA, "prefer": 'prefer "Label"', "avoid": 'avoid "Label"'},
    "entry": {},
    "source": {},
}

# For each form: where such a line stands, and what belongs there.
PLACES: dict[Form, tuple[str, str]] = {
    "declaration": (
        "outside a rule",
        'a line at the margin starts with a word such as "zone", "track", "rule" or "play"',
    ),
    "statement": ("inside a rule", 'a step starts with a word such as "move", "draw", "set" or "if"'),
    "change": ("here", 'only "set" and hooks belong here: before, after, instead of, adjust, offer'),
    "ability": ("in an ability", "an ability says when it happens, as in: after attack(p): add 1 to p.score"),
    "card_line": ("straight under a card", 'put it under a hook, or under the name of a field, as in "effect:"'),
    "field": ("in a kind", "a field is written like this: cost: number = 0"),
    "advice": ("in a strategy", 'only "formula", "prefer" and "avoid" belong here'),
    "entry": ("straight under a choice", 'each entry starts with its label in quotes, as in "Rest":'),
    "source": ("where a value is needed", "write a value, such as 3 or count(p.hand)"),
}

# First words from other languages and from plain English, and ours for the same thing.
FOREIGN_WORDS: dict[Form, dict[str, str]] = {
    "statement": {
        **dict.fromkeys(("elif", "elsif", "elseif"), 'write "else if"'),
        **dict.fromkeys(("while", "loop"), 'write "repeat while", "repeat until" or "repeat 3 times"'),
        **dict.fromkeys(("foreach", "each"), 'write "for each", as in: for each p in players:'),
        **dict.fromkeys(("print", "log"), 'write "say", as in: say "{p} scores"'),
        **dict.fromkeys(("var", "const"), 'write "let", as in: let total = 3'),
        **dict.fromkeys(("put", "discard"), 'write "move", as in: move card to p.hand'),
        **dict.fromkeys(("choose", "chooses", "may"), f"say who chooses, as in: {CHOICE}"),
        "return": 'a formula says "give" and its value; a rule says "end" and its name',
        "otherwise": 'write "else"',
        "unless": 'write "if not"',
        "assert": 'write "expect"',
        **dict.fromkeys(("simultaneously", "together", "at"), f"write: {AT_ONCE}"),
        "pass": f'to pass hands round, write "{AT_ONCE} move p.hand to next(p).hand"',
        "deal": 'write "draw", as in: draw 2 from stock to p.hand',
    },
    "declaration": {
        **dict.fromkeys(("def", "function"), 'write "rule" for something that happens, or "formula" for a question'),
        **dict.fromkeys(("import", "include"), 'write "use", as in: use "other.rules"'),
        **dict.fromkeys(("var", "const"), 'write "track" for something that changes, or "option" for a constant'),
        **dict.fromkeys(("when", "whenever", "on"), 'write "after" or "before", as in: after attack(p):'),
        **dict.fromkeys(("team", "teams", "partners"), TEAMS),
        "enum": 'write "values", as in: values Suit: clubs, hearts',
        "class": 'write "kind", as in: kind Card:',
        "test": 'write "example"',
        "title": 'write "game"',
    },
}

# Signs from other languages, and what to write.
FOREIGN_SIGNS = {
    **dict.fromkeys(("==", "==="), 'write "is" to compare two things'),
    **dict.fromkeys(("!=", "!==", "<>", "≠", "/="), 'write "is not"'),
    **dict.fromkeys(("&&", "&"), 'write "and"'),
    **dict.fromkeys(("||", "|"), 'write "or"'),
    **dict.fromkeys(("=>", "≥"), 'write ">="'),
    **dict.fromkeys(("=<", "≤"), 'write "<="'),
    **dict.fromkeys(("+=", "++"), 'write "add", as in: add 1 to p.score'),
    **dict.fromkeys(("-=", "--"), 'write "subtract", as in: subtract 1 from p.score'),
    **dict.fromkeys(("{", "}"), 'a block starts with ":" and is indented; a group is written [a, b]'),
    **dict.fromkeys(("//", "/*"), 'a comment starts with "#"; "/" divides and rounds down'),
    "*=": 'write "set", as in: set p.score = p.score * 2',
    "!": 'write "not"',
    "%": 'write "mod"',
    "×": 'write "*"',
    "÷": 'write "/"',
    "..": 'write "to", as in: 1 to 6',
    "\\": "a line goes on only while a round or square bracket is open",
}
