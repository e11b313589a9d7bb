//! Effects.

use super::swarm::{CHANNELS, DATA, KINDS, Kind, Part, STATES, Swarm};
use super::text::{Keys, lines, names, quoted};
use super::values::Place;

impl Swarm {
    pub fn effects(&self) -> Vec<String> {
        let table =
            |index| self.effect(index).table(format!("effect.{}", Kind::Effect.name(index)));
        (0..self.count(Kind::Effect)).map(table).collect()
    }

    /// The keys that effects and abilities share.
    pub fn identity(&self, tags: &[&str]) -> Keys {
        let defaults = self.defaults();
        Keys::of("tags", names(tags))
            .when(self.has(Kind::Feature) && self.odds(20), "feature", || {
                quoted(self.any(Kind::Feature))
            })
            .when(defaults.is_some(), "data", || defaults.unwrap_or_default())
    }

    pub fn effect(&self, index: usize) -> Keys {
        let place = Place::effect();
        let lasting = index < self.first_instant;
        let first_of_its_sort = if lasting { 0 } else { self.first_instant };
        let parent = || quoted(Kind::Effect.name(self.between(first_of_its_sort..=index - 1)));
        // It is a mistake to give data that nothing reads, so a `let` reads it all. That hides the
        // parent's `let`, whose names the inherited keys may need.
        let reads_data = self.uses(Part::Data) && !self.uses(Part::Mistakes);
        let binds = self.maybe(Part::Lets, if reads_data { 100 } else { 40 });
        let executing = Place { locals: if binds { &["x", "y"] } else { &[] }, ..place };
        let executes = self.maybe(Part::Executions, 60) || !lasting;
        let extends = index > first_of_its_sort && self.maybe(Part::Extends, 25);
        let tags: &[&str] =
            if extends && self.odds(50) { &["-Kind.Fire", "Other"] } else { &[self.pick(KINDS)] };
        let mut bindings = if binds { self.bindings(place, &["x"]).to_vec() } else { Vec::new() };
        if reads_data {
            bindings.push(format!("z = min(data.{}, data.{})", DATA[0], DATA[1]));
        }
        let keys = self
            .identity(tags)
            .when(extends, "extends", parent)
            .when(!bindings.is_empty(), "let", || names(bindings))
            .when(executes, "execute", || lines(&self.several(1..=3, || self.execution(executing))))
            .when(self.maybe(Part::Require, 25), "require", || self.condition(place))
            .when(self.maybe(Part::Chance, 30), "chance", || {
                self.pick(&["0.5", "0.9", "0.75", "\"level - 1\""])
            })
            .when(self.maybe(Part::Removal, 20), "removes", || quoted(self.kind_query()))
            .when(self.maybe(Part::Cues, 50), "cues", || names(["Cue.Glow"]))
            .when(self.maybe(Part::Hooks, 30), "on_apply", || self.hook(place))
            .when(self.maybe(Part::Hooks, 25), "on_execute", || self.hook(executing));
        if lasting { self.lasting(keys, executes, index == 0 && self.asks()) } else { keys }
    }

