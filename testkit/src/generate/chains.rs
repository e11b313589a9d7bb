//! Hooks, listeners and scripts that set each other off, which random actions seldom do. They are
//! what tells nested order from queued.

use super::swarm::{Kind, Part, Swarm};
use super::text::{Keys, lines, quoted};
use super::values::Place;

impl Swarm {
    /// Whether scripts ask questions. Each entity then starts with the first effect, which answers.
    pub fn asks(&self) -> bool {
        self.uses(Part::Chains) && self.uses(Part::Messages) && self.has(Kind::Ability)
    }

    /// A hook that takes this action, and so causes itself, among others.
    fn hook_around(&self, again: Keys, place: Place) -> Vec<String> {
        let again = again.when(self.odds(50), "when", || self.condition(place));
        let mut actions = self.several(1..=2, || self.action(place));
        actions.insert(self.between(0..=1), again.inline());
        actions
    }

    /// An `on_change` that changes its own attribute.
    pub fn feedback(&self, attribute: usize, place: Place) -> String {
        let write = Keys::of("set", quoted(Kind::Attribute.name(attribute)))
            .with(self.pick(&["value", "add"]), self.number())
            .when(self.odds(25), "on", || quoted("source"));
        lines(&self.hook_around(write, place))
    }

    /// An entry of `listen` that hears a [question](Self::question). It answers, asks in its turn, or
    /// cancels what asked.
    pub fn responder(&self) -> String {
        let place = Place::listener();
        let reply = match self.between(0..=4) {
            0 => Keys::of("send", quoted("Ping")),
            1 => Keys::of("cancel", quoted("Kind or Other")),
            _ => self.sending("send", "Event", || self.number().into()),
        };
        let actions = self.hook_around(reply.with("on", quoted("sender")), place);
        Keys::of("message", quoted("Ping")).with("do", format!("[{}]", actions.join(", "))).inline()
    }

    /// The steps of a script that ask, and then wait for the answer.
    pub fn question(&self, place: Place) -> [String; 2] {
        let ask = Keys::of("send", quoted("Ping"))
            .with("on", self.word(&["target", "target", "source", "targets"]));
        let wait = Keys::of("wait_for", quoted("Event"))
            .when(self.odds(60), "timeout", || self.time(place, 8))
            .when(self.odds(15), "when", || self.condition(place));
        [ask.inline(), wait.inline()]
    }
}
