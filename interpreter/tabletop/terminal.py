"""The conversation of `play`: shows a seat its table, and reads what its player types."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.display import menu, story
from interpreter.display.console import ask, clear_screen, complain, say, say_wrapped, stress
from interpreter.display.faces import face_of, names_in
from interpreter.display.table import table_lines
from interpreter.game.game import model_of, ruleset_of
from interpreter.game.replays.fitting import ANOTHER_GAME
from interpreter.game.replays.replays import is_replay
from interpreter.game.results import IllegalChoice
from interpreter.game.state import index_of, position_of
from interpreter.tabletop.saved_games import Autosave
from interpreter.tabletop.session import Session, hint, training_note

_HELP = """Type a choice's letter or its label, or:
  card NAME    what a card says; "card" alone shows every card in sight
  table        the table and the choices again
  log          the whole game so far
  hint         what the best bot that is ready would choose
  undo         take back the last choice that a person made
  save FILE    save a copy of the game; FILE may be left out
  quit         stop; the game is kept
Where a choice has the same name as one of these, put / before the command."""


class Terminal:
    def __init__(self, session: Session, resuming: Callable[[Path], str], detail: bool = False) -> None:
        """`resuming` gives the command that goes on with a saved game."""
        self._session, self._resuming, self._detail = session, resuming, detail
        self._autosave, self._has_warned = Autosave(session), False
        self._seat = session.humans[0] if len(session.humans) == 1 else None  # whose secrets are on the screen
        self._told: dict[int | None, int] = {}  # how far into the log each seat has read
        self._training = ""  # what was last said of it
        self._saved: tuple[Path, list[str]] | None = None
        self._commands: dict[str, Callable[[str], None]] = {
            "card": self._card,
            "table": lambda _: self._show(),
            "log": lambda _: say_wrapped(story.story_lines(position_of(session.state).story(self._seat, detail))),
            "hint": self._hint,
            "undo": self._undo,
            "save": self._save,
            "quit": _quit,
            "help": lambda _: say(_HELP),
        }

    def play(self, is_resumed: bool) -> None:
        session = self._session
        stress(story.heading(session.game), "title")
        say('Type "help" for what you can do.')
        try:
            while not session.state.over:
                is_persons = not session.is_bots_turn
                self._take_turn()
                if is_persons or not session.is_bots_turn:  # a run of bots' choices is written once
                    self._keep()
        except EOFError:
            self._leave()
            return
        except KeyboardInterrupt:
            self._leave()
            raise
        self._catch_up()
        if session.left_out:
            say(f"\n{ANOTHER_GAME}")
        say_wrapped(story.ending_lines(session.state, self._seat))
        # A saved game has its own seed, so none can be added to its command.
        say(f"{'This deal had' if is_resumed else 'To play this deal again, add'} --seed {session.seed}")
        if session.failure:
            self._leave()
            raise session.failure

    def _take_turn(self) -> None:
        session = self._session
        if (note := training_note(session)) != self._training:
            say(note or "The learned bot is ready, and plays from here on.")
            self._training = note
        if session.is_bots_turn:
            session.choose(session.bots_choice(session.state))
        elif session.state.player != self._seat:
            # Even for a lone "Pass": if the keyboard did not change hands, the others would learn that it was one.
            self._hand_over()
        elif session.must_pass:
            session.choose(0)
        else:
            self._catch_up()
            self._show()
            made = len(session.labels)
            while len(session.labels) == made:
                self._obey(ask(f"Player {self._seat}> ").strip())

    def _hand_over(self) -> None:
        seat = self._session.state.player
        if self._seat:
            clear_screen()
        self._seat = None
        if ask(f"\nPass the keyboard to Player {seat}, who presses Enter. ").strip().casefold() == "quit":
            raise EOFError
        self._seat = seat

    def _catch_up(self) -> None:
        position, told = position_of(self._session.state), self._told.get(self._seat)
        lines = position.story(self._seat, self._detail, told) if told else position.story(self._seat, self._detail)
        say_wrapped(story.story_lines(lines))
        self._told[self._seat] = position.log_end

    def _show(self) -> None:
        view = position_of(self._session.state).view(self._seat, tidy=not self._detail)
        stress(f"\nThe table{': ' * bool(view['phases'])}{', '.join(view['phases']).replace('_', ' ')}", "title")
        say_wrapped(f"  {line}" for line in table_lines(view))
        stress(f"\nPlayer {self._seat}: {view['question'] or 'your choice'}", "question")
        say_wrapped(menu.menu_lines(view["choices"]))

    def _obey(self, typed: str) -> None:
        labels = [choice.label for choice in self._session.state.choices]
        word, _, rest = typed.removeprefix("/").partition(" ")
        index = menu.chosen(typed, labels)
        with suppress(IllegalChoice):
            index = index_of(self._session.state, typed) if index is None else index  # a group in another order
        if index is not None:
            self._session.choose(index)
        elif command := self._commands.get("help" if word == "?" else word.casefold()):
            command(rest.strip())
        else:
            mistake = f'"{typed}" is not on offer; {did_you_mean(typed, [*labels, *self._commands])}'.rstrip("; ")
            letters = "a" if len(labels) == 1 else f"a letter from a to {menu.letter(len(labels) - 1)}"
            advice = f'Type {letters}, or "help".'
            say_wrapped([f"{mistake}{'.' * (not mistake.endswith('?'))} {advice}" if typed else advice])

    def _card(self, name: str) -> None:
        model = model_of(self._session.game)
        if not name:
            names = names_in(position_of(self._session.state).view(self._seat))
        else:
            names = [each for each in model.rows if each.casefold() == name.casefold()]
            names = names or [each for each in model.rows if name.casefold() in each.casefold()]
        for each in names:
            say_wrapped(menu.face_lines(face_of(model, model.rows[each])))
        if not names:
            missing = f'There is no card called "{name}"; {did_you_mean(name, model.rows) or "try part of its name."}'
            say(missing if name else "No card is in sight.")

    def _hint(self, _: str) -> None:
        state = self._session.state
        index = hint(state)
        say(f"Hint: {menu.letter(index)}) {state.choices[index].label}")

    def _undo(self, _: str) -> None:
        session = self._session
        if not session.can_undo:
            say("There is nothing to undo.")
            return
        (chooser,) = session.answers_from(session.last_answer() or 0)
        if (
            chooser != self._seat
            and ask(f"That takes back Player {chooser}'s choice. Type yes to do so. ").strip() != "yes"
        ):
            return
        session.undo()
        self._told = {seat: min(told, position_of(session.state).log_end) for seat, told in self._told.items()}
        say("Undone.")

    def _save(self, name: str) -> None:
        try:
            path = Path(os.path.expanduser(name.strip("\"'"))) if name else self._usual_name()
            if path.exists() and not is_replay(path):
                raise UsageError(f'"{path}" is there already, and is not a saved game')
            self._session.replay().save(path)
        except (UsageError, OSError, ValueError) as error:
            say(f"Not saved: {error}")
            return
        self._saved = path, self._session.labels[:]
        say(f"Saved. To go on: {self._resuming(path)}")

    def _usual_name(self) -> Path:
        if self._saved:
            return self._saved[0]
        stem, number = ruleset_of(self._session.game).source.path.stem, 1
        while (path := Path(f"{stem}-{number}.json")).exists():
            number += 1
        return path

    def _keep(self) -> Path | None:
        try:
            return self._autosave.keep(self._session)
        except UsageError as error:
            if not self._has_warned:
                complain(f'warning: this game is not being kept, so type "save" before you stop: {error}')
            self._has_warned = True
            return None

    def _leave(self) -> None:
        is_saved = self._saved and self._saved[1] == self._session.labels
        if (path := self._keep()) and not is_saved:
            say(f"\nThe game is kept. To go on: {self._resuming(path)}")


def _quit(_: str) -> None:
    raise EOFError
