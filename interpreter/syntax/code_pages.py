"""Text in the encodings that came before Unicode."""


def is_partly_utf8(data: bytes) -> bool:
    return not data.decode("utf-8", "ignore").isascii()


def read(data: bytes) -> str | None:
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None
