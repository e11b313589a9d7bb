//! Abilities.

use super::swarm::{KINDS, Kind, Part, STATES, Swarm};
use super::text::{Keys, lines, names, quoted};
use super::values::Place;

impl Swarm {
    pub fn abilities(&self) -> Vec<String> {
        let table = |index| self.ability().table(format!("ability.{}", Kind::Ability.name(index)));
        (0..self.count(Kind::Ability)).map(table).collect()
    }

    pub fn ability(&self) -> Keys {
        let place = Place::ability();
        let mut script = Place { targets: true, ..place };
        let mut keys = self.identity(&[self.pick(KINDS)]);
        if self.uses(Part::Messages) && self.maybe(Part::Triggers, 40) {
            let (trigger, message) = self.subscription("message");
            keys = keys.with("trigger", trigger.inline());
            script = Place { sender: true, message, ..script };
        } else if self.maybe(Part::Triggers, 50) {
            keys = keys.with(
                "trigger",
                Keys::of(self.pick(&["tag_added", "tag_present"]), self.word(STATES)).inline(),
            );
        }
        let cools = self.maybe(Part::Costs, 50);
        let cost = || Keys::of(&self.any(Kind::Attribute), self.value(place)).inline();
        keys.when(self.maybe(Part::Grants, 40), "grants", || names([self.pick(STATES)]))
            .when(self.maybe(Part::Costs, 50), "cost", cost)
            .when(cools, "cooldown", || self.time(place, 5))
            .when(cools && self.odds(40), "cooldown_tag", || {
                self.word(&["Cooldown.Shared", "State.Hot"])
            })
            .when(self.maybe(Part::Require, 20), "require", || self.condition(place))
            .when(self.maybe(Part::While, 25), "while", || self.switch(place))
            .when(self.odds(20), "blocks", || quoted(self.kind_query()))
            .when(self.odds(20), "cancels", || quoted(self.kind_query()))
            .when(self.odds(70), "retrigger", || self.word(&["refuse", "restart", "parallel"]))
            .with("script", lines(&self.several(0..=5, || self.script_step(&mut script))))
            .when(self.maybe(Part::Hooks, 30), "on_cancel", || self.hook(place))
            .when(self.maybe(Part::Hooks, 30), "on_end", || self.hook(place))
    }

    /// A `wait_for` changes what the later steps may name.
    fn script_step(&self, place: &mut Place) -> String {
        let here = *place;
        let keys = match self.between(0..=11) {
            0..=2 if self.uses(Part::Waits) => Keys::of("wait", self.time(here, 4)),
            3 | 4 if self.uses(Part::Messages) => {
                let (keys, message) = self.subscription("wait_for");
                *place = Place { sender: true, message, ..here };
                return keys.when(self.odds(50), "timeout", || self.time(here, 8)).inline();
            }
            5 if self.uses(Part::Costs) => Keys::of("commit", true),
            6 if self.odds(30) => Keys::of("end", true),
            _ => return self.action(here),
        };
        keys.when(self.maybe(Part::Conditions, 25), "when", || self.condition(here)).inline()
    }
}
