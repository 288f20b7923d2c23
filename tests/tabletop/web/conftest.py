import threading

import pytest

import interpreter
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.links import Links
from interpreter.tabletop.web.server import Server, address_of, listen
from interpreter.tabletop.web.shared_session import SharedSession
from tests.tabletop import duel


@pytest.fixture
def rules(tmp_path, own_cache):
    return duel.copy_to(tmp_path)


@pytest.fixture
def serve():
    """Starts a real server, and gives the designer's link and the table."""
    running = []

    def start(rules, seats=("human", "random"), seed=duel.SEED, share=False):
        shared, listener = SharedSession(Session(interpreter.load(rules, players=len(seats)), seats, seed)), listen(0)
        links = Links({}, address_of(listener))
        shared.links = (lambda: links.listed(shared.session.people)) if share else None
        server = Server(shared, listener, links)
        running.append((server, threading.Thread(target=server.serve_forever)))
        running[-1][1].start()
        return links.own, shared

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


class Person:
    """With a browser of their own."""

    def __init__(self, browser, link):
        context = browser.new_context(reduced_motion="reduce", ignore_https_errors=True)
        self.page, self.requests, self.errors = context.new_page(), [], []
        self.page.on("requestfinished", lambda request: self.requests.append(request))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(link)
        self.page.wait_for_selector("body[data-revision]")

    def was_sent(self):
        assert not any("#" in each.url + each.headers.get("referer", "") for each in self.requests)
        return "".join(each.response().text() for each in self.requests if "/api/" in each.url)


@pytest.fixture
def join(browser):
    people = []
    yield lambda link: people.append(Person(browser, link)) or people[-1]
    for person in people:
        person.page.context.close()
    assert [error for person in people for error in person.errors] == []
