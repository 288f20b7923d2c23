"""Writes random programs that pass the checker, and do everything that the language can."""

import re
import textwrap

TYPES = {
    "N": "number", "F": "flag", "P": "player", "C": "Card", "S": "Suit", "Z": "zone of Card", "T": "text",
    "G": "group of Card", "NS": "group of number", "PS": "group of player", "GG": "group of group of Card",
}  # fmt: skip
MEMBERS = {"G": "C", "NS": "N", "PS": "P", "GG": "G"}
VISIBILITIES = ["public", "private", "hidden", "others", "top only"]

# <X> is an expression of that type, and <X:Y> is one in which `it` is a Y. Leaves come first, then the rest.
EXPRESSIONS = {
    "N": (
        "0|1|1|2|2|3|-1|7|40|size|tally|count(stock)",
        "(<N> + <N>)|(<N> - <N>)|(<N> * <N>)|(<N> / 2)|(<N> mod 3)|abs(<N>)|max(<N>, <N>)|count(<G>)|count(<GG>)"
        "|<C>.harm|<C>.worth(<P>)|<P>.score|<P>.bid|heat(<S>)|sum(<G>, it.rank)|sum(<G>, <N:C>)|sum(<NS>)"
        "|<C>.rank|sum(<GG>, <N:G>)"
        "|max(<NS> + 1)|min(<G> + top(pack), it.rank)|position(<G>, <C>)|power(<C>)|digest(<G>)|(<N> / <N>)"
        "|count(<Z> + <Z> where it.suit is <S>)|count(<G> where <F:C>)|count(<Z> + <G>)|pips(<C>)|sum(<G>, tolled(it))"
        "|sum(<Z> where it.rank > 1, pips(it))|sum(<G> + <Z>, it.worth(<P>))|sum(<G>, it.rank + digest(<G>))"
        "|assets(<P>)|count([nth(<NS>, <N>)] - [nothing])|<P>.stake(<S>)|<C>.wear|column(2).column|<P>.lane(<S>).row"
        "|count(neighbours(<C>.zone), any(it))|count(<G>, <F:C>)",
    ),
    "F": (
        "yes|no|lit|spicy",
        "(<N> < <N>)|(<N> >= <N>)|(<N> is <N>)|(<C> is <C>)|(<C> is not nothing)|(<F> and <F>)|(<F> or <F>)|(not <F>)"
        "|any(<G>)|(<C> in <G>)|(<G> is <G>)|(<P> knows <G>)|(<P> knows <C>.suit)|<C>.face_down"
        '|(<C>.suit is <S>)|(<C>.rank > <N>)|(<Z> is <Z>)|(<T> is <T>)|(<S> in <C>.tags)|(<C>.name is "Ace")'
        "|any(<Z> where it.rank > <N>)|any(<Z> where <F:C>)|any(every(hand) where pips(it) > 2 and <F:C>)"
        "|all(<G>, <F:C>)|empty(<Z> + <Z>)|(<C>.effect is nothing)",
    ),
    "P": (
        "seat(1)|seat(count(seats))|leader",
        "next(<P>)|previous(<P>)|first(<PS> + seat(1))|seat(1 + <N> mod count(seats))"
        "|anyone(<C>.holder)|anyone(<C>.owner)",
    ),
    "C": (
        "top(every(Card))|first(every(Card))|some(stock)|some(table)",
        "some(<G>)|some(<G>)|some(<Z>)|some([<C>.host, <C>] where it is not nothing)|some([<P>.pet] - [nothing])"
        "|some([first(<Z> where <F:C>)] - [nothing])|some([first(<Z> where it.suit is <S>)] - [nothing])",
    ),
    "S": ("red|black", "<C>.suit"),
    "T": ('"Ace"|motto', "<C>.flavour|<C>.name"),
    "Z": (
        "stock|table|discard|column(2)",
        "<P>.hand|<P>.hand|<P>.pile|<C>.gear|<C>.zone|home(<P>)|<P>.lane(<S>)|<C>.camp(<P>)"
        "|first(neighbours(<P>.lane(<S>)) + zones(column))",
    ),
    "G": (
        "(stock + [])|(table + [])|every(Card)|every(hand)|every(gear)|loot|every(lane)",
        "(<Z> + [])|(<Z> where yes)|(<G> + <G>)|(<G> - <G>)|(<G> + <C>)|[<C>, <C>]|(<G> where <F:C>)|top(<Z>, <N>)"
        "|(<Z> where it.rank > <N>)|(<G> where it.suit is <S> and <F:C>)|(<G> where <F> or <F:C>)|first(<G>, <N>)"
        "|last(<G>, <N>)|sorted(<G>, <N:C>)|highest(<G>, it.rank)|lowest(<G>, <N:C>)|first(<GG>)|sift(<G>)|sift(<Z>)"
        "|(<G> where it.suit is red or it.rank is tally)|(<G> where tolled(it) > <N>)|(<G> where power(it) > <N>)"
        "|highest(<G>, it.rank, it.harm)|([nth(<G>, <N>)] - [nothing])",
    ),
    "NS": ("(1 to 3)|[2, 2, 5]", "(<N> to 5)|(<NS> + <N>)|distinct(<G>, <N:C>)|sorted(<NS>)|(<NS> where <F:N>)"),
    "PS": ("players|seats|winners", "around(<P>)|others(<P>)|(<PS> where <F:P>)|highest(<PS>, <N:P>)|[<P>]"),
    "GG": (
        "subsets(top(stock, 4), 2)",
        "subsets(first(<G>, 4), <N>)|[<G>, <G>]|(<GG> + <GG>)|(<GG> where <F:G>)|sorted(<GG>, <N:G>)|melds(<G>)"
        "|last(<GG>, <N>)|highest(<GG>, count(it))|subsets(first(<G>, 3), <N> to <N>)",
    ),
}
# What most often ends a game in a rule failure, and so is used sparingly.
HAZARDS = {
    "N": "first(<NS>)|2000000000|<C>.spare|max(<NS>)|(if <F> then nothing else 1)",
    "F": "first([yes] where <F>)",
    "P": "<C>.holder|first(<PS>)|seat(<N>)",
    "C": "first(<G>)|top(pack)|first(<P>.list)|<C>.host|<P>.pet",
    "S": "first(<C>.tags)",
    "T": 'first(["Ace"] where <F>)',
    "Z": "column(<N>)|spot|first([table, stock] where <F>)",
    "G": "(pack + [])|(<G> + <P>.list)|[<C>, nothing]|(chosen + [])",
    "NS": "[<N>, nothing]",
    "PS": "[<P>, nothing]",
    "GG": "[<G>, nothing]",
}
# A line that ends in a colon takes a block. $X declares a local of that type, and ^ is a rule that may be run.
PURE = "let $N = <N>|let $C = <C>|let $G = <G>|let $G = <Z>|let $GG = <GG>|let $NS = <NS>|let $P = <P>|if <F>:"
LOOPS = "for each $C in first(<G>, 3):|for each $G in first(<GG>, 2):|for each $N in 1 to 2:|repeat 2 times:"
EFFECTS = """create pack in <Z>|create <N> mod 9 "Ace" in <Z> face down as $G|create <P>.list in <Z> as $G
create copy of <C> in <Z>|create exact copy of <C> in <Z>|do nothing
move shuffled(<G>) to <Z>|move shuffled(<Z>) to bottom of stock
let $G = haul(<P>, <N>)|if <F> and agrees(<P>): add 1 to tally|add count(haul(<P>, 1)) to <P>.score
create 9 "Joker" in discard|move <C> to <Z>|move <G> to table|move <G> to bottom of <P>.hand|move <Z> to <Z> face down
draw <N> from <Z> to <Z> as $G|draw 3 from stock to <P>.hand|draw 30 from <P>.pile to table|shuffle <Z>|reveal <G>
reveal <C> to <PS>|reveal <G>.suit to <P>|set <P>.score = <N> mod 99|add 1 to <C>.harm|set <P>.pet = <C>|set spot = <Z>
set <C>.owner = <P>|set lit = <F>|set <P>.bid = <N> mod 3|add seat(1).bid to tally
set motto = <T>|set heat(<S>) = 2|set chosen = <P>.list|set <C>.mate = <C>
say "{<G>} {<Z>} {<P>}"|say "{<GG>} {<C>} {<NS>} {<S>} {<F>} {chosen}"|<P> sits out|everyone returns
<P> may choose _ from <G>|<P> may choose 0 to 2 $G from <G> asking "{<C>}?"|<P> secretly chooses 2 $NS from <NS>
<P> chooses any number of $G from first(<G>, 3)|<P> chooses 1 $PS from <PS>|chance chooses 2 $G from <G>
roll 2 $NS from 1 to 6 seen by <P>|roll $N from 1 to 3
^|^|^|^|<P> chooses _ from [<Z>, <Z>]|chance chooses _ from <G>|add 1 to <P>.stake(<S>)|add 1 to <C>.wear
<P> may choose $G from <GG>|<P> secretly chooses _ from first(<G>, 3), "to" $Z from [<Z>, <Z>]
chance chooses $N from 1 to 2, more from first(<GG>, 3)|for each loser in <PS>: if <F> and <F>: loser loses
for each taker in players at once: taker chooses taken from discard where taken.rank < 2; move taken to taker.hand"""
# In an `at once` loop, whose player is @
AT_ONCE_CHOICES = """@ chooses any number of $G from first(@.hand, 3)|@ may choose _ from <G>|let $G = <G>
@ secretly chooses $N from 1 to 3|@ may choose $G from <GG>, "for" more from Suit|if <F>: skip"""
AT_ONCE_EFFECTS = """move @.hand to next(@).hand|move first(@.hand, <N>) to <Z>|draw <N> from @.hand to <Z> as $G
draw 1 from stock to @.hand|set @.score = <N> mod 99|add 1 to <P>.score|if <F>: skip|if <F> and <F>: @ loses"""
ENDINGS = """<PS> wins because "{<C>}"|<P> loses|tie|everyone loses|expect <G> is <G>|end first_rule|end second_rule
<P> chooses exactly 2 $G from <G>|<C>.effect(<P>)|first_rule(<P>, <G>)"""
ENTRIES = '"Go":|"Wait" if <F>:|"Use" $C from <G>:|"Bid" $N from <NS> if <F>:'
TUPLES = '|"Meld" $G from <GG>:|"Aim" $C from first(<G>, 3), "at" more from first(<G>, 3) if <F>:'
RULES = {"first_rule": ["P", "G"], "second_rule": ["C", "GG"], "third_rule": ["Z", "N"]}
FORMULAS = {"power": ("C", "N"), "sift": ("G", "G"), "melds": ("G", "GG"), "home": ("P", "Z"), "assets": ("P", "N")}
# Each holds for a while, so that a change to what it reads is what breaks it.
ALWAYS = """count(<G>) is not 9|count(<Z>) < 12|<N> is not 5|<N> < 30|not (<F> and <F> and <F>)|count(<G>) >= 0
count(<Z> where <F:C>) < 7|count(every(hand) where it.owner is not it.holder) < 2|count(table where it.face_down) < 2
sum(every(Card), it.harm) < 2|count(every(gear)) < 2|seat(1).score < 2
top(stock) is not top(every(Card)) or tally < 2"""

