"""What a designer does in the studio, in real browsers. Run as: pytest -m studio"""

import io
import json
import os
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from PIL import Image
from playwright import sync_api

from interpreter.cli import main
from tests.cli.test_review import FAIR
from tests.tabletop import duel

pytestmark = pytest.mark.studio

expect = sync_api.Expect()
expect.set_options(timeout=90_000)

DUEL = {name: Path(duel.__file__).with_name(name).read_bytes() for name in ("duel.rules", "beasts.csv")}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, button, files):
    with page.expect_file_chooser() as picker:
        press(page, button)
    picker.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def bring(page, files):
    upload(page, "Open a zip or a rule file", {"game.zip": zipped(files)})
    return page.frame_locator("#table")


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


def files_of(page):
    with zipfile.ZipFile(downloaded(page, "Download").path()) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def type_at_the_end(page, text):
    page.locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def command(page, line):
    press(page, "Commands")
    page.fill("#line", line)
    press(page, "Run")
    page.wait_for_selector("#progress", state="hidden", timeout=400_000)
    return page.inner_text("#output")


def picture():
    Image.new("RGB", (30, 20), "red").save(data := io.BytesIO(), "png")
    return data.getvalue()


def test_a_shipped_game_is_played_through_an_edit_and_a_reload_with_no_network(studio, host, tmp_path):
    studio.get_by_role("button", name="Carrion Call").click()
    table = studio.frame_locator("#table")
    table.locator("button.choice").first.click()
    expect(table.locator("#log")).to_contain_text("Player 1 plays")
    played = table.locator("#log .choice", has_text="Player 1 plays").first.text_content()
    type_at_the_end(studio, 'show "Hand" per player = count(it.hand)\n')
    expect(table.locator("#scores")).to_contain_text("Hand")
    studio.evaluate("navigator.serviceWorker.ready")
    host.shutdown()
    host.server_close()
    studio.reload()
    expect(table.locator("#scores")).to_contain_text("Hand")
    expect(table.locator("#log")).to_contain_text(played.removesuffix("."))
    zipfile.ZipFile(downloaded(studio, "Download").path()).extractall(tmp_path)
    expect(studio.locator("#kept")).to_have_text("Saved, and downloaded.")
    result = CliRunner().invoke(main, [str(tmp_path / "carrion" / "carrion.rules"), "--seed", "1"])
    assert (result.exit_code, "Hand:" in result.stdout) == (0, True)


def test_the_tutorial_is_followed_with_the_editors_help(studio):
    press(studio, "Follow the tutorial")
    expect(studio.locator(".is-keyword").first).to_have_text("game")
    studio.locator(".is-name", has_text="hand_size").first.hover()
    expect(studio.locator(".help")).to_contain_text("option hand_size")
    type_at_the_end(studio, '\nexample "Mine":')
    studio.keyboard.type("\nexpect hand_s")
    expect(studio.locator("#problems")).to_contain_text('did you mean "hand_size"')
    expect(studio.locator(".cm-lintRange-error")).to_have_text("hand_s")
    expect(studio.get_by_role("option", name="hand_size")).to_be_visible()
    studio.wait_for_timeout(200)  # the editor takes no key as an answer to a list that has only just opened
    studio.keyboard.press("Tab")
    expect(studio.locator(".cm-activeLine")).to_have_text("expect hand_size")
    studio.keyboard.insert_text(" is 99\n")
    expect(studio.locator("#problems")).to_have_text("All is well.")

    studio.frame_locator("#manual").get_by_role("button", name="Run this").first.click()
    expect(studio.locator("#output")).to_contain_text("Player 1 draws 5, 6 and 7.")
    studio.locator(".cm-content").press("Control+Home")
    press(studio, "Test")
    press(studio, "Run the examples")
    expect(studio.locator("#tested")).to_contain_text("1 failed")
    studio.locator("#examples .error button").click()
    expect(studio.locator(".cm-activeLine")).to_contain_text("expect hand_size is 99")


