import threading

import pytest

import interpreter
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.server import Server, listen
from interpreter.tabletop.web.shared_session import SharedSession
from tests.tabletop import duel


@pytest.fixture
def rules(tmp_path, own_cache):
    return duel.copy_to(tmp_path)


@pytest.fixture
def serve():
    """Starts a real server, and gives its address and its desk."""
    running = []

    def start(rules, seats=("human", "random"), seed=duel.SEED):
        shared = SharedSession(Session(interpreter.load(rules), seats, seed))
        server = Server(shared, listen(0))
        running.append((server, threading.Thread(target=server.serve_forever)))
        running[-1][1].start()
        return server.address, shared

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


@pytest.fixture
def page(browser):
    """Any script error, or anything that the content security policy blocks, fails the test."""
    page, errors = browser.new_page(viewport={"width": 900, "height": 600}, reduced_motion="reduce"), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: said.type == "error" and "Failed to load" not in said.text and errors.append(said))
    yield page
    page.close()
    assert errors == []
