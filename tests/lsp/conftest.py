import asyncio
import os
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path

from tests.paths import ROOT

SERVER = "from interpreter.cli import main; main(['lsp'])"


@pytest_lsp.fixture(
    scope="module",
    loop_scope="module",
    config=pytest_lsp.ClientServerConfig(
        [sys.executable, "-c", SERVER], server_env={**os.environ, "PYTHONPATH": str(ROOT)}
    ),
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(pytest_lsp.client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


class Editor:
    """Files in a folder, seen through a real client. In a text to look for, ‸ marks the cursor."""

    def __init__(self, client, folder):
        self.client, self.folder, self.texts = client, folder, {}

    def uri(self, name):
        return (self.folder / name).as_uri()

    def save(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode("utf-8-sig")

    def type(self, name, text=None):
        text = self.text(name) if text is None else text
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(version=2, uri=self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(self.uri(name), "run-ruleset", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def at(self, name, marked):
        text = self.text(name)
        before = text[: text.index(marked.replace("‸", "")) + marked.index("‸")]
        position = types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)
        return {"text_document": self.document(name), "position": position}

    def name(self, uri):
        return Path(os.path.relpath(to_fs_path(uri), self.folder)).as_posix()

    def offset(self, name, position):
        lines = self.text(name).split("\n")
        start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position.line]) + len(start)

    def covered(self, name, range):
        return self.text(name)[self.offset(name, range.start) : self.offset(name, range.end)]

    def applied(self, name, edits):
        text = self.text(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            text = (
                text[: self.offset(name, edit.range.start)] + edit.new_text + text[self.offset(name, edit.range.end) :]
            )
        return text

    async def problems(self, name):
        """The next that are published for this file."""
        self.client.diagnostics.pop(self.uri(name), None)
        async with asyncio.timeout(15):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.01)
        return list(self.client.diagnostics[self.uri(name)])


GAME = """\
game "Duel"
players 2
use "parts/more.rules"

# Cards dealt to <b>each</b> player.
option hand_size = 2 from 1 to 5
values Suit: red, green, deep_blue

kind Card:
    suit: Suit
    # What it counts for.
    rank: number
    effect: rule(who: player)

deck pack of Card:
    | name          | suit                  | Rank | copies    | effect                 |
    | {suit} {rank} | each red to Deep Blue | 1    | hand_size | add 1 to who.score     |
    | Joker         | green                 | 9    | 1         | add bonus to who.score |

zone stock: hidden
zone hand per player: private
track score per player = 0

formula strength(c: Card) = c.rank

play:
    create pack in stock
    shuffle stock
    for each p in players: turn(p)

# One card each.
rule turn(p: player):
    draw hand_size from stock to p.hand
    p chooses card from p.hand where card.suit is not red
    let gain = strength(card)
    say "{p} gains {gain}"
    add gain to p.score
    card.effect(p); expect p.score > 0
"""

PART = """\
formula bonus = hand_size + 1

after turn(p):
    if any(p.hand as c where c.rank > 5 and c.name is "Joker"): add 1 to p.score
"""


@pytest.fixture
def editor(client, tmp_path):
    editor = Editor(client, tmp_path)
    editor.save("duel.rules", GAME)
    editor.save("parts/more.rules", PART)
    editor.type("duel.rules")
    yield editor
    for name in list(editor.texts):
        editor.close(name)
