"""Runs the code blocks of README.md and docs/, each page from the top, in a scratch folder of its own.

A block's opening line names its language, and may go on with markers, as in ```rules add=duel.rules draft

rules            It must load, and its examples must pass.
    use=F        It is checked as if it began with `use "F"`: for a fragment of a game, shipped or saved above.
    from=F       It is not run, but must be a quotation from F, in the scratch folder or the repository.
    draft        With file= or add=: it must fail, and the next add= to that file takes its place.
console          Each `$ run-ruleset …` line is run, and must exit with 0. If output is shown below it, that must be
                 all of its output, standard error included. `...` stands for any text, or alone for any lines;
                 keep it for excerpts, timings and paths. Output that is only `...` is an error.
    fails        The commands must exit with 1 or 2.
    norun        For servers, installs and long runs. Only checks that each run-ruleset command and flag exists.
sh               The same as `console norun`, with no prompts and no output.
python           It is executed, sharing its names with the page's other blocks. With `>>>` it is a doctest.
    norun        It is only compiled.
anything else    (text, csv, json…) It is not run. A block with no language is an error.

Any block may have file=F, which saves it in the scratch folder, or add=F, which appends it to a file there.

Every relative link must lead to a file of the repository, and every #anchor to a heading in it.
"""

import doctest
import re
import shlex
import textwrap
from pathlib import Path
from typing import NamedTuple

import click
import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.game.examples import run_examples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
MARKERS = {"file", "add", "use", "from", "draft", "fails", "norun"}
SHELL_SIGNS = {"|", "||", "&", "&&", ";", ">", ">>", "<"}
COMPILING = re.compile(r"Compiling the game machine\..*\n")  # said once, by whichever command comes first
CODE_SPAN = re.compile(r"`[^`\n]*`")
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)")
HEADING = re.compile(r"^#+ +(.*?) *$", re.MULTILINE)


class Block(NamedTuple):
    line: int
    language: str
    markers: dict
    text: str


def blocks_in(markdown):
    for found in FENCE.finditer(markdown):
        language, *words = found[3].split() or [""]
        markers = dict(word.partition("=")[::2] for word in words)
        yield Block(markdown.count("\n", 0, found.start()) + 1, language, markers, textwrap.dedent(found[4]))


class Page:
    def __init__(self, name):
        self.name, self.python_names, self.before_draft = name, {"__name__": "__main__"}, {}

    def run(self, markdown):
        for block in blocks_in(markdown):
            try:
                self.run_block(block)
            except Exception as error:
                error.add_note(f"in the block at {self.name}:{block.line}")
                raise

    def run_block(self, block):
        assert block.language, "name the block's language; use `text` for what is not code"
        assert block.markers.keys() <= MARKERS, "unknown marker"
        saved = self.save(block)
        if quoted := block.markers.get("from"):
            source = Path(quoted) if Path(quoted).exists() else ROOT / quoted
            assert re.search(pattern_of(block.text), source.read_text(encoding="utf-8")), f"this is not in {quoted}"
        elif block.language == "rules":
            problems = problems_in(block, saved)
            assert bool(problems) == ("draft" in block.markers), "\n".join(problems) or "this draft has no fault"
        elif block.language in ("console", "sh", "bash", "shell"):
            run_commands(block)
        elif block.language in ("python", "pycon"):
            self.run_python(block)

    def save(self, block):
        name = block.markers.get("file") or block.markers.get("add")
        if not name:
            return None
        path, earlier = Path(name), ""
        if "add" in block.markers:
            earlier = self.before_draft.pop(name, None) or path.read_text(encoding="utf-8") + "\n"
        if "draft" in block.markers:
            self.before_draft[name] = earlier
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(earlier + block.text, encoding="utf-8")
        return path

    def run_python(self, block):
        if block.text.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(block.text, {}, self.name, self.name, block.line)
            test.globs, report = self.python_names, []
            if "norun" not in block.markers:
                doctest.DocTestRunner(False, False, doctest.ELLIPSIS).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            return
        code = compile("\n" * block.line + block.text, self.name, "exec")
        if "norun" not in block.markers:
            exec(code, self.python_names)


def problems_in(block, saved):
    heading = f'use "{block.markers["use"]}"\n' if "use" in block.markers else ""
    try:
        game = interpreter.load(saved) if saved else interpreter.loads(heading + block.text)
    except interpreter.RulesError as error:
        return [str(error)]
    return [f"{trial.title}\n{trial.failure}" for trial in run_examples(game) if trial.failure]


def pattern_of(shown):
    lines = (line.rstrip() for line in shown.strip("\n").splitlines())
    return "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"
        for line in lines
    )


