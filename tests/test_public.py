"""What `import sanso` and `sanso --help` offer."""

import inspect
import re

import pytest

import sanso
from sanso import api
from sanso.cli import cli as commands
from sanso.cli import main

FUNCTIONS = [name for name in sanso.__all__ if name.islower()]


def test_the_package_lists_what_it_offers():
    assert sanso.__all__ == api.__all__
    assert set(sanso.__all__) <= set(dir(sanso))
    assert all(inspect.isfunction(getattr(sanso, name)) for name in FUNCTIONS)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_is_documented(name):
    function = getattr(sanso, name)
    documented = re.findall(r"^    (\w+): ", inspect.getdoc(function), re.MULTILINE)
    assert sorted(documented) == sorted(inspect.signature(function).parameters)


def test_the_version(capsys):
    assert (main(["--version"]), capsys.readouterr().out) == (0, f"sanso {sanso.__version__}\n")


def test_a_wrong_argument_exits_with_2(capsys):
    assert main(["judge", "RUN"]) == 2
    assert "--rubric" in capsys.readouterr().err


LIMITS = {"max_cost", "concurrency"}
CHOICE = {"model", "parameters"}


@pytest.mark.parametrize(
    ("names", "options"),
    [
        ("judge compare generate improve check-references", LIMITS | CHOICE | {"repeats"}),
        ("health probe draft", LIMITS | CHOICE),
        ("agreement publish", LIMITS),  # their judges are given as runs, or frozen
        ("check-model", CHOICE | {"max_cost"}),
    ],
)
def test_a_command_that_calls_a_model_can_be_limited(names, options):
    for name in names.split():
        assert options <= {p.name for p in commands.commands[name].params}, name
