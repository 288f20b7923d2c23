"""What pip would install on computers other than this one."""

import tomllib

import pytest
from packaging.requirements import Requirement

from tests.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


def installed(lines, system="linux", machine="x86_64", python="3.11"):
    computer = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    names = set()
    for each in map(Requirement, lines):
        if each.name == PROJECT["name"]:
            names |= installed([line for extra in each.extras for line in EXTRAS[extra]], system, machine, python)
        elif each.marker is None or each.marker.evaluate(computer):
            names.add(each.name)
    return names


@pytest.mark.parametrize(
    ("system", "machine", "python", "wanted"),
    [
        ("linux", "x86_64", "3.11", "open_spiel typst"),
        ("linux", "aarch64", "3.14", "open_spiel typst"),
        ("linux", "x86_64", "3.15", "typst"),
        ("linux", "armv7l", "3.11", "typst"),
        ("darwin", "arm64", "3.13", "open_spiel typst"),
        ("darwin", "x86_64", "3.13", "typst"),
        ("win32", "AMD64", "3.11", "open_spiel colorama typst"),
        ("win32", "ARM64", "3.13", "colorama"),
    ],
)
def test_nothing_is_asked_for_where_it_has_no_wheel(system, machine, python, wanted):
    names = installed(PROJECT["dependencies"] + EXTRAS["all"], system, machine, python)
    assert names & {"open_spiel", "colorama", "typst"} == set(wanted.split())


def test_all_has_every_extra_and_a_designer_gets_all_but_those_for_research():
    everything = installed([line for name, lines in EXTRAS.items() if name != "dev" for line in lines])
    assert installed(EXTRAS["all"]) == everything
    assert everything - installed(EXTRAS["designer"]) == {"distributed", "open_spiel", "pettingzoo"}


@pytest.mark.parametrize(("python", "is_installed"), [("3.14", True), ("3.15", False)])
def test_pettingzoo_is_asked_for_only_with_a_python_that_it_supports(python, is_installed):
    assert ("pettingzoo" in installed(EXTRAS["dev"], python=python)) == is_installed
