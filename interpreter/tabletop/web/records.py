"""What is kept of one game at a shared table: who played, how long it took, each line of play, and the notes."""

from pathlib import Path
from typing import Any, NamedTuple

import attrs

from interpreter.game.replays.replays import Replay
from interpreter.tabletop import saved_games


class Note(NamedTuple):
    step: int
    seat: int  # 0 for a watcher, or for the designer
    text: str
    line: int = 0
    id: str = ""  # from its page, so that a note which is sent twice is kept once


class Fork(NamedTuple):
    """Where a line of play was left, and what was taken back."""

    step: int
    labels: tuple[str, ...]


@attrs.define(eq=False)
class Record:
    replay: Replay  # of the latest line
    name: str = attrs.Factory(saved_games.new_name)
    names: dict[int, str] = attrs.Factory(dict)  # by seat
    forks: list[Fork] = attrs.Factory(list)
    notes: list[Note] = attrs.Factory(list)
    waits: dict[int, float] = attrs.Factory(dict)  # the seconds that a person took, by the choice's place in the game
    seconds: float = 0.0
    result: str = ""  # once it is over

    @property
    def line(self) -> int:
        return len(self.forks)

    @property
    def is_worth_keeping(self) -> bool:
        return bool(self.waits or self.notes or self.forks)

    def follow(self, replay: Replay) -> None:
        earlier, labels = self.replay.labels, replay.labels
        if labels[: len(earlier)] != earlier:
            step = next(at for at, label in enumerate(earlier) if labels[at : at + 1] != (label,))
            self.forks.append(Fork(step, earlier[step:]))
            self.waits = {at: seconds for at, seconds in self.waits.items() if at < step}
        self.replay = replay

    def replay_of(self, line: int) -> Replay:
        labels = self.replay.labels
        for fork in reversed(self.forks[line:]):
            labels = labels[: fork.step] + fork.labels
        return attrs.evolve(self.replay, labels=labels)

    def was_undone(self, note: Note) -> bool:
        return self.replay_of(note.line).labels[: note.step] != self.replay.labels[: note.step]

    def called(self, seat: int) -> str:
        return self.names.get(seat) or (f"Player {seat}" if seat else "an onlooker")

    def as_json(self, folder: Path) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False) | {"replay": self.replay.as_text(folder)}

    @classmethod
    def from_json(cls, data: dict[str, Any], file: Path, rules: Path) -> "Record":
        """The rule file may have been in another folder then."""
        replay = attrs.evolve(Replay.read(file, data["replay"].encode(errors="replace")), rules=rules, file=None)
        kinds = int, int, str, int, str
        return cls(
            replay,
            Path(str(data["name"])).name,
            {int(seat): str(name) for seat, name in data.get("names", {}).items()},
            [Fork(int(step), tuple(map(str, labels))) for step, labels in data.get("forks", ())],
            [
                Note._make([*(kind(x) for kind, x in zip(kinds, note, strict=False)), 0, ""][:5])
                for note in data["notes"]
            ],
            {int(step): float(seconds) for step, seconds in data.get("waits", {}).items()},
            float(data.get("seconds", 0)),
            str(data.get("result", "")),
        )
