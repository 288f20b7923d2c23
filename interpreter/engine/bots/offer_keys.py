"""Names an offer so that it can be found again in another world."""

from interpreter.engine.machine.state.accessors import offer_at, row_of, zone_of
from interpreter.engine.machine.state.chance import mix
from interpreter.engine.machine.state.layout import NOTHING, PIECE, ZONE, Cell, Code, Entry, Offer, Piece, Zone
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.state.zones import place_in_zone
from interpreter.engine.machine.subset import Cells, helper


@helper
def _name(code: Cells, rollout: Cells, piece: int) -> int:
    if piece < 0:
        return piece if piece == NOTHING else row_of(code, rollout, piece)
    zone = zone_of(rollout, piece)
    if rollout[piece + Piece.ROW] >= code[Code.ROWS]:
        return rollout[piece + Piece.ROW]
    which = rollout[piece + Piece.ROW] if chooser_knows(rollout, piece) else -place_in_zone(rollout, piece)
    return which * 8191 + (zone if zone < code[Code.PIECES] else rollout[rollout[zone + Zone.KEY] + Piece.SERIAL])


@helper
def offer_key(code: Cells, rollout: Cells, index: int) -> int:
    offer = offer_at(rollout, index)
    entry, item = rollout[offer + Offer.ENTRY], rollout[offer + Offer.VALUE]
    if code[entry + Entry.SHAPE] == PIECE:
        item = _name(code, rollout, item)
    elif code[entry + Entry.SHAPE] == ZONE and item >= code[Code.PIECES]:
        item = rollout[item + Zone.PLAN] * 8191 + rollout[rollout[item + Zone.KEY] + Piece.SERIAL]
    source = _name(code, rollout, rollout[offer + Offer.SOURCE])
    return mix(mix(item) + entry * 32 + rollout[Cell.PLAYER] + source * 524287) >> 1
