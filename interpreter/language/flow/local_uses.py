"""Which lines of a block treat a local's pieces as particular copies, and which may disturb a zone."""

from bisect import bisect_left
from collections.abc import Hashable

import attrs

from interpreter.language.flow.piece_flow import PieceFlow
from interpreter.language.model import nodes
from interpreter.language.model.nodes import Block, Choose, Local, Menu, Stmt, blocks_of, declared_by

_DISTURBING = (nodes.Move, nodes.Draw, nodes.Shuffle, nodes.Create, nodes.Run, Choose, Menu)


@attrs.define
class BlockUses:
    """Lines are given by their indexes. A line counts as doing all that its own blocks do."""

    using: dict[Local, list[int]] = attrs.Factory(dict)
    disturbing: list[int] = attrs.Factory(list)
    declared: set[Local] = attrs.Factory(set)

    def next_use(self, local: Local, start: int) -> int | None:
        lines = self.using.get(local, [])
        return lines[bisect_left(lines, start)] if lines and lines[-1] >= start else None

    def is_disturbed(self, start: int, end: int) -> bool:
        return bisect_left(self.disturbing, start) < bisect_left(self.disturbing, end)


class LocalUses:
    """It holds only until the flow takes in more routines."""

    def __init__(self, flow: PieceFlow) -> None:
        self._reads = flow.reads
        self._telling: set[Hashable] = flow.telling
        self._blocks: dict[int, BlockUses] = {}  # by id, since to hash a block is to go through it

    def by_line(self, line: Stmt) -> list[Local]:
        """Not by its blocks."""
        return [local for local, sinks in self._reads[line] if any(sink in self._telling for sink, _ in sinks)]

    def in_block(self, lines: Block) -> BlockUses:
        if id(lines) not in self._blocks:
            found = self._blocks[id(lines)] = BlockUses()
            for index, line in enumerate(lines):
                used, disturbs = set(self.by_line(line)), isinstance(line, _DISTURBING)
                found.declared.update(declared_by(line))
                for inner in map(self.in_block, blocks_of(line)):
                    used.update(inner.using)
                    found.declared |= inner.declared
                    disturbs = disturbs or bool(inner.disturbing)
                for local in used:
                    found.using.setdefault(local, []).append(index)
                if disturbs:
                    found.disturbing.append(index)
        return self._blocks[id(lines)]
