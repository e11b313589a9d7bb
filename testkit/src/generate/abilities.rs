//! Abilities.

use std::collections::BTreeSet;

use super::swarm::{KINDS, Kind, Part, STATES, Swarm};
use super::text::{Keys, lines, names, quoted};
use super::values::Place;

impl Swarm {
    pub fn abilities(&self) -> Vec<String> {
        let table =
            |index| self.ability(index).table(format!("ability.{}", Kind::Ability.name(index)));
        (0..self.count(Kind::Ability)).map(table).collect()
    }

    pub fn ability(&self, index: usize) -> Keys {
        let (unbound, binds) = (Place::ability(), self.maybe(Part::AbilityKeys, 50));
        let place = Place { locals: if binds { &["x", "y"] } else { &[] }, ..unbound };
        let mut script = Place { targets: true, ..place };
        let extends = index > 0 && self.uses(Part::AbilityKeys) && self.maybe(Part::Extends, 30);
        let tags: &[&str] =
            if extends && self.odds(50) { &["-Kind.Fire", "Other"] } else { &[self.pick(KINDS)] };
        let mut keys = self
            .identity(tags)
            .when(extends, "extends", || quoted(Kind::Ability.name(self.between(0..=index - 1))))
            .when(binds, "let", || {
                names(self.bindings(Place { targets: true, ..unbound }, &["x"]))
            });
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
        let (steps, paying) = self.ability_script(script);
        // An inherited cost could read a message that this script never waits for, so none is inherited.
        keys.when(self.maybe(Part::Grants, 40), "grants", || names([self.pick(STATES)]))
            .when(self.maybe(Part::Costs, 50) || extends, "cost", || self.cost(paying))
            .when(self.maybe(Part::CostChecks, 30), "precheck_cost", || self.odds(60))
            .when(self.maybe(Part::TargetLimits, 50), "max_targets", || self.pick(&[0, 1, 2, 1000]))
            .when(self.maybe(Part::Accepts, 30), "accepts", || match self.odds(15) {
                true => true.to_string(),
                false => self.condition(Place { pure: true, ..unbound }),
            })
            .when(self.maybe(Part::Accepts, 30), "cancellable", || self.odds(70))
            .when(cools, "cooldown", || self.time(place, 5))
            .when(self.maybe(Part::Costs, if cools { 50 } else { 10 }), "cooldown_tag", || {
                self.word(&["Cooldown.Shared", "State.Hot", "Cooldown.B0.Part"])
            })
            .when(self.maybe(Part::Require, 20), "require", || self.condition(place))
            .when(self.maybe(Part::While, 25), "while", || self.switch(unbound))
            .when(self.odds(20), "blocks", || quoted(self.kind_query()))
            .when(self.odds(20), "cancels", || quoted(self.kind_query()))
            .when(self.odds(70), "retrigger", || self.word(&["refuse", "restart", "parallel"]))
            .with("script", lines(&steps))
            .when(self.maybe(Part::Hooks, 30), "on_cancel", || self.hook(place))
            .when(self.maybe(Part::Hooks, 30), "on_end", || self.hook(place))
    }

    /// Also gives what a cost may name: what all the messages before the last commit have.
    fn ability_script(&self, mut place: Place) -> (Vec<String>, Place) {
        let (mut steps, mut heard, mut paying) = (Vec::new(), place, place);
        for _ in 0..self.between(0..=5) {
            let more = self.script_steps(&mut place);
            heard = Place { message: place.message && (heard.message || !heard.sender), ..place };
            if more[0].starts_with("{ commit") && !more[0].contains("\"cooldown\"") {
                paying = heard;
            }
            steps.extend(more);
        }
        // Few scripts would otherwise commit after a message.
        if heard.sender && self.maybe(Part::Costs, 40) {
            steps.push(Keys::of("commit", true).inline());
            paying = heard;
        }
        (steps, paying)
    }

    fn cost(&self, place: Place) -> String {
        let amount = || match self.between(0..=5) {
            0 | 1 if place.message => quoted("30 - message.Amount"),
            2 if place.sender => quoted(format!("sender.{} / 4", self.any(Kind::Attribute))),
            _ => self.value(place),
        };
        let account = || match self.has(Kind::Link) && self.maybe(Part::LinkedCosts, 60) {
            true => quoted(format!("{}.{}", self.any(Kind::Link), self.any(Kind::Attribute))),
            false => self.any(Kind::Attribute),
        };
        let paid = BTreeSet::from_iter(self.several(1..=2, account));
        paid.iter().fold(Keys::default(), |keys, name| keys.with(name, amount())).inline()
    }

    /// A `wait_for` changes what the later steps may name.
    fn script_steps(&self, place: &mut Place) -> Vec<String> {
        if !(self.asks() && self.odds(30)) {
            return vec![self.script_step(place)];
        }
        let steps = self.question(*place);
        *place = Place { sender: true, message: true, ..*place };
        steps.into()
    }

    /// A live condition that mostly does not hold yet, but soon may.
    fn awaited(&self, place: Place) -> String {
        let changed = |name| format!("source.{name} != snapshot(source.{name})");
        match self.between(0..=3) {
            0 | 1 => quoted(changed(self.any(Kind::Attribute))),
            2 => quoted(format!("has({}, State or Mark)", self.entity(place.live()))),
            _ => self.switch(place),
        }
    }

    fn script_step(&self, place: &mut Place) -> String {
        let here = *place;
        let keys =
            match self.between(0..=13) {
                0..=2 if self.uses(Part::Waits) => Keys::of("wait", self.time(here, 4)),
                3 | 4 if self.uses(Part::Messages) => {
                    let (keys, message) = self.subscription("wait_for");
                    *place = Place { sender: true, message, ..here };
                    return keys.when(self.odds(50), "timeout", || self.time(here, 8)).inline();
                }
                5 | 7 if self.uses(Part::Costs) && self.maybe(Part::HalfCommits, 70) => {
                    Keys::of("commit", self.word(&["cost", "cooldown"]))
                }
                8 | 9 if self.uses(Part::WaitUntil) => Keys::of("wait_until", self.awaited(here))
                    .when(self.odds(50), "timeout", || self.time(here, 8)),
                5 if self.uses(Part::Costs) => Keys::of("commit", true),
                6 if self.odds(30) => Keys::of("end", true),
                _ => return self.action(here),
            };
        keys.when(self.maybe(Part::Conditions, 25), "when", || self.condition(here)).inline()
    }
}
