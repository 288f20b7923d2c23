"""Makes the pictures in docs/images/. It needs the `dev` extra, and Chromium on the path.

python scripts/pictures.py
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
COMMAND = [sys.executable, "-m", "interpreter"]
WIDTH, HEIGHT = 1280, 800
CHOICES_MADE = 4


def table(page: Page) -> None:
    command = [*COMMAND, "serve", "carrion", "--seed", "3", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(server.stdout.readline().split()[-1])
            for _ in range(CHOICES_MADE):
                button = page.wait_for_selector("button.choice", timeout=120_000)
                assert button
                button.click()
                button.wait_for_element_state("hidden")
            page.wait_for_selector("button.choice")
            page.mouse.move(0, 0)
            save(page, "table.png")
        finally:
            server.terminate()


def report(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = "simulate carrion.rules --bots greedy --games 2000 --seed 1 --report report.html"
        environment = os.environ | {"PYTHONPATH": str(IMAGES.parents[1])}
        subprocess.run([*COMMAND, *line.split()], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        page.goto((Path(folder) / "report.html").as_uri())
        save(page, "report.png")


def save(page: Page, name: str) -> None:
    """With 256 colours, which makes the file a third of the size."""
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(kmeans=1).save(IMAGES / name, optimize=True)
    print(IMAGES / name)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for picture in (table, report):
            picture(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, reduced_motion="reduce"))


if __name__ == "__main__":
    main()