# What random programs seldom do: two players pick one card at once, and a piece is copied with an effect on it
RARE = """players 2
kind Card
deck pack of Card:
    | name | copies |
    | Ace  | 2      |
zone row: public
zone hand per player: private
play:
    create pack in row
    for each p in players at once:
        p chooses card from row
        move card to p.hand
    let hero = top(seat(1).hand)
    until hero leaves hand: adjust power(c) by 1 if c is hero
    create exact copy of hero in seat(2).hand
    seat(power(top(seat(2).hand))) wins
formula power(c: Card) = 1
"""

FRAME = """players {players}
option size = 3
option list per player = pack, extras
values Suit: red, black
kind Card:
    rank: number
    suit: Suit
    spare: number = nothing
    tags: group of Suit
    flavour: text
    worth: formula(you: player) = 1
    effect: rule(you: player)
    active in table, hand, gear{active}
deck pack of Card:
    | name          | copies | rank        | suit      | tags       | worth                 |
    | {{rank}} {{suit}} | 1  | each 2 to 3 | each Suit | red, black | this.rank + you.score |
    | Ace           | 2      | 1           | red       |            |                       |
    | Joker         | 1      | 0           | black     | red        |                       |
deck extras of Card:
    | name  | copies |
    | Joker | 2      |
zone stock: hidden, refills from discard
zone discard: top only
zone table: public
zone column per 1 to 3: public
zone hand per player: private
zone pile per player: {pile}, refills from hand
zone gear per Card: {gear}
zone lane per player per Suit: {pile}
zone camp per Card per player: {gear}
track stake per Suit per player = 0{private}
track wear per Card = 0, resets on leaving table or hand
{order}
track tally = 0
track lit = no
track motto = "go"
track leader = seat(1)
track spot: zone of Card
track chosen: deck of Card
track score per player = 0
track bid per player = 1, private
track pet per player: Card
track heat per Suit = 0
track harm per Card = 0, resets on moving
track mate per Card: Card{private}
formula some(g: group of Card) = if any(g) then top(g) else top(every(Card))
formula anyone(p: player) = if p is nothing then seat(1) else p
formula pips(c: Card) = if c.rank > 2 then 10 else c.rank
formula tolled(c: Card):
    let n = pips(c)
    repeat 2 times: set n = n + tally mod 3
    give n
formula loot = table where it.rank > 0
formula digest(g: group of Card):
    let n = count(g)
    for each c in g: if c is not nothing: set n = (n * 31 + c.rank) mod 9973
    give n
rule mix(z: zone of Card): shuffle z; draw 1 from z to z  # so that any zone may be drawn from, or refill
rule agrees(p: player):
    p chooses:
        "Agree": give any(p.hand, it.suit is red)
        "Refuse": give no
phase haul(p: player, n: number):
    draw n mod 3 from stock to p.hand as drawn
    give if agrees(next(p)) then drawn else table + []
formula digests(gg: group of group of Card) = sum(gg, digest(it))
"""
DAMAGED = "a group changed while a local held it"


