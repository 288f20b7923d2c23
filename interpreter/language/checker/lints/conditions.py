"""Checks that a strategy's conditions read only what the chooser knows or can count.

A bot works them out in a resampled world, so a read that this misses gives a guess, and never the secret.
"""

from interpreter.diagnostics import where_is
from interpreter.language.checker.context import Checker
from interpreter.language.flow.piece_flow import is_private
from interpreter.language.flow.values import Place, Secret
from interpreter.language.model.declarations import Routine, Strategy, Track, Zone


def check(checker: Checker) -> None:
    if checker.model.play is None or checker.has_errors():
        return
    seats = range(1, min(checker.model.seats, 2) + 1)
    for condition in (each for strategy in checker.model.every(Strategy) for each in strategy.conditions):
        read = ((seat, secret) for seat in seats for secret in checker.knowledge.secrets_in(condition, [seat]))
        unknown = [secret for seat, secret in read if _is_unknown(checker, seat, secret)]
        unknown.sort(key=lambda each: (each.span[:3] if each.span else (), str(each.of)))
        for secret in [each for each in unknown if is_private(each.of)][:1]:
            message = f"{_quoted(secret, condition)} is private, and may be another player's"
            hint = "a strategy may read only the chooser's own private tracks"
            checker.error(condition.span, "secret-condition", message, hint)
        for secret in [each for each in unknown if not is_private(each.of)][:1]:
            pieces = f'pieces in "{secret.of.name}"' if isinstance(secret.of, Zone) else "pieces"
            message = f"{_quoted(secret, condition)} depends on {pieces} that the chooser may not know"
            hint = 'the bot will go by a guess; ask "you knows …" first, or count all the zones that they may be in'
            checker.warn(condition.span, "guessed-condition", message, hint)


def _is_unknown(checker: Checker, seat: int, secret: Secret) -> bool:
    traffic = checker.knowledge.traffic
    if isinstance(secret.of, Track) and not secret.of.private:
        return secret.of in traffic.tracks and bool(traffic.tracks[secret.of].faces)
    is_seen = isinstance(secret.of, Zone) and traffic.sees_all_arrive(seat, Place(secret.of, secret.key))
    return not (is_seen or checker.knowledge.always_knows(seat, secret))


def _quoted(secret: Secret, condition: Routine) -> str:
    span = secret.span or condition.span
    is_here = (span.file, span.line) == (condition.span.file, condition.span.line)
    return f'"{span.text}"' + ("" if is_here else f", at {where_is(span, condition.span)},")