    /// Binds `x` and `y`. `with_x` is what `y` may name.
    pub fn bindings(&self, place: Place, with_x: &'static [&'static str]) -> [String; 2] {
        let (x, y) =
            (self.expression(place, 2), self.expression(Place { locals: with_x, ..place }, 1));
        [format!("x = {x}"), format!("y = {y}")]
    }

    fn lasting(&self, keys: Keys, executes: bool, answers: bool) -> Keys {
        let place = Place::effect();
        let periodic = (executes || self.uses(Part::Mistakes)) && self.maybe(Part::Periods, 50);
        let stacks = self.maybe(Part::Stacking, 65);
        let hooked = || self.maybe(Part::Hooks, 20);
        keys.with(
            "duration",
            if answers || self.odds(25) { quoted("infinite") } else { self.time(place, 10) },
        )
        .when(self.maybe(Part::Modifiers, 85) || self.odds(30), "modifiers", || {
            lines(&self.several(1..=3, || self.modifier()))
        })
        .when(periodic, "period", || self.time(place, 3))
        .when(periodic && self.maybe(Part::Remainders, 50), "period_remainder", || {
            self.word(&["carry", "drop"])
        })
        .when(periodic && self.odds(40), "execute_on_apply", || true)
        .when(periodic && self.odds(60), "resume", || self.word(&["keep", "reset", "execute"]))
        .when(self.maybe(Part::Grants, 55), "grants", || names([self.pick(STATES)]))
        .when(self.has(Kind::Ability) && self.odds(25), "abilities", || {
            names([self.any(Kind::Ability)])
        })
        .when(self.has(Kind::Ability) && self.odds(10), "blocks", || quoted(self.kind_query()))
        .when(self.maybe(Part::While, 45), "while", || self.switch(place))
        .when(self.maybe(Part::Until, 25), "until", || self.condition(place.live()))
        .when(self.maybe(Part::SourceGone, 50), "source_gone", || {
            self.word(&["absent", "keep", "remove"])
        })
        .when(self.maybe(Part::Immunity, 15), "immune_to", || quoted(self.kind_query()))
        .when(stacks, "stacking", || self.stacking())
        .when(stacks && hooked(), "on_overflow", || self.hook(place))
        .when(hooked(), "on_expire", || self.hook(place))
        .when(hooked(), "on_remove", || self.hook(place))
        .when(hooked(), "on_end", || self.hook(place))
        .when(self.maybe(Part::Interception, 35), "intercept", || {
            lines(&self.several(1..=2, || self.intercept()))
        })
        .when(answers || self.maybe(Part::Messages, 40), "listen", || {
            let responds = || self.maybe(Part::Chains, if answers { 90 } else { 30 });
            lines(
                &self.several(1..=2, || if responds() { self.responder() } else { self.listen() }),
            )
        })
    }

    fn entry(&self, attribute: String, place: Place) -> Keys {
        let usual =
            ["add", "add", "add", "add_final", "override", "multiply", "divide", "compound"];
        let operation = match self.maybe(Part::AtLeast, 20) {
            true => self.pick(&["at_least", "at_most"]),
            false => self.pick(&usual),
        };
        let scales = matches!(operation, "multiply" | "divide" | "compound");
        Keys::of("attribute", attribute)
            .with(operation, if scales { self.factor(place) } else { self.value(place) })
            .when(self.maybe(Part::Conditions, 20), "when", || self.condition(place))
    }

    fn execution(&self, place: Place) -> String {
        self.entry(self.written_attribute(), place)
            .when(self.odds(15), "on", || quoted("source"))
            .inline()
    }

    fn modifier(&self) -> String {
        self.entry(quoted(self.any(Kind::Attribute)), Place::effect().live())
            .when(self.maybe(Part::Channels, 40), "channel", || self.pick(&[1, 1, 2, 9]))
            .when(self.maybe(Part::Groups, 50), "group", || self.word(&["Aura", "Aura", "Slow"]))
            .when(self.maybe(Part::Qualifiers, 20), "target_tags", || quoted(self.state_query()))
            .when(self.maybe(Part::Qualifiers, 15), "source_tags", || quoted(self.kind_query()))
            .inline()
    }

    fn stacking(&self) -> String {
        let place = Place::effect();
        let strength = || match self.between(0..=3) {
            0 => self.value(place),
            1 if self.uses(Part::Data) => quoted("data.Amount"),
            _ => quoted(format!("level + source.{}", self.any(Kind::Attribute))),
        };
        let merged = || match self.odds(50) {
            true => Keys::of(DATA[0], quoted("data.Amount + incoming.Amount")).inline(),
            false => self.data(|| self.value(Place { locals: &["incoming.Amount"], ..place })),
        };
        Keys::of("by", self.word(&["target", "source"]))
            .when(self.odds(85), "limit", || self.between(1..=3))
            .when(self.odds(50), "duration", || self.word(&["refresh", "keep", "extend"]))
            .when(self.odds(50), "period", || self.word(&["keep", "reset"]))
            .when(self.odds(50), "expiry", || {
                self.word(&["clear", "drop_one", "drop_one", "refresh"])
            })
            .when(self.odds(60), "overflow", || self.word(&["allow", "deny", "clear"]))
            .when(self.odds(20), "scale", || false)
            .when(self.maybe(Part::Strongest, 60), "strongest", strength)
            .when(self.uses(Part::Data) && self.maybe(Part::Merging, 50), "data", merged)
            .when(self.maybe(Part::Durations, 35), "max_duration", || self.time(place, 8))
            .inline()
    }

    fn intercept(&self) -> String {
        // It is a mistake to read data that no effect on offer has.
        let reads = self.uses(Part::Mistakes) || self.uses(Part::Data);
        let narrows = self.uses(Part::Mistakes) || !reads;
        let locals: &[&str] = &["incoming.Amount", "x", "y"];
        let naming = |count| Place {
            sender: true,
            locals: &locals[usize::from(!reads)..count],
            ..Place::effect()
        };
        let binds = self.maybe(Part::Lets, 50);
        let (offered, place) = (naming(1), naming(if binds { 3 } else { 1 }));
        let rewrite = || Keys::of(DATA[0], self.value(place)).inline();
        Keys::default()
            .when(narrows, "effects", || quoted(self.kind_query()))
            .when(self.odds(40), "order", || self.small(offered))
            .when(binds, "let", || names(self.bindings(offered, naming(2).locals)))
            .when(self.odds(30), "when", || self.condition(place))
            .when(self.maybe(Part::Data, 70), "incoming", rewrite)
            .when(self.maybe(Part::Data, 50), "data", rewrite)
            .when(self.odds(35), "refuse", || self.condition(place))
            .when(self.odds(50), "do", || {
                format!("[{}]", self.action(Place { intercepting: true, ..place }))
            })
            .inline()
    }

    /// Names a channel under `key`, and says whether it has a payload.
    pub fn subscription(&self, key: &str) -> (Keys, bool) {
        let channel = self.pick(CHANNELS);
        (
            Keys::of(key, quoted(channel)).when(self.odds(60), "match", || quoted("partial")),
            channel != "Ping",
        )
    }

    fn listen(&self) -> String {
        let (keys, message) = self.subscription("message");
        let place = Place { message, ..Place::listener() };
        keys.with("do", format!("[{}]", self.several(1..=2, || self.action(place)).join(", ")))
            .inline()
    }
}
