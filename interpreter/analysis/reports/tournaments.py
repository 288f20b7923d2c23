"""A tournament, and a search for the best deck, in plain words, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence

import attrs

from interpreter.analysis.balance.cards.card_study import CardStudy
from interpreter.analysis.balance.cards.card_verdicts import Worth
from interpreter.analysis.balance.decks.discovery import Discovery
from interpreter.analysis.balance.decks.tournaments import Tournament
from interpreter.analysis.balance.statistics.intervals import Estimate
from interpreter.analysis.reports import cards, panels
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import columns, gap, likely, percent, quoted, with_interval
from interpreter.analysis.reports.own_files import sealed
from interpreter.analysis.reports.simulation import Data, bounds, finding_lines, settings_json
from interpreter.display.story import heading
from interpreter.support.english import counted, listed

_MOST_CYCLES = _MOST_CARDS = 3
_LEAST_IN_A_MIX = 0.005
_MANY_UNDECIDED = 0.1


def names_of(run: Tournament) -> list[str]:
    return [each.name for each in run.contenders]


def bots_of(run: Tournament) -> list[str]:
    return list(dict.fromkeys(each.bot for each in run.contenders))


def noun_of(run: Tournament) -> str:
    return "deck" if run.contenders[0].deck else "bot"


def grid(run: Tournament) -> dict[tuple[int, int], Estimate]:
    """Each match from both sides."""
    found = {}
    for match in run.matches:
        if share := match.share:
            found[match.a, match.b] = share
            found[match.b, match.a] = Estimate(1 - share.value, 1 - (share.high or 0), 1 - (share.low or 0))
    return found


def findings(run: Tournament, mix: Sequence[Estimate]) -> Iterator[Finding]:
    return panels.framed(run, _verdicts(run, mix))


def _verdicts(run: Tournament, mix: Sequence[Estimate]) -> Iterator[Finding]:
    yield from _on_undecided(run)
    names, noun, wins, best = names_of(run), noun_of(run), run.clear_wins(), run.ranking()[0]
    if not (share := run.overall[best]):
        return
    overall = f"It takes {percent(share.value)} of the wins{likely(share, True)}."
    if run.dominant is not None:
        rest = f"every other {noun}" if names[2:] else f"“{names[1 - best]}”"
        yield Finding("warning" if noun == "deck" else "note", f"“{names[best]}” beats {rest}.", overall)
        yield from _on_its_cards(run, run.carried) if run.carried else ()
    elif not wins and run.is_mostly_undecided:
        detail = "Too few were won by one side alone. The sides take every other seat, which may split up partners."
        yield Finding("warning", f"These games cannot tell the {noun}s apart.", detail)
    elif not wins:
        widest = max(abs((each.high or 0) - 0.5) for each in grid(run).values())
        yield Finding(
            "note", f"No {noun} clearly beats another.", f"Any edge is likely under {gap(widest)} from an even match."
        )
    elif (share.low or 0) <= 0.5:
        yield Finding("good", f"No {noun} is clearly the best.", "")
    else:
        yield Finding("note", f"“{names[best]}” ranks first, but does not clearly beat every other {noun}.", overall)
    for cycle in run.cycles()[:_MOST_CYCLES]:
        chain = ", which beats ".join(f"“{names[at]}”" for at in (*cycle[1:], cycle[0]))
        yield Finding("good", "There is a cycle.", f"“{names[cycle[0]]}” beats {chain}.")
    if names[2:] and mix and wins:
        used = sorted(
            (at for at in range(len(names)) if mix[at].value >= _LEAST_IN_A_MIX), key=lambda at: -mix[at].value
        )
        shares = listed([f"{mix[at].value:.0%} “{names[at]}”" for at in used])
        headline = f"Nothing here beats {f'a mix of {shares}' if used[1:] else quoted([names[used[0]]])}."
        unused = [name for name, share in zip(names, mix, strict=True) if (share.high or 0) < _LEAST_IN_A_MIX]
        yield Finding("note", headline, f"There is no reason to bring {quoted(unused)}." if unused else "")


def _on_its_cards(run: Tournament, carried: CardStudy) -> Iterator[Finding]:
    ranked = sorted(carried.cards, key=lambda card: -(card.merit or 0))
    best = [card for card in ranked if card.without and card.verdict == "needed"][:_MOST_CARDS]
    review = run.commands.on_the_game("review")
    step = (
        f"To find a change that evens the decks: {review}" if review else "Then set the decks against each other again."
    )
    if best:
        falls = f"Its {cards.figure_of(carried.scale)} falls without {cards.sizes(best, None, carried.scale.is_share)}."
        yield Finding("warning", f"Weaken “{best[0].row.name}” first.", f"{falls} {step}")
    else:
        detail = f"Weaken several of its cards a little, or strengthen the other decks. {step}"
        yield Finding("note", "No one card was shown to carry it.", detail)


def _on_undecided(run: Tournament) -> Iterator[Finding]:
    if run.undecided > _MANY_UNDECIDED * run.games:
        detail = "Such a game counts half for each, whether it was tied, shared, lost by all or unfinished."
        yield Finding("warning", "Many games were won by both or by neither.", detail)


def _matches_json(run: Tournament) -> list[Data]:
    names = names_of(run)
    return [
        {"a": names[each.a], "b": names[each.b], **bounds(each.share), "games": each.games, "clear": each.is_clear}
        for each in run.matches
    ]


def as_json(run: Tournament) -> Data:
    names, mix = names_of(run), run.mix
    return settings_json(run.game) | {
        "seed": run.seed,
        "bots": bots_of(run),
        "trusted": run.trust.holds,
        "games": run.games,
        "failures": run.failures,
        "findings": list(map(attrs.asdict, findings(run, mix))),
        "matches": _matches_json(run),
        "ranking": [{"name": names[at], **bounds(run.overall[at])} for at in run.ranking()],
        "cards": list(map(cards.card_json, cards.in_order(run.carried.cards))) if run.carried else [],
        "cycles": [[names[at] for at in cycle] for cycle in run.cycles()],
        "mix": [{"name": name, **bounds(share)} for name, share in zip(names, mix, strict=False)],
    }


def _match_lines(run: Tournament) -> Iterator[str]:
    names, shares, wins = names_of(run), grid(run), run.clear_wins()
    rows = [(), ("Matches", "games", "share of wins", "95% interval", "")]
    for match in run.matches:
        is_turned = match.share and match.share.value < 0.5 and run.matches[-1].a
        a, b = (match.b, match.a) if is_turned else (match.a, match.b)
        figures = f"{match.games:,}", *with_interval(shares.get((a, b)), True)
        rows.append((f"  {names[a]} against {names[b]}", *figures, "*" * match.is_clear))
    yield from columns(rows)
    yield from ["\n* marks a match that is too uneven to be luck."] * bool(wins)


def as_lines(run: Tournament) -> Iterator[str]:
    names, mix = names_of(run), run.mix
    who = f", {panels.bots_in_words(bots_of(run))}" * (noun_of(run) == "deck")
    yield f"{heading(run.game, run.seed)}, {counted(run.games, 'game')}{who}\n"
    if not run.games:
        return
    yield from finding_lines(list(findings(run, mix)))
    rows = [(), ("Ranking", "share of wins", "95% interval", *("in the mix", "95% interval") * bool(mix))]
    for at in run.ranking():
        in_the_mix = with_interval(mix[at], True) if mix else ()
        rows.append((f"  {names[at]}", *with_interval(run.overall[at], True), *in_the_mix))
    yield from columns(rows) if names[2:] else ()
    yield from _match_lines(run)


def _on_broken_lists(found: Discovery) -> Iterator[Finding]:
    if found.breakage:
        games, copies, rival, failure = found.breakage
        place = f" at {panels.place_of(failure)}" if failure else ""
        held = listed([f"{copies[name]} “{name}”" for name in found.field.pool if copies[name]])
        yield Finding(
            "fault",
            f"The rules broke in {counted(games, 'game')} with legal lists.",
            f"The search steers away from such lists. The first broke{place}, against “{rival}”, and had {held}.",
        )


def discovery_findings(found: Discovery) -> Iterator[Finding]:
    yield from _on_broken_lists(found)
    run = found.matches
    yield from panels.framed(run, _on_the_deck(found), trainings=False) if run else _on_the_deck(found)


def _on_the_deck(found: Discovery) -> Iterator[Finding]:
    run, tried = found.matches, f"The search tried {counted(found.search.lists, 'legal list')}."
    yield from _on_undecided(run) if run else ()
    if not (run and (share := run.overall[0])):
        yield Finding(
            "warning", "No deck was confirmed.", tried if found.search.best else "No list had been tried yet."
        )
        return
    figure = f"On fresh deals it takes {percent(share.value)} of the wins{likely(share, True)}."
    if (share.low or 0) > 0.5:
        yield Finding("warning", "There is a legal deck that beats the field.", f"{figure} {tried}")
    else:
        yield Finding(
            "note", "No deck was found that clearly beats the field.", f"The best is written out. {figure} {tried}"
        )
    worths = cards.in_order(found.cards)
    if needed := [card for card in worths if card.verdict == "needed"]:
        detail = f"Its share of wins falls when other cards replace {cards.sizes(needed, most=None)}."
        yield Finding("note", f"It leans on {quoted([card.row.name for card in needed])}.", detail)
    elif worths:
        yield Finding("note", "No one card was shown to carry it.", "")
    if run.trainings:
        yield Finding("note", "These figures are for the bot that learned to play the deck best.", "")


def discovery_json(found: Discovery) -> Data:
    run, worths = found.matches, cards.in_order(found.cards)
    return settings_json(found.field.game) | {
        "seed": found.seed,
        "bots": [found.field.rivals[0].bot],
        "trusted": bool(run and run.trust.holds),
        "lists": found.search.lists,
        "failures": found.failures,
        "deck": {name: copies for name in found.field.pool if (copies := found.search.best.get(name))},
        "share": bounds(run.overall[0] if run else None),
        "findings": list(map(attrs.asdict, discovery_findings(found))),
        "matches": _matches_json(run) if run else [],
        "leans_on": [card.row.name for card in worths if card.verdict == "needed"],
        "cards": list(map(cards.card_json, worths)),
    }


def discovery_lines(found: Discovery) -> Iterator[str]:
    bots = panels.bots_in_words([found.field.rivals[0].bot])
    yield f"{heading(found.field.game, found.seed)}, {counted(found.search.games, 'game')} of search, {bots}\n"
    yield from finding_lines(list(discovery_findings(found)))
    yield from _match_lines(found.matches) if found.matches else ()
    yield from cards.table("The deck", deck) if (deck := deck_cards(found)) else ()


def deck_cards(found: Discovery) -> list[tuple[str, Worth]]:
    best, worths = found.search.best, cards.in_order(found.cards)
    return [(f"{best[card.row.name]} {card.row.name}", card) for card in worths]


def deck_list(found: Discovery) -> bytes:
    best = found.search.best
    lines = [f"{best[name]} {name}" for name in found.field.pool if best.get(name)]
    if found.field.sideboard:
        lines += ["", "Sideboard", *(f"{copies} {name}" for name, copies in found.field.sideboard)]
    return sealed("".join(f"{line}\n" for line in lines).encode())
