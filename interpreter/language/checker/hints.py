"""What a designer probably meant, where a name or a type is wrong."""

from interpreter.language.model.declarations import Declared, Kind, Model, Routine, Zone
from interpreter.language.model.nodes import Aggregate, Apply, Const, Expr, Read
from interpreter.language.model.types import FLAG, PLAYER, Type, as_group
from interpreter.language.syntax.errors.usage_examples import AT_ONCE, TEAMS

_FOREIGN_VALUES = {
    "true": 'write "yes"',
    "false": 'write "no"',
    "none": 'write "nothing"',
    "null": 'write "nothing"',
    "empty": "write empty(…), with the zone or group in the brackets",
    "opponent": "next(p) is the player after p, and others(p) are all the rest",
    "opponents": "others(p) are all the players but p",
}
_FOREIGN_CALLS = {
    "len": 'did you mean "count"?',
    "size": 'did you mean "count"?',
    **dict.fromkeys(("old", "earlier", "last_known"), 'in an "after" hook, was(…) gives a value from before the rule'),
    "random": 'use "chance chooses" or "roll"',
    "break": '"stop" leaves a loop',
    "continue": '"skip" goes on to the next pass of a loop',
    "return": '"end NAME" leaves a rule or phase',
    "simultaneously": f"write: {AT_ONCE}",
    "pass": 'to let a player pass, write "p may choose …"; a block with nothing to do says "do nothing"',
}
_SIZES = {"count": "count", "size": "count", "length": "count", "empty": "empty", "top": "top", "first": "first"}


def for_unknown_value(model: Model, name: str) -> str:
    if name in model.rows:
        return f'a piece\'s name goes in quotes: "{name}"'
    for kind in model.every(Kind):
        if name in kind.fields or name == "name":
            return f"it is a field of a piece: write it.{name}, or the like"
        if name.casefold() == f"{kind.name.casefold()}s":
            return f"every({kind.name}) is all the pieces of that kind"
    return _FOREIGN_VALUES.get(name.lower(), "") or for_teams(name)


def for_any_value(name: str) -> str:
    """Where no name is close."""
    return f'declare it: for a suit or the like, as "values Sort: {name}, …"; or as a track, zone, option or formula'


def for_unknown_call(name: str) -> str:
    return _FOREIGN_CALLS.get(name, "") or for_teams(name)


def for_teams(name: str) -> str:
    if name.lower() in ("partner", "partners", "teammate", "teammates", "allies"):
        return f"{TEAMS}; then p's partners are others(p) where it.team is p.team"
    return TEAMS if name.lower() in ("team", "teams") else ""


def for_wrong_name(found: Declared, wanted: str) -> str:
    """`wanted` is the noun for what is needed there."""
    if wanted == "rule" and found.name.lower() == "skip":
        return f'this {found.noun} hides the statement "skip"; give it another name'
    if not isinstance(found, Routine):
        return ""
    if found.form != "formula":
        hooks = 'to change it, hook it with "before", "after" or "instead of"'
        return hooks if found.answer else f'for it to answer, end it with a line such as "give yes"; {hooks}'
    if wanted == "rule":
        return f'a formula only gives a value: use it in a line such as "let x = {found.name}(…)"'
    return f'a formula is changed with "adjust {found.name}(…) by …"' if wanted == "rule or phase" else ""


def for_member_of_group(model: Model, text: str, member: Type, name: str) -> str:
    kind = model.names.get(member.name)
    if name in _SIZES and not (isinstance(kind, Kind) and name in kind.fields):
        return f"did you mean {_SIZES[name]}({text})?"
    if member.form == "number":
        return ""
    for_all = f'for all, write sum({text}, it.{name}) or "{text} where it.{name} is …"'
    return f"first({text}).{name} is that of one member, if any({text}); {for_all}"


def for_zone(model: Model, value: Expr) -> str:
    given, text = value.type, value.span.text
    if given.is_group and isinstance(value, Read):
        return 'a local keeps the pieces, not the zone: name the zone here, or use a "zone of" parameter'
    if given.form == "deck":
        return f'a deck only lists pieces: "create {text} in ZONE" puts them in a zone'
    owned = (zone.name for zone in model.every(Zone) if zone.per and zone.per.key == given)
    return next((f"name one of its zones, as in {text}.{name}" for name in owned), "")


def for_type(value: Expr, wanted: Type) -> str:
    given, text = value.type, value.span.text
    members = as_group(given)
    if members and members.member == wanted and wanted.form == "value" and text == wanted.name:
        return f'{text} is all of those values; to test each in turn, write "{text} as s where …", and s here'
    if members and members.member == wanted:
        return f"first({text}) is one of them"
    if members and wanted.form in ("number", "flag"):
        return f"did you mean {'any' if wanted == FLAG else 'count'}({text})?"
    if wanted == FLAG and isinstance(value, Const):
        return f"give each comparison both of its sides, or list the values: x in [{text}, …]"
    if wanted == FLAG:
        return f"compare it with something, as in {text} {'> 0' if given.form == 'number' else 'is not nothing'}"
    if isinstance(value, Aggregate) and value.operator in ("max", "min") and PLAYER in (wanted, wanted.member):
        return f"{'highest' if value.operator == 'max' else 'lowest'}(…) gives the players themselves"
    if PLAYER in (wanted, wanted.member) and given.form == "number" and isinstance(value, Const | Read | Apply):
        return f"did you mean seat({text})?"
    if wanted.form == "value" and given.form == "text":
        return "a named value is written without quotes"
    if wanted.form == "piece" and given.form == "text":
        return f"find a piece by its name: first(ZONE where it.name is {text})"
    return ""
