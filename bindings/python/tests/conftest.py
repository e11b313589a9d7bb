"""`.ci/bindings` runs these tests on the installed package, and says where the command line is."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from tickwright import Rules

RULES = """
tick_rate = 10
attribute = { Health = { min = 0 }, Mana = {}, Speed = {}, Gold = { visible = "owner" } }
archetype.Mage = { attributes = { Health = 100, Mana = 25, Speed = 600, Gold = 7 }, abilities = ["Bolt"] }
effect.Hit.execute = [{ attribute = "Health", add = "-data.Amount" }]
effect.Hit.ui.text = "Deals {data.Amount}"

[effect.Chill]
duration = 1
modifiers = [{ attribute = "Speed", multiply = 0.8 }]
stacking = { limit = 3 }

[ability.Bolt]
cost = { Mana = 10 }
accepts = true
script = [{ cue = "Whoosh" }, { apply = "Hit", data = { Amount = 12.5 } }]
"""


@pytest.fixture
def text() -> str:
    return RULES


@pytest.fixture
def rules() -> Rules:
    return Rules.parse(RULES)


@pytest.fixture
def duel() -> Path:
    """The rules in the manual's page on simulating."""
    return Path(os.environ["TICKWRIGHT_DUEL"])


@pytest.fixture
def command_line() -> Callable[..., bytes]:
    """Runs `tickwright`, and gives what it printed. It may exit with 1, for a check that failed."""

    def run(*arguments: object) -> bytes:
        done = subprocess.run([os.environ["TICKWRIGHT"], *map(str, arguments)], capture_output=True)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    return run
