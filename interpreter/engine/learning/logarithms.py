"""Written out, since the machine has no C library."""

from interpreter.engine.machine.subset import helper, inlined

_LOG_OF_2 = 0.6931471805599453
_MOST_HALVINGS = 62


@helper
@inlined
def exp(power: float) -> float:
    """Of a number that is not above 0."""
    halvings = int(min(0.5 - power / _LOG_OF_2, _MOST_HALVINGS + 1.0))
    rest, total = power + halvings * _LOG_OF_2, 1.0
    for term in range(12, 0, -1):
        total = 1 + total * rest * (1 / term)
    return total / (1 << halvings) if 0 <= halvings <= _MOST_HALVINGS else 0.0


@helper
def log(number: float) -> float:
    """Of one that is not below 1."""
    halvings = 0
    while number > 1.4 and halvings < _MOST_HALVINGS:
        number, halvings = number / 2, halvings + 1
    ratio, total = (number - 1) / (number + 1), 0.0
    for term in range(19, 0, -2):
        total = 1 / term + total * ratio * ratio
    return 2 * ratio * total + halvings * _LOG_OF_2
