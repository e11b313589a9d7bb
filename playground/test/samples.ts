// Small rules, whose numbers can be checked by eye.

export const DUEL = `tick_rate = 30
attribute = { Health = { min = 0, max = "MaxHealth" }, MaxHealth = {}, Mana = {} }
archetype.Mage = { attributes = { MaxHealth = 100, Health = 100, Mana = 50 }, abilities = ["Bolt", "Call"] }
archetype.Wolf.attributes = { MaxHealth = 30, Health = 30 }
effect.Hit.execute = [{ attribute = "Health", add = "-data.Amount" }]
effect.Burn = { duration = 3, period = 1, execute = [{ attribute = "Health", add = -1 }], ui.text = "Burns for {duration} s." }
ability.Call.script = [{ repeat = 2, do = [{ summon = "Wolf" }] }]

[ability.Bolt]
cost = { Mana = 10 }
cooldown = 1
script = [{ apply = "Hit", data = { Amount = 20 } }, { apply = "Burn" }]
ui.text = "Deals {Hit.data.Amount} damage."

[[scenario]]
name = "a bolt"
script = [
  { spawn = "red", archetype = "Mage" },
  { spawn = "blue", archetype = "Mage" },
  { activate = "Bolt", by = "red", on = "blue" },
  { expect = "blue.Health == 80" },
  { measure = { Left = "blue.Health" } },
]
`;

/** Its scenario would take hours. */
export const RUNAWAY = `attribute.Count.base = 0
effect.Add.execute = [{ attribute = "Count", add = "roll(1000, 1) - 1000" }]
effect.Spin = { duration = "infinite", period = 0.04, on_execute = [{ repeat = 900, do = [{ apply = "Add" }] }] }

[[scenario]]
name = "for ever"
script = [{ spawn = "top" }, { apply = "Spin", on = "top" }, { wait = 30000 }, { expect = "top.Count == 0" }]
`;
