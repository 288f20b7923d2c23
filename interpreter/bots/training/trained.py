"""A trained bot, and the `.bot` file that keeps one. docs/bot-reference.md gives the format."""

from __future__ import annotations

import hashlib
import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from interpreter import limits
from interpreter.diagnostics import UsageError
from interpreter.game.ruleset import Ruleset
from interpreter.game.thinking.bot_specs import BotSpec, learned_bot
from interpreter.game.thinking.networks import BIAS_ROWS, COMMON_ROWS, ROW_WIDTH, Network, for_machine
from interpreter.language.model.declarations import (
    Container,
    Deck,
    DeckList,
    Model,
    Option,
    Routine,
    Variant,
    format_value,
)
from interpreter.support.english import counted
from interpreter.support.files import read_up_to, write_atomically

VERSION = 2
SUFFIX = ".bot"

_MAGIC = b"run-ruleset bot\n"
_DIGEST_BYTES = 32
_FORMS = "<i4", "<i4", "<i2"  # of a network's keys, biases and other weights
_MOST_NAMED = 3
_ALIKE, _RETITLED = 0.5, 0.9  # of two games' names


@attrs.frozen(eq=False, slots=False)
class Trained:
    """A panel of equally trained networks. They share the games of an experiment, and elsewhere the first plays.

    A bot that found nothing to learn has none, and picks at random.
    """

    networks: tuple[Network, ...]
    title: str
    players: int
    names: tuple[str, ...]  # of the game's pieces, zones, tracks and rules
    fingerprints: tuple[str, ...]  # of the rules that it was trained on
    settings: tuple[str, ...]  # those that differed among them, which it is told
    seed: int
    games: int  # that the first network has played
    finished: float  # the share of its training that it has had
    late_gain: float | None  # over the second half of that, where a win for a loss is 2
    trained_with: tuple[dict[str, str], ...]  # the settings of each version of the game; version 1 files have none
    challengers: tuple[Network, ...] = ()  # trained in another way, or against the first
    shared: float = 0.0  # how much of their training the networks have in common

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def spec(self, playouts: int | None = None, network: int = 0) -> BotSpec:
        if not self.networks:
            return BotSpec()
        if network not in self._for_machine:
            self._for_machine[network] = for_machine(self.networks[network])
        return learned_bot(self._for_machine[network], playouts)

    @cached_property
    def _for_machine(self) -> dict[int, Any]:
        return {}

    def misfit(self, model: Model) -> str:
        """Why it is not for this game; "" if it is."""
        own, theirs = set(self.names), set(names_in(model))
        likeness = len(own & theirs) / len(own | theirs) if own | theirs else 1.0
        if likeness < (_ALIKE if self.title == model.title else _RETITLED):
            other = "a very different version of it" if self.title == model.title else f'"{self.title}"'
            return f'is not for "{model.title}": it was trained on {other}'
        if self.players != model.seats:
            return f"was trained for {counted(self.players, 'player')}, and this game has {model.seats}"
        return ""

    def out_of_date(self, ruleset: Ruleset) -> str:
        """How it was trained on something other than these very rules and settings; "" if it was not."""
        if not self.trained_with:
            return "is too old to say which settings it was trained with, or how trainings differ"
        if ruleset.source.fingerprint not in self.fingerprints:
            return "was trained before the rules were edited"
        now = settings_in_words(ruleset)
        nearest = min(self.trained_with, key=lambda then: len(then.items() ^ now.items()))
        changes = [
            f"{name} was {nearest.get(name, 'as written')}, and is now {now.get(name, 'as written')}"
            for name in nearest | now
            if nearest.get(name) != now.get(name)
        ]
        return f"was trained under other settings ({'; '.join(changes[:_MOST_NAMED])})" if changes else ""


def settings_in_words(ruleset: Ruleset) -> dict[str, str]:
    """Each option and variant, and each cell that the run changed. A deck list goes by what it holds."""
    model = ruleset.model

    def words(option: Option, value: Any) -> str:
        if not (isinstance(value, Deck) and value.table):
            return format_value(model.plain(value, option.type))
        digest = hashlib.sha256(repr(DeckList.of(value).rows).encode(errors="replace")).hexdigest()[:10]
        return f"a list of {sum(copies for _, copies in value.rows):,} ({digest})"

    options = {each.name: ", ".join(words(each, value) for value in each.value) for each in model.every(Option)}
    cells = {name: format_value(each.value) for name, each in model.changed_cells.items() if each.value != each.usual}
    return options | {each.name: "on" if each.on else "off" for each in model.every(Variant)} | cells


