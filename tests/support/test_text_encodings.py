import codecs
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter.diagnostics import RulesError
from interpreter.support.text_encodings import decode

TEXT = "name;text\nKrähe;„Spaß“ für 3 €\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        codecs.BOM_UTF8 * 2 + TEXT.encode(),
        *(TEXT.replace("\n", end).encode() for end in ["\r\n", "\r", "\r\r\n", "\u2028", "\x85"]),
        unicodedata.normalize("NFD", TEXT).encode(),
        TEXT.encode() + b"\x1a",
        TEXT.encode() + b"\x1a\r\n",
    ],
)
def test_every_way_of_saving_gives_the_same_text(data):
    assert decode(data, "f") == TEXT


@pytest.mark.parametrize(
    ("data", "id", "line", "column"),
    [
        ("name\nKılıç\n".encode("cp1254"), "not-utf8", 2, 2),
        ("a\r\nKrähe\r\n".encode() + "Späher".encode("cp1252"), "not-utf8", 3, 3),
        (codecs.BOM_UTF8 + "Späher".encode("cp1252"), "not-utf8", 1, 3),
        ("name\n".encode("utf-16"), "not-utf8", 1, 1),
        ("name\n".encode("utf-16-le"), "not-utf8", 1, 2),
        (b"{\\rtf1 3 Crow}", "not-text", 1, 1),
        (("a\nb" + "\u0301\u0323" * 16).encode(), "not-text", 2, 2),
    ],
)
def test_what_is_not_utf8_text_is_refused_at_its_place(data, id, line, column):
    with pytest.raises(RulesError) as refusal:
        decode(data, "f")
    assert [(d.file, d.id, d.line, d.column) for d in refusal.value.diagnostics] == [("f", id, line, column)]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([b"", codecs.BOM_UTF8]), st.binary())
def test_any_bytes_give_clean_text_or_an_error(mark, data):
    try:
        text = decode(mark + data, "f")
    except RulesError as error:
        assert str(error).startswith("f:")
    else:
        assert unicodedata.is_normalized("NFC", text)
        assert not set(text) & set("\r\0\ufeff")
