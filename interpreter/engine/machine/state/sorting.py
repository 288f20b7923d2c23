"""A stable sort of items by keys, both in the state. Addresses are of the first item, not of a length."""

from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.subset import Cells, helper

_RUN = 16


@helper
def insertion_sort(cells: Cells, items: int, keys: int, count: int) -> None:
    for i in range(1, count):
        item, key = cells[items + i], cells[keys + i]
        at = i
        while at > 0 and cells[keys + at - 1] > key:
            cells[items + at] = cells[items + at - 1]
            cells[keys + at] = cells[keys + at - 1]
            at -= 1
        cells[items + at] = item
        cells[keys + at] = key


@helper
def sort_by_keys(cells: Cells, items: int, keys: int, count: int) -> None:
    """Uses the 2 * count cells after the keys."""
    in_order = 1
    while in_order < count and cells[keys + in_order - 1] <= cells[keys + in_order]:
        in_order += 1
    if in_order >= count:
        return
    for start in range(0, count, _RUN):
        insertion_sort(cells, items + start, keys + start, min(_RUN, count - start))
    merged_items, merged_keys = keys + count, keys + 2 * count
    width = _RUN
    while width < count:
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for at in range(start, end):
                if right == end or (left < middle and cells[keys + left] <= cells[keys + right]):
                    taken = left
                    left += 1
                else:
                    taken = right
                    right += 1
                cells[merged_items + at] = cells[items + taken]
                cells[merged_keys + at] = cells[keys + taken]
        copy_cells(cells, items, merged_items, count)
        copy_cells(cells, keys, merged_keys, count)
        width *= 2
