"""Exit statuses, and the messages that go with them."""

from collections.abc import Iterator
from contextlib import contextmanager

from interpreter.diagnostics import RulesError, UsageError
from interpreter.display.console import complain, show_diagnostics
from interpreter.game.state import RuleFailure

BAD_RULES = 1
BAD_CALL = 2
INTERRUPTED = 130


@contextmanager
def errors_shown() -> Iterator[None]:
    """Turns what a user can cause into a message and an exit status."""
    try:
        yield
    except RulesError as error:
        show_diagnostics(error.diagnostics)
        raise SystemExit(BAD_RULES) from None
    except RuleFailure as failure:
        complain(str(failure))
        raise SystemExit(BAD_RULES) from None
    except UsageError as error:
        complain(f"error: {error}")
        raise SystemExit(BAD_CALL) from None
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    except BrokenPipeError:
        raise  # click ends quietly on this
    except OSError as error:
        complain(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        raise SystemExit(BAD_CALL) from None