def test_cards_are_typed_pasted_and_dropped_in(studio):
    table = bring(studio, DUEL | {"duel.rules": DUEL["duel.rules"].replace(b"text: text", b"image: text")})
    studio.select_option("#file", "beasts.csv")
    cells = "name\tcopies\tmight\timage\r\n" + "".join(f"Imp {n}\t1\t{n}\t\r\n" for n in range(7))
    studio.get_by_label("row 1, column 1").evaluate(
        """(box, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        cells,
    )
    expect(table.locator("#hand .card").first).to_contain_text("Imp")
    studio.get_by_label("row 8, column 1").fill("Imp, the last")
    expect(studio.locator("#kept")).to_contain_text("The only copy is in this browser")
    press(studio, "Text")
    expect(studio.locator(".cm-content")).to_contain_text('"Imp, the last",1,6,')

    book = openpyxl.Workbook()
    for row in (["name", "copies", "might", "image"], ["Ogre", 6, 2, "art.png"]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    rules = files_of(studio)["duel.rules"].replace(b".csv", b".xlsx")
    dropped = {"beasts.xlsx": data.getvalue(), "art.png": picture(), "duel.rules": rules}
    studio.evaluate(
        """(files) => {
          const dataTransfer = new DataTransfer();
          for (const name in files) dataTransfer.items.add(new File([Uint8Array.from(files[name])], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        {name: list(content) for name, content in dropped.items()},
    )
    expect(table.locator("#hand .card").first).to_contain_text("Ogre")
    expect(table.locator("#hand img").first).to_have_js_property("naturalWidth", 30)


def test_an_undo_in_the_grid_takes_back_only_what_was_done_there(studio):
    bring(studio, {"fete.rules": FAIR})
    type_at_the_end(studio, "# precious\n")
    press(studio, "Cards")
    studio.get_by_label("row 2, column 1").press_sequentially(" with a very long name")
    press(studio, "Take out row 3")
    expect(studio.get_by_label("row 3, column 1")).to_have_value("Drum")
    for _ in range(4):
        studio.keyboard.press("Control+z")
    expect(studio.get_by_label("row 2, column 1")).to_have_value("Bear")
    assert files_of(studio) == {"fete.rules": FAIR.encode() + b"# precious\n"}
    press(studio, "Versions")
    assert studio.locator(".versions li").count() <= 6


def test_edits_outlast_a_reload_and_a_second_tab_and_can_be_brought_back(studio):
    bring(studio, DUEL)
    type_at_the_end(studio, "# one\n")
    studio.reload()
    other = studio.context.new_page()
    other.goto(studio.url)
    type_at_the_end(other, "# two\n")
    expect(studio.locator(".cm-content")).to_contain_text("# one# two")
    studio.locator(".cm-content").press("Control+a")
    studio.keyboard.insert_text("# oops")
    expect(other.locator(".cm-content")).to_have_text("# oops")
    press(other, "Versions")
    other.get_by_role("button", name="Bring back").first.click()
    expect(studio.locator(".cm-content")).to_contain_text("# two")
    assert files_of(studio) == DUEL | {"duel.rules": DUEL["duel.rules"] + b"# one\n# two\n"}

    other.get_by_role("link", name="Projects").click()
    press(other, "Delete Duel")
    press(other, "Delete it")
    expect(studio.locator("#kept")).to_contain_text("NOT SAVED")
    type_at_the_end(studio, "# three\n")
    expect(studio.locator("#kept")).to_contain_text("Saved.")
    studio.reload()
    assert files_of(studio).keys() == DUEL.keys()


def test_an_edit_outlasts_a_killed_browser(browser, host, tmp_path):
    def started():
        context = browser.browser_type.launch_persistent_context(tmp_path, executable_path=shutil.which("chromium"))
        return context, context.new_page()

    _, page = started()
    page.goto(host.address)
    bring(page, DUEL)
    type_at_the_end(page, "# kept\n")
    expect(page.locator("#kept")).to_contain_text("Saved.")
    address = page.url
    os.kill(int(os.readlink(tmp_path / "SingletonLock").rpartition("-")[2]), signal.SIGKILL)
    (tmp_path / "SingletonLock").unlink()
    context, page = started()
    page.goto(address)
    assert files_of(page)["duel.rules"].endswith(b"# kept\n")
    context.close()


def test_projects_that_were_stored_with_version_1_open_whole(studio):
    studio.wait_for_selector("#games li")
    studio.evaluate(
        """async (text) => {
          const settled = (request, event) => new Promise((resume) => (request[event] = resume));
          studio = indexedDB.open("run-ruleset studio", 1);
          await settled(studio, "onsuccess");
          const change = studio.result.transaction(["projects", "edits"], "readwrite");
          change.objectStore("projects").add({ id: "old", name: "Old", main: "a.rules", downloaded: 0 });
          const edits = [[1, "a.rules", "#"], [1, "b.csv", "b"], [2.5, "a.rules", text], [3, "b.csv", null]];
          for (const [at, path, content] of edits) {
            const bytes = content && new TextEncoder().encode(content);
            change.objectStore("edits").add({ project: "old", at, path, bytes });
          }
          await settled(change, "oncomplete");
        }""",
        FAIR,
    )
    studio.reload()
    studio.get_by_role("button", name="Old a.rules").click()
    assert files_of(studio) == {"a.rules": FAIR.encode()}
    press(studio, "Versions")
    studio.get_by_role("button", name="Bring back").last.click()
    assert files_of(studio) == {"a.rules": b"#", "b.csv": b"b"}


def test_a_review_is_stopped_with_what_it_has_while_the_table_plays_on(studio):
    table = bring(studio, {"fete.rules": FAIR})
    press(studio, "Review")
    press(studio, "Review the game")
    report = studio.frame_locator("#report")
    expect(report.locator("#checks")).to_contain_text("Examples passed: 1 of 1")
    expect(studio.locator("#task")).not_to_have_text("Starting the review")
    press(studio, "Play")
    table.get_by_role("button", name="Rest").click()
    expect(table.locator("#log")).to_contain_text("Player 1 rests")
    press(studio, "Stop")
    press(studio, "Review")
    expect(studio.locator("#reviewed")).to_contain_text("Stopped")
    expect(report.locator("#findings")).to_contain_text("not finished")
    studio.select_option("#bot", "greedy")
    press(studio, "Review the game")
    expect(studio.locator("#reviewed")).to_have_text("The review is finished.")
    expect(report.locator("#winning")).to_be_visible()


def test_a_seed_gives_the_same_results_as_the_installed_program(studio, tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)
    Path("fete.rules").write_text(FAIR)
    bring(studio, {"fete.rules": FAIR})
    for line in (
        "train fete.rules --games 1000 --seed 1 --output mine.bot",
        "simulate fete.rules --bots mine.bot --games 500 --seed 1 --json",
        "simulate carrion --bots greedy --games 100 --seed 4000000000 --json",
        "review fete.rules --bots greedy --games 2000 --seed 1 --json",
    ):
        there, here = command(studio, line), CliRunner().invoke(main, line.split())
        assert here.exit_code == 0
        if "--json" in line:
            found = (json.JSONDecoder().raw_decode(x[x.index("{") :], 0)[0] for x in (there, here.stdout))
            first, second = (
                json.loads(json.dumps(x | {"seconds": 0}), parse_float=lambda n: round(float(n), 8)) for x in found
            )
            assert first == second


def test_a_shared_game_plays_from_disk_on_a_phone_and_a_strangers_words_stay_words(studio, tmp_path):
    markup = "</script><img src=x onerror=alert(1)><b id=bold>"
    script = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><script>alert(2)</script></svg>'
    rules = DUEL["duel.rules"].decode().replace("text: text", "image: text").replace("Duel", markup)
    sheet = f"name,copies,might,image\n{markup},6,1,art.svg\n"
    upload(studio, "Open a zip or a rule file", {"bad.zip": zipped({"../cache/duel.rules": rules})})
    expect(studio.locator("dialog")).to_contain_text("not a plain path")
    press(studio, "Close")
    bring(studio, {"duel.rules": rules, "beasts.csv": sheet, "art.svg": script, "<b id=bold>.txt": "My secret plans"})
    for name in ("art.svg", "beasts.csv", "<b id=bold>.txt"):
        studio.select_option("#file", name)
    press(studio, "Share")
    expect(studio.locator("dialog h2")).to_contain_text(markup)
    press(studio, "Train a bot first")
    studio.get_by_role("button", name="Make the file").wait_for(timeout=400_000)
    downloaded(studio, "Make the file").save_as(tmp_path / "duel.html")
    assert studio.locator("#bold").count() == 0
    assert (tmp_path / "duel.html").stat().st_size < 15_000_000

    friend = studio.context.new_page()
    friend.set_viewport_size({"width": 390, "height": 720})
    studio.context.set_offline(True)
    friend.goto((tmp_path / "duel.html").as_uri())
    expect(friend.locator("#hand img").first).to_have_js_property("naturalWidth", 30)
    expect(friend.locator("#scores")).to_contain_text("learned bot")
    friend.locator("button.choice").first.click()
    press(friend, "Boast")
    expect(friend.locator("#prompt.over")).to_be_visible()
    assert (friend.inner_text("h1"), friend.locator("#bold").count(), friend.inner_text("#notice")) == (markup, 0, "")
    shared = friend.evaluate("JSON.parse(atob(document.querySelector('[data-part=game]').textContent)).files")
    assert [path for path, _ in shared if "project" in path] == [
        f"project/{x}" for x in ("art.svg", "beasts.csv", "duel.rules")
    ]


def test_it_opens_and_plays_in_firefox(host):
    words = ["node", Path(__file__).with_name("firefox.mjs"), shutil.which("firefox-esr"), host.address]
    done = subprocess.run(words, capture_output=True, text=True)
    assert "Player 1 plays" in done.stdout, done.stderr
