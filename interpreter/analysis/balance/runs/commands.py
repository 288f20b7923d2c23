"""The commands that findings suggest, made from the one that was typed."""

import attrs

from interpreter.support.shell import command_line


@attrs.frozen
class Commands:
    """Empty for a call from Python."""

    with_learned: tuple[str, ...] = ()  # the same command, with the learned bot in every seat
    game: tuple[str, ...] = ()  # the file and its settings, if one version of one game was played

    def on_the_game(self, command: str, *more: object) -> str:
        return command_line(["run-ruleset", command, *self.game, *more]) if self.game else ""
