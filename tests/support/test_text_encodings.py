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
        *(TEXT.encode(name) for name in ["utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
        *(("\ufeff" + TEXT).encode(name) for name in ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
        codecs.BOM_UTF8 * 2 + TEXT.encode(),
        *(TEXT.replace("\n", end).encode() for end in ["\r\n", "\r", "\r\r\n", "\u2028", "\x85"]),
        unicodedata.normalize("NFD", TEXT).encode(),
        TEXT.encode() + b"\x1a",
        TEXT.encode("cp1252") + b"\x1a\r\n",
        TEXT.encode("utf-16") + b"\x1a",
    ],
)
def test_every_way_of_saving_gives_the_same_text(data):
    assert decode(data, "f") == TEXT


@pytest.mark.parametrize(
    "text", ["", "é", "«\xa0été\xa0»", "Ação", "3×Robin ½ £5", "Þórður", "hääyö", "l’été", "McÉwan", "Fuß“ und Bär"]
)
def test_short_western_text_is_windows_1252(text):
    assert decode(text.encode("cp1252"), "f") == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "name;text\nВорон;Возьмите две карты из колоды\nСокол;Сбросьте одну карту\n"),
        ("cp1250", "name;text\nŻołnierz;Dobierz dwie karty i odrzuć jedną\nKsiążę;Każdy gracz odkłada kartę\n"),
        ("cp932", "name,text\nカラス,カードを二枚引く\n騎士,手札を一枚捨てる\n"),
        ("mac_roman", "name\nÉpée\nCorbeau légendaire\n"),
        ("utf-16-le", "name\nВорон\nСокол\n"),
    ],
)
def test_text_that_is_plainly_something_else(encoding, text):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("data", "id", "line", "column"),
    [
        ("a\r\nKrähe\r\n".encode() + "Späher".encode("cp1252"), "mixed-encodings", 3, 3),
        ("a\n乌鸦骑士\n".encode() + b"\xe4\n", "mixed-encodings", 3, 1),
        (codecs.BOM_UTF8 + "Späher".encode("cp1252"), "mixed-encodings", 1, 3),
        ("a\nbc".encode("utf-16")[:-1], "mixed-encodings", 2, 2),
        ("name\nМаг\n".encode("cp1251"), "unknown-encoding", 2, 1),
        ("name\nKrähe\n".encode("mac_roman"), "unknown-encoding", 2, 3),
        (b"one\ntw\0o\n", "not-text", 2, 3),
        (b"%PDF-1.7", "not-text", 1, 1),
        (("a\nb" + "\u0301\u0323" * 16).encode(), "not-text", 2, 2),
    ],
)
def test_what_cannot_be_told_is_refused_at_its_place(data, id, line, column):
    with pytest.raises(RulesError) as refusal:
        decode(data, "f")
    assert [(d.file, d.id, d.line, d.column) for d in refusal.value.diagnostics] == [("f", id, line, column)]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE]), st.binary())
def test_any_bytes_give_clean_text_or_an_error(mark, data):
    try:
        text = decode(mark + data, "f")
    except RulesError as error:
        assert str(error).startswith("f:")
    else:
        assert unicodedata.is_normalized("NFC", text)
        assert not set(text) & set("\r\0\ufeff")
