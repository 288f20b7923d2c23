"""Tells the reports and deck lists that this program wrote from a user's other files."""

import hashlib

_PAGE_START = b"<!doctype html>"
_PAGE_MARKS = b"style-src 'unsafe-inline'; script-src 'sha256-", b'<p class="kicker">', b'<section id="findings">'


def is_report(data: bytes) -> bool:
    return data.startswith(_PAGE_START) and all(mark in data for mark in _PAGE_MARKS)


def sealed(deck_list: bytes) -> bytes:
    """With a last line that no longer fits once somebody has edited the list."""
    return deck_list + f"# Found by tournament --discover ({hashlib.sha256(deck_list).hexdigest()[:8]})\n".encode()


def is_found_deck(data: bytes) -> bool:
    data = data.replace(b"\r\n", b"\n")
    return sealed(data[: data.rfind(b"#")]) == data