def run_commands(block):
    text = block.text.replace("\\\n", " ")
    if block.language == "console":
        assert text.startswith("$ "), "a console block starts with a prompt"
        commands = [part.partition("\n")[::2] for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]
    else:
        commands = [(line, "") for line in text.splitlines()]
    for command, shown in commands:
        lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = list(lexer)
        if block.language != "console" or "norun" in block.markers:
            check_flags(words)
            continue
        assert words[0] == "run-ruleset" and not SHELL_SIGNS & set(words), f"mark this block norun: {command}"
        result = CliRunner().invoke(main, words[1:], prog_name="run-ruleset", catch_exceptions=False)
        assert result.exit_code in ((1, 2) if "fails" in block.markers else (0,)), f"{command}\n{result.output}"
        output = COMPILING.sub("", result.output)
        assert shown.strip() != "...", f"show what it prints: {command}\n{output}"
        assert not shown.strip() or re.fullmatch(pattern_of(shown) + r"\n*", output), f"{command}\n{output}"


def check_flags(words):
    """Of each call of run-ruleset in a line of shell."""
    context = click.Context(main)
    for start, word in enumerate(words):
        is_program = start == 0 or words[start - 1] in SHELL_SIGNS or word.endswith("bin/run-ruleset")
        if not (is_program and Path(word).name == "run-ruleset"):
            continue
        end = next((i for i in range(start, len(words)) if words[i] in SHELL_SIGNS), len(words))
        arguments = words[start + 1 : end] or ["--help"]
        command = main if arguments[0] in ("--help", "--version") else main.get_command(context, arguments[0])
        if command is None:
            is_file = "." in arguments[0] or (ROOT / "rulesets" / f"{arguments[0]}.rules").exists()
            assert is_file or arguments[0].isupper(), f"there is no command {arguments[0]}"
            command = main.get_command(context, "run")
        known = {flag for each in command.get_params(context) for flag in (*each.opts, *each.secondary_opts)}
        unknown = {each.partition("=")[0] for each in arguments if each.startswith("--")} - known
        assert not unknown, f"there is no flag {unknown}"


def anchors_in(markdown):
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    headings = HEADING.findall(FENCE.sub("", markdown))
    slugs = [re.sub(r"[^\w -]", "", LINK.sub("", heading)).lower().replace(" ", "-") for heading in headings]
    return {f"{slug}-{slugs[:at].count(slug)}" if slug in slugs[:at] else slug for at, slug in enumerate(slugs)}


def broken_links(page):
    prose = CODE_SPAN.sub("", FENCE.sub("", page.read_text(encoding="utf-8")))
    for link in LINK.findall(prose):
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_in(target.read_text(encoding="utf-8"))):
            yield link


every_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())


@every_page
def test_code_blocks(path, tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)
    Page(str(path)).run(path.read_text(encoding="utf-8"))


@every_page
def test_links(path):
    assert list(broken_links(path)) == []


def test_a_broken_link_is_caught(tmp_path):
    (tmp_path / "other.md").write_text("# After, and `end`\n## Twice\n## Twice\n```sh\n# Comment\n```\n")
    good = ["other.md", "other.md#after-and-end", "other.md#twice-1", "#here", "https://example.com/#x"]
    bad = ["missing.md", "other.md#here", "other.md#comment", "other.md#twice-2", "#twice"]
    links = "".join(f"[two\nlines]({link}) " for link in good + bad)
    (tmp_path / "page.md").write_text(f"# Here\n{links}`[code](nowhere.md)`\n")
    assert list(broken_links(tmp_path / "page.md")) == bad


@pytest.mark.parametrize(
    ("opening", "text"),
    [
        ("", "no language"),
        ("rules", "players two"),
        ("rules", 'example "Wrong": expect 1 is 2'),
        ("rules file=a.rules draft", "players 2"),
        ("rules from=rulesets/starter.rules", "players 99"),
        ("console nrun", "$ run-ruleset list"),
        ("console", "$ run-ruleset check starter\n...: all is ill"),
        ("console", "$ run-ruleset check starter\n..."),
        ("console", "$ run-ruleset check no-such.rules"),
        ("console norun", "$ run-ruleset simulate starter --gmaes 3"),
        ("sh", "cd here && .venv/bin/run-ruleset simulat starter"),
        ("python", "assert 1 == 2"),
        ("python", ">>> 1 + 1\n3"),
    ],
)
def test_a_wrong_block_is_caught(opening, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError):
        Page("page.md").run(f"```{opening}\n{text}\n```\n")


def test_the_library_page_lists_every_shipped_file():
    page = (ROOT / "docs/games/library.md").read_text(encoding="utf-8")
    assert [path.name for path in (ROOT / "rulesets").glob("*.rules") if f"/{path.name})" not in page] == []
