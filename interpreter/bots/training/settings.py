"""Every setting of a training. A pair runs from its start to its end."""

from typing import Literal, NamedTuple

import attrs

from interpreter.diagnostics import Span

# Of progress: the file's formula; what is read from all its endings; or from the one ending that is written here
Measure = Literal["standing", "goal"] | Span


class Nudge(NamedTuple):
    """Sets a seat for or against a few offers, such as the buying of one card, for a whole game."""

    logits: int = 3
    seats: int = 4  # one in so many
    offers: int = 8


@attrs.frozen
class Style:
    """No one way of learning suits all games, so a few are tried."""

    measures: tuple[Measure, ...]  # the first that the game has adds to the reward
    shaping: tuple[float, float]  # how much it adds, while this is above 0
    fade: float = 0.85  # how much of a later surprise is put down to a choice
    mixing: float = 1.0  # times the entropy weight and the curiosity
    nudge: Nudge = attrs.Factory(Nudge)  # so that other plans get tried, and met
    haste: float = 0.0  # how much the measure also counts all the way along, so that gains are made early
    rounds: int = 1  # so many short ones in place of each, since a chain of moves is learned a link at a time
    takes_long: bool = False  # so it is not hurried when it seems to gain nothing


# An earlier one is kept unless a later one does clearly better.
STYLES = (
    Style(("standing",), (1.0, -1.5)),
    Style(("goal", "standing"), (1.0, 0.5), fade=0.95, mixing=0.35),
    Style((), (0.0, 0.0), fade=0.95, mixing=0.5),
)
# Its seats often stick to one move, whatever that costs. So it meets plans that pay nothing until their last step.
EXPLORER = Style((), (0.0, 0.0), fade=0.7, nudge=Nudge(logits=12, seats=2, offers=4), takes_long=True)
# It is given one measure, and cares more for that than for winning until near the end.
CHASER = Style((), (1.0, -0.1), fade=0.5, mixing=3.0, haste=2.0, rounds=4, takes_long=True)


@attrs.define
class Settings:
    most_work: float = 95.0  # of one network; `work_of` in arena.py gives the unit
    work_an_input: float = 0.2  # a small game has few inputs, and gets less
    most_games: int = 200_000  # of a game that is only won or lost; payoffs of many sizes take more to tell apart
    members: int = 4  # of a panel
    # Shares of one network's training
    trial: float = 0.09  # for each style
    least_own: float = 0.45  # that members have apart; with much less, they agree far more than trainings do
    challenge: float = 0.06  # for a network that learns to beat the panel's first; a small game affords more
    judging: float = 0.012  # for one match between networks
    round_size: int = 4096  # samples
    passes: int = 2  # over each round
    step_size: int = 512  # samples
    rate: tuple[float, float] = (4e-3, 4e-4)
    state_rate: float = 0.35  # as a share of that, for the state's inputs, which are many
    decay: float = 0.1  # of the inputs' weights, as a share of the rate
    # Of the value's error, in a game of one choice and at most. In a long game, choices are judged by values alone.
    value_weight: tuple[float, float] = (0.5, 3.0)
    # The next three keep play mixed. They count for less in a longer game, over whose choices they add up.
    entropy_weight: tuple[float, float] = (0.2, 0.03)
    curiosity: tuple[float, float] = (0.04, 0.015)  # a pull on offers that have almost been given up
    pull: float = 0.07  # of the weights towards their average in each round, which stops them circling
    nudged_until: float = 0.8
    averaged_over: float = 0.2  # the share of training that the final weights are an average of
    new_weights: float = 0.05  # the spread of those that inputs start with, in the first rounds
    # In a long game, much of what is left of mixing is doubt, and not bluff. So the odds are raised to a power.
    sharpened_from: int = 12  # choices a seat
    sharpest: float = 2.5
    restart_at: float = 0.5  # where a network that has a parent joins these schedules


SETTINGS = Settings()
