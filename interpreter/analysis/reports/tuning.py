"""The result of a search of options, for a terminal and as JSON."""

from collections.abc import Iterator

from interpreter.analysis.balance.runs.trust import Trust
from interpreter.analysis.balance.tuning.tuning import Trial, Tuning
from interpreter.analysis.reports.numbers import amount, columns, interval
from interpreter.analysis.reports.simulation import Data, bounds
from interpreter.analysis.reports.strength import of_the_bots
from interpreter.language.model.declarations import Settings, format_value
from interpreter.support.english import counted
from interpreter.support.shell import command_line

_RUNNERS_UP = 8


def flags_for(settings: Settings) -> str:
    words = [word for name in settings.variants for word in ("--variant", name)]
    for name, value in settings.options.items():
        text = ",".join(map(format_value, value)) if isinstance(value, list) else format_value(value)
        words += ["--set", f"{name}={text}"]
    return command_line(words) or "the rules as they are"


def as_json(tuning: Tuning, seed: int) -> Data:
    def described(trial: Trial) -> Data:
        figures = {target.metric.name: value for target, value in zip(tuning.targets, trial.figures, strict=False)}
        settings = {"options": dict(trial.settings.options), "variants": list(trial.settings.variants)}
        return settings | ({"fault": trial.fault} if trial.fault else {"metrics": figures})

    confirmed = []
    if tuning.confirmed and tuning.untuned:
        for target in tuning.targets:
            figure = target.figure_in(tuning.confirmed)
            untuned = bounds(target.figure_in(tuning.untuned))["value"]
            aim = {"metric": target.metric.name, "target": target.value, "verdict": target.verdict(figure)}
            confirmed.append(aim | bounds(figure) | {"untuned": untuned, "games": tuning.confirmed.games})
    best = described(tuning.trials[0]) if tuning.trials and not tuning.trials[0].fault else None
    return {"seed": seed, "best": best, "confirmed": confirmed, "trials": list(map(described, tuning.trials))}


def as_lines(tuning: Tuning, trust: Trust) -> Iterator[str]:
    usable, targets = [trial for trial in tuning.trials if not trial.fault], tuning.targets
    tried = f"{counted(len(tuning.trials), 'setting')} tried"
    best = f"The best of {tried}: {flags_for(usable[0].settings)}" if usable else f"{tried}, and none can be used."
    yield of_the_bots(best, trust)
    if tuning.confirmed and tuning.untuned:
        rows = [(), (f"On {tuning.confirmed.games:,} fresh games", "target", "untuned", "tuned", "95% interval", "")]
        for target in targets:
            figure, is_share = target.figure_in(tuning.confirmed), target.metric.is_share
            values = target.value, bounds(target.figure_in(tuning.untuned))["value"], bounds(figure)["value"]
            shown = [amount(value, is_share) for value in values]
            verdict = target.verdict(figure).replace("unsure", "cannot tell")
            rows.append((f"  {target.metric.label}", *shown, interval(figure, is_share), verdict))
        yield from columns(rows)
        if failures := tuning.confirmed.failures:
            yield f"\nThe rules broke in {failures:,} of those games."
    elif usable:
        yield "It has not been confirmed on fresh games."
    if usable:
        rows = [(), ("The closest in the search", *(target.metric.name for target in targets))]
        for trial in usable[:_RUNNERS_UP]:
            shown = [amount(value, each.metric.is_share) for each, value in zip(targets, trial.figures, strict=True)]
            rows.append((f"  {flags_for(trial.settings)}", *shown))
        yield from columns(rows)
    if faulty := [trial for trial in tuning.trials if trial.fault]:
        yield f"\nLeft out: {len(faulty):,}"
        yield from (f"  {flags_for(trial.settings)}: {trial.fault}" for trial in faulty[:_RUNNERS_UP])
