"""Text in the encodings that came before Unicode, where nothing but the text says which one it is."""

import re
from itertools import islice

_SAMPLE_BYTES = 65_536
# Encodings of European letters, which charset-normalizer can hardly tell apart on a short text.
_LATIN = ("cp1250", "cp1254", "cp1257", "mac_roman", "cp850")
_OTHER_SCRIPTS = ("cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp874")
_EAST_ASIAN = ("cp932", "gb18030", "cp949", "cp950")
_LEAST_EAST_ASIAN_BYTES = 24

# The UTF-8 of accented letters, curly quotes, symbols and emoji, which is gibberish in Windows-1252.
_SURELY_UTF8 = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|[\xe2\xef][\x80-\xbf]{2}|\xf0\x9f[\x80-\xbf]{2}")
_PUNCTUATION = "’‘´`–—…·•×\xa0\xad"  # which may stand inside a word


def is_partly_utf8(data: bytes) -> bool:
    """Whether bytes that are not UTF-8 as a whole hold more of it than chance would give."""
    text = data.decode("utf-8", "surrogateescape")
    bad = len(text) - len(data.decode("utf-8", "ignore"))
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    if good > 2 * bad:
        return True
    return _SURELY_UTF8.search(data) is not None and not _is_another_script(_sample(data))


def read(data: bytes) -> str | None:
    """Windows-1252, unless that gives gibberish. None if no other encoding clearly fits."""
    western = _decoded(data, "cp1252")
    sample = _sample(data)
    if _is_another_script(sample):
        return _best_guess(data, sample, _OTHER_SCRIPTS + _EAST_ASIAN)
    if western is not None:
        odd = _odd_characters(sample.decode("cp1252"))
        if odd * 5 < _high_bytes(sample):
            return western
        if odd == 1:  # too little to go on, either way
            return None
    plausible = {text: name for name in _LATIN if (text := _decoded(sample, name)) and not _odd_characters(text)}
    if len(plausible) == 1:
        return _decoded(data, *plausible.values())
    return _best_guess(data, sample, tuple(plausible.values())) if plausible else None


def name_of(data: bytes) -> str | None:
    """An encoding in which the data says what `read` takes it to say."""
    text, names = read(data), ("cp1252", *_LATIN, *_OTHER_SCRIPTS, *_EAST_ASIAN)
    return next((name for name in names if text and _decoded(data, name) == text), None)


def _sample(data: bytes) -> bytes:
    """The lines that tell encodings apart."""
    lines = re.finditer(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+[^\r\n]+", data)
    return b"\n".join(line[0] for line in islice(lines, _SAMPLE_BYTES))[:_SAMPLE_BYTES]


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _high_bytes(sample: bytes) -> int:
    return len(sample) - len(sample.decode("ascii", "ignore"))


def _is_another_script(sample: bytes) -> bool:
    """Western text has an accent here and there; other scripts have whole words of high bytes."""
    runs = re.findall(rb"[\x80-\xff]{3,}|(?:[\x81-\x9f][\x40-\x7e\x80-\xfc]){3,}", sample)
    # Rows of dots or dashes, and French quotes with their spaces, are runs too.
    in_words = sum(len(run) for run in runs if len(set(run) - set(b"\xa0\xab\xbb\x85\x91\x92\x93\x94\x96\x97")) > 2)
    return in_words * 2 > _high_bytes(sample)


def _odd_characters(text: str) -> int:
    """How many characters outside ASCII stand where no writer would put them."""
    odd = 0
    for match in re.finditer(r"[^\0-\x7f]", text):
        at = match.start()
        before, character, after = text[at - 1 : at], text[at], text[at + 1 : at + 2]
        if character.isalpha():
            odd += character.isupper() and before.islower() and not text.endswith(("Mc", "Mac"), 0, at)
        elif character not in _PUNCTUATION:
            odd += (before.isalpha() and after.isalpha()) or "\u2500" <= character <= "\u25a0"
    return odd


def _best_guess(data: bytes, sample: bytes, encodings: tuple[str, ...]) -> str | None:
    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE_BYTES else sample
    matches = list(from_bytes(whole_lines, cp_isolation=list(encodings), preemptive_behaviour=False))
    if not matches:
        return None
    best, *others = matches
    if best.encoding in _EAST_ASIAN:
        rivals = [match for match in others if match.encoding in _EAST_ASIAN and match.chaos < best.chaos + 0.02]
        is_clear = not rivals and _high_bytes(sample) >= _LEAST_EAST_ASIAN_BYTES
    else:
        is_clear = best.coherence >= 0.15 + max((match.coherence for match in others), default=0.1)
    return _decoded(data, best.encoding) if is_clear else None
