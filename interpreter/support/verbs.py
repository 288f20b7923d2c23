"""Turns a menu's label, such as "Buy", into what a player does. A label that is no known verb is left alone."""

from interpreter.support.english import plural

_VERBS = frozenset(
    """accept activate add aim allow answer ask assign attach attack ban bank banish believe bet bid block bluff
    borrow bribe build burn bury buy call cancel capture cast challenge charge check choose claim clear close
    collect concede continue copy counter craft cut deal declare decline defend deploy destroy discard donate
    double doubt draft draw drop end enter equip exchange exile explore extend feed fight finish fire flee flip
    fold follow gain gather give go guard guess harvest heal hide hire hit hold invest join keep knock lay lead
    leave look loot make meld mend move name object offer open pass pay peek pick place plant play pull push put
    raise recruit refuse remove repair replace reroll reserve rest retreat return reveal roll sacrifice save
    score scrap search sell send set shoot show shuffle signal skip sling spend split stage stand stay steal
    stop store strike summon surrender swap take tap tell throw trade trash turn upgrade use visit vote wait
    withdraw work""".split()  # noqa: SIM905
)


def third_person(label: str) -> str:
    """As in "moves to" for "Move to"; or "" if it does not begin with a verb."""
    first, space, rest = label.partition(" ")
    verb = first.lower()
    return ("goes" if verb == "go" else plural(verb)) + space + rest if verb in _VERBS else ""