class Writer:
    def __init__(self, random):
        self.random = random
        self.danger = random.choice([0, 0, 0.01, 0.05])
        self.names = 0
        self.rules = []  # those that may be run from here
        self.calls = True  # whether formulas may be used here

    def pick(self, choices):
        return self.random.choice(re.split(r"[|\n]", choices))

    def expression(self, of, scope, depth):
        roll, local = self.random.random(), [name for name, each in scope.items() if each == of]
        if local and roll < 0.45:
            return self.random.choice(local)
        if depth > 0 and self.random.random() < self.danger:
            return self.fill(self.pick(HAZARDS[of]), scope, depth - 1)
        if depth > 0 and roll > 0.95:
            return self.fill(f"(if <F> then <{of}> else <{of}>)", scope, depth - 1)
        form = self.pick(EXPRESSIONS[of][depth > 0 and roll < 0.85])
        if not self.calls and form.startswith(tuple(FORMULAS)):
            return self.expression(of, scope, 0)
        return self.fill(form, scope, depth - 1)

    def fill(self, form, scope, depth=2):
        def expand(hole):
            return self.expression(hole[1], {**scope, "it": hole[2]} if hole[2] else scope, depth)

        # Inside `where` and the like, `it` is the inner member; so the outer one is out of reach.
        outer = {name: of for name, of in scope.items() if name != "it"}
        scope = outer if re.search(r"where|^(sum|min|highest|lowest|sorted|distinct)\(", form) else scope
        return re.sub(r"<([A-Z]+)(?::([A-Z]+))?>", expand, form)

    def line(self, form, scope):
        """Adds the local that it declares to the scope."""
        text = self.fill(form, scope)
        if declared := re.search(r"\$([A-Z]+)", text):
            self.names += 1
            scope[f"v{self.names}"] = declared[1]
        return re.sub(r"\$[A-Z]+|\b_\b", f"v{self.names}" if declared else "unread", text)

    def block(self, scope, depth, pure=False, looping=False):
        scope, lines, checks = dict(scope), [], []
        for _ in range(self.random.randint(1, 2 + 2 * depth)):
            lines.append(self.statement(scope, depth, pure, looping))
            held = [name for name, of in scope.items() if of in ("G", "GG") and name[0] in "va"]
            if held and self.random.random() < 0.25:
                name = self.random.choice(held)
                digest = f"digest{'s' * (scope[name] == 'GG')}"
                self.names += 1
                lines.append(f"let h{self.names} = {name}; let d{self.names} = {digest}({name})")
                checks.append(f'expect {digest}(h{self.names}) is d{self.names} because "{DAMAGED}"')
        return textwrap.indent("\n".join(lines + checks), "    ")

    def statement(self, scope, depth, pure, looping):
        roll, mine = self.random.random(), [name for name in scope if name.startswith(("v", "a"))]
        if roll < 0.12 and mine:
            name = self.random.choice(mine)
            return self.fill(f"set {name} = <{scope[name]}>", scope)
        if roll < 0.16 and looping:
            return self.fill(f"if <F>: {self.pick('stop|skip')}", scope)
        if roll < 0.28 and depth:
            inner = dict(scope)
            return f"{self.line(self.pick(LOOPS), inner)}\n{self.block(inner, depth - 1, pure, True)}"
        if roll < 0.45 or pure:
            text = self.line(self.pick(PURE if depth else PURE.rpartition("|")[0]), scope)
            if text.endswith(":"):
                text += "\n{}\nelse:\n{}".format(*(self.block(scope, depth - 1, pure, looping) for _ in range(2)))
            return text
        if roll < 0.6 and depth:
            forms = [self.menu, self.menu, self.lasting, self.turns, self.at_once]
            return self.random.choice(forms)(scope, depth - 1, looping)
        if roll > 0.96:
            return f"if {self.fill('<F> and <F>', scope)}: {self.line(self.pick(ENDINGS), dict(scope))}"
        return self.line(self.pick(EFFECTS).replace("^", self.call()), scope)

    def call(self):
        rule = self.random.choice(self.rules or [None])
        return f"{rule}({', '.join(f'<{of}>' for of in RULES[rule])})" if rule else "add 1 to tally"

    def at_once(self, scope, *_):
        inner = dict(scope)
        header = self.line("for each $P in <PS> at once:", inner)
        player = f"v{self.names}"

        def lines(forms, within):
            picked = [self.pick(forms) for _ in range(self.random.randint(1, 3))]
            return "\n".join(self.line(form.replace("@", player).replace("^", self.call()), within) for form in picked)

        def arm(heading):
            within = dict(inner)
            heading = self.line(heading, within)
            body = f"{lines(AT_ONCE_CHOICES, within)}\n{lines(AT_ONCE_EFFECTS, within)}"
            return f"{heading}\n{textwrap.indent(body, '    ')}"

        parts = [f"{player} may choose unread from Suit", lines(AT_ONCE_CHOICES, inner)]
        if (roll := self.random.random()) < 0.3:
            parts += [arm("if <F>:"), arm("else:")]
        elif roll < 0.6:
            parts += [
                f"{player} chooses:",
                *(textwrap.indent(arm(self.pick(ENTRIES + TUPLES)), "  ") for _ in range(2)),
            ]
        parts.append(lines(f"{AT_ONCE_EFFECTS}|^|shuffle <Z>", inner))
        return f"{header}\n" + textwrap.indent("\n".join(parts), "    ")

    def entry(self, scope, depth, looping, forms=ENTRIES + TUPLES):
        inner = dict(scope)
        header = self.line(self.pick(forms), inner)
        return f"{header}\n{self.block(inner, depth, looping=looping)}"

    def menu(self, scope, depth, looping):
        entries = "\n".join(self.entry(scope, depth, looping) for _ in range(2))
        return self.fill(self.pick("<P>|<P>|<P> secretly|chance") + " chooses:\n", scope) + textwrap.indent(
            entries, "  "
        )

    def turns(self, scope, depth, _):
        inner = dict(scope)
        header = self.line("take turns from <P> as $P:", inner)
        return f"{header}\n    add 1 to tally\n    if tally mod 3 is 0: stop\n{self.block(inner, depth, looping=True)}"

    def lasting(self, scope, depth, _):
        kept = {f"({x})": of for x, of in scope.items() if of not in MEMBERS and x != "this" and "was(" not in x}
        rules, hook = self.rules, self.hook(kept, depth)
        self.rules = rules
        ends = [f"{self.random.choice(list(RULES))} ends"]
        pieces = [name for name, of in scope.items() if of == "C" and name.isidentifier()]
        ends += [f"{name} leaves table or hand" for name in pieces][: self.random.randrange(2)]
        return f"until {' or '.join(ends)}:\n{textwrap.indent(hook, '    ')}"

    def hook(self, scope, depth):
        self.names += 1
        if self.random.random() < 0.35:
            name = self.random.choice(list(FORMULAS))
            given, result = FORMULAS[name]
            how = self.pick("by|to") if result == "N" else "to"
            so_far = {"so_far": result} if self.random.random() < 0.5 else {}
            return self.fill(f"adjust {name}(x) {how} <{result}> if <F>", {**scope, "x": given, **so_far})
        name, when = self.random.choice(list(RULES)), self.pick("before|after|after|instead of|offer in")
        name = "first_rule" if when == "offer in" else name
        parameters = {f"a{self.names}_{index}": of for index, of in enumerate(RULES[name])}
        scope, self.rules = {**scope, **parameters}, list(RULES)[list(RULES).index(name) + (when != "instead of") :]
        header = f"{when} {name}({', '.join(parameters)})"
        if when == "offer in":
            return f"{header} {self.entry(scope, depth, False, ENTRIES)}"
        if when == "after" and self.random.random() < 0.5:
            scope |= {self.fill(f"was(<{of}>)", scope): of for of in ("N", "G", "C")}
        return f"{header}{self.fill(self.pick('| if <F>'), scope)}:\n{self.block(scope, depth)}"

    def declarations(self):
        self.calls = False
        for name, (given, result) in FORMULAS.items():
            body = self.block({"a": given}, 1, pure=True) if self.random.random() < 0.5 else ""
            yield f"formula {name}(a: {TYPES[given]}):\n{body}\n    give {self.fill(f'<{result}>', {'a': given})}"
        self.calls = True
        for index, (name, types) in enumerate(RULES.items()):
            scope, self.rules = {f"a{i}": of for i, of in enumerate(types)}, list(RULES)[index + 1 :]
            parameters = ", ".join(f"{each}: {TYPES[of]}" for each, of in scope.items())
            menu = textwrap.indent(self.menu(scope, 0, False), "    ") if name == "first_rule" else ""
            yield f"{self.pick('rule|rule|phase')} {name}({parameters}):\n{menu}\n{self.block(scope, 1)}"
            yield self.fill(self.pick(f"||    if <F>: end {name}"), scope)
        yield f"variant spicy:\n{textwrap.indent(self.hook({}, 0), '    ')}"
        yield self.hook({}, 0)
        for card in ("Ace", "Joker"):
            hooks = [self.hook({"this": "C"}, 0) for _ in range(2)]
            effect = f"effect:\n{self.block({'this': 'C', 'you': 'P'}, 0)}"
            yield f'card "{card}":\n' + textwrap.indent("\n".join([*hooks, effect]), "    ")
        yield from (self.fill(f"always {self.pick(ALWAYS)}", {}) for _ in range(self.random.choice([0, 0, 1, 3])))
        yield self.fill(self.pick("||formula payoff(p: player) = <N>"), {})
        yield self.fill(self.pick("|formula standing(p: player) = assets(p) - assets(next(p)) + <N>"), {"p": "P"})
        yield self.fill('show "Figure" per player as p = <N>', {"p": "P"})
        self.rules = list(RULES)
        deal = "create pack in table; create pack in stock; for each p in seats: create p.list in p.hand"
        ending = self.fill("first_rule(<P>, <G>); if <F> or <F>: <PS> wins", {})
        shuffle = self.pick("shuffle stock|if lit: shuffle stock")  # the second leaves it stacked
        yield f"play:\n    {deal}\n    {shuffle}\n{self.block({}, 2)}\n    {ending}"
        yield f'example "e":\n    answer chance "Ace"; answer "Go"; {deal}\n{self.block({}, 0)}\n    play'


def program(random):
    writer = Writer(random)
    frame = FRAME.format(
        players=random.choice([1, 2, 2, 3]),
        active=writer.pick("|| if this.harm < 2"),
        pile=random.choice(VISIBILITIES),
        gear=random.choice(VISIBILITIES),
        order=writer.pick("||order hooks by holder|order hooks by owner, then by choice|order hooks by choice"),
        private=writer.pick("|, private"),
    )
    return frame + "\n".join(writer.declarations()) + "\n"


def question(random):
    return Writer(random).expression(random.choice(list(TYPES)), {}, 2)