def names_in(model: Model) -> tuple[str, ...]:
    declared = [each.name for each in model.names.values() if isinstance(each, Container | Routine)]
    return tuple(sorted({*declared, *model.rows}))


def is_bot(data: bytes) -> bool:
    return data.startswith(_MAGIC)


def write(bot: Trained, path: Path) -> None:
    write_atomically(path, as_bytes(bot))


def as_bytes(bot: Trained) -> bytes:
    header = {"version": VERSION, **attrs.asdict(bot, recurse=False)}
    for name, some in (("networks", bot.networks), ("challengers", bot.challengers)):
        header[name] = [{"inputs": len(each.keys), "scale": each.scale, "sharpness": each.sharpness} for each in some]
    parts = ((x.keys, x.weights[:BIAS_ROWS], x.weights[BIAS_ROWS:]) for x in (*bot.networks, *bot.challengers))
    arrays = (part.astype(form).tobytes() for three in parts for part, form in zip(three, _FORMS, strict=True))
    data = b"".join([_MAGIC, json.dumps(header).encode(), b"\n", *arrays])
    return data + hashlib.sha256(data).digest()


def read(path: Path) -> Trained:
    """Raises UsageError unless it is a whole bot."""
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f'"{path}" is not a file')
        data = read_up_to(path, limits.BOT_BYTES)
    except OSError as error:
        raise UsageError(f'the bot "{path}" cannot be read: {error.strerror}') from None
    if not is_bot(data):
        raise UsageError(f'"{path}" is not a bot; the train command makes one, with --output')
    if len(data) > limits.BOT_BYTES:
        raise UsageError(f'the bot "{path}" is too big: the limit is {limits.BOT_BYTES:,} bytes')
    line, _, arrays = data[len(_MAGIC) : -_DIGEST_BYTES].partition(b"\n")
    try:
        header = json.loads(line)
        if _checked(header["version"], int, 1) > VERSION:
            raise UsageError(f'the bot "{path}" is from a later version of this program; install that version')
        if hashlib.sha256(data[:-_DIGEST_BYTES]).digest() != data[-_DIGEST_BYTES:]:
            raise ValueError
        return _parsed(header, memoryview(arrays))
    except UsageError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UsageError(f'the bot "{path}" is damaged; copy it again, or train it again') from None


def _checked(value: Any, kind: type, least: float = -math.inf, most: float = math.inf) -> Any:
    size = len(value) if isinstance(value, list | str) else value
    if type(value) is not kind or not least <= size <= most:
        raise ValueError
    return value


def _parsed(header: dict[str, Any], arrays: memoryview) -> Trained:
    def texts(name: str) -> tuple[str, ...]:
        return tuple(_checked(each, str) for each in _checked(header[name], list))

    is_first = header["version"] == 1
    networks, own = [], _checked(header["networks"], list, is_first, limits.NETWORKS)
    for each in own + _checked(header.get("challengers", []), list, 0, limits.NETWORKS * bool(own)):
        inputs = _checked(each["inputs"], int, 0, limits.NETWORK_INPUTS)
        parts = []
        for form, size in zip(
            _FORMS, (inputs, BIAS_ROWS * ROW_WIDTH, (COMMON_ROWS - BIAS_ROWS + inputs) * ROW_WIDTH), strict=True
        ):
            parts.append(np.frombuffer(arrays, form, size))
            arrays = arrays[parts[-1].nbytes :]
        keys, weights = parts[0], np.concatenate(parts[1:], dtype=np.int32)
        if len(np.unique(keys[keys > 0])) != inputs:
            raise ValueError
        scale, sharpness = _checked(each["scale"], int, 1, 1 << 30), _checked(each["sharpness"], int, 1, 256)
        networks.append(Network(keys, weights.reshape(-1, ROW_WIDTH), scale, sharpness))
    if len(arrays):
        raise ValueError
    trained_with = [] if is_first else _checked(header["trained_with"], list)
    members = 1 if is_first else len(own)  # in version 1, the others had far less training
    if not all(type(each) is dict and all(type(value) is str for value in each.values()) for each in trained_with):
        raise ValueError
    return Trained(
        tuple(networks[:members]),
        _checked(header["title"], str, 0, limits.TEXT_LENGTH),
        _checked(header["players"], int, 1, limits.SEATS),
        texts("names"),
        texts("fingerprints"),
        texts("settings"),
        _checked(header["seed"], int),
        _checked(header["games"], int, 0, 1 << 62),
        _checked(header["finished"], float, 0, 1),
        None if header["late_gain"] is None else _checked(header["late_gain"], float, -1e12, 1e12),
        tuple(trained_with),
        tuple(networks[members:]),
        _checked(header.get("shared", 0.0), float, 0, 1),
    )
