"""For `mypy --strict`, where each `ignore` must hide an error. `names` is generated from `duel.toml`."""

import sys
from typing import TYPE_CHECKING

from names import Abilities, Archetypes, Attributes, Tags

from tickwright import Command, CueExecutedEvent, Num, Rules, World

world = World(Rules.load(sys.argv[1]))
hero = world.spawn(Archetypes.MAGE)
assert world.run(Command.activate(Abilities.BOLT, hero, on=hero))
mana: Num | None = world.get(hero, Attributes.MANA)
assert mana is not None and mana + 10 == 2 * Num(50)
assert [it.cue for it in world.open_events() if isinstance(it, CueExecutedEvent)] == [Tags.WHOOSH]

if TYPE_CHECKING:
    world.get(hero, Attributes.MANNA)  # type: ignore[attr-defined]
    Command.set(Attributes.MANA, 5, hero)  # type: ignore[arg-type]
    Command.activate(Abilities.BOLT, hero, stacks=2)  # type: ignore[call-arg]
    print(world.open_events()[0].new_value)  # type: ignore[attr-defined]
