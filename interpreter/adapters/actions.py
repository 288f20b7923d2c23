"""Gives a game's choices the fixed numbers that learning libraries expect."""

from interpreter.diagnostics import UsageError
from interpreter.game.game import Game, ruleset_of
from interpreter.game.results import IllegalChoice
from interpreter.game.state import State
from interpreter.game.views.possible_labels import Labels

SPARE_ACTIONS = 64
SPARE_ACTIONS_FOR_GROUPS = 1_024


class Actions:
    """A label that can be known ahead has its own number. The others take the spare ones after those, in order."""

    def __init__(self, game: Game, spare: int | None, by_chance: bool = False) -> None:
        if spare is not None and (type(spare) is not int or spare < 0):
            raise UsageError(f"spare_actions is a whole number, 0 or more, not {spare!r}")
        found = Labels(ruleset_of(game).program, by_chance)
        self.labels = tuple(found.known)
        self._numbers = {label: number for number, label in enumerate(self.labels)}
        usual = 0 if found.complete else SPARE_ACTIONS_FOR_GROUPS if found.has_groups else SPARE_ACTIONS
        self._spare = usual if spare is None else spare
        self.size = max(1, len(self.labels) + self._spare)

    def on_offer(self, state: State) -> dict[int, int]:
        """The index into `state.choices` of each legal action, in rising order of action."""
        indices: dict[int, int] = {}
        unnumbered: list[str] = []
        for index, choice in enumerate(state.choices):
            action = self._numbers.get(choice.label)
            if action is None:
                action = len(self.labels) + len(unnumbered)
                unnumbered.append(choice.label)
            indices[action] = index
        if len(unnumbered) > self._spare:
            raise UsageError(
                f"this choice has {len(unnumbered)} entries with no action number of their own, such as "
                f'"{unnumbered[-1]}", and there is room for {self._spare}; '
                f"raise spare_actions to {len(unnumbered)} or more"
            )
        return dict(sorted(indices.items()))


def index_of(action: object, on_offer: dict[int, int]) -> int:
    if isinstance(action, bool) or not hasattr(action, "__index__") or action.__index__() not in on_offer:
        raise IllegalChoice(f"action {action!r} is not on offer; the legal actions are {list(on_offer)}")
    return on_offer[action.__index__()]
