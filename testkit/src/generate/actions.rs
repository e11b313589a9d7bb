//! The actions of hooks and scripts.

use super::links::SUMMONS_ALLOWED;
use super::swarm::{CHANNELS, DATA, Kind, Part, STATES, Swarm};
use super::text::{Keys, lines, quoted};
use super::values::Place;

impl Swarm {
    pub fn hook(&self, place: Place) -> String {
        lines(&self.several(1..=2, || self.action(place)))
    }

    pub fn action(&self, place: Place) -> String {
        let (on, place) = match self.odds(30).then(|| self.on_list(place)).flatten() {
            Some((on, member)) => (Some(on), member),
            None => (None, place),
        };
        let listed = on.is_some();
        let keys = if place.depth < 2 && self.maybe(Part::Rounds, 12) {
            let (keys, round) = self.group(place, listed);
            self.guarded(keys, round)
        } else if place.depth < 2 && place.entities && self.summons() && self.odds(10) {
            self.summoning(place)
        } else {
            let verb = || match place.entities {
                true => self.verb(place, listed),
                false => self.verb_without_entity(place),
            };
            self.guarded(self.until(verb), place)
        };
        keys.and(on.unwrap_or_default()).inline()
    }

    fn guarded(&self, keys: Keys, place: Place) -> Keys {
        keys.when(self.maybe(Part::Conditions, 25), "when", || self.condition(place))
    }

    fn summoning(&self, place: Place) -> Keys {
        let entity = || quoted(self.entity(place));
        self.summon(entity, || Keys::of(&self.any(Kind::Attribute), self.value(place)).inline())
            .when(self.odds(20), "by", entity)
            .when(self.odds(50), "do", || self.inner_actions(place.moved()))
            .with("when", quoted(format!("global.{SUMMONS_ALLOWED}")))
    }

    /// An effect to apply, and whether it may be given a `duration`.
    pub fn effect_to_apply(&self) -> (String, bool) {
        let (count, index) =
            (self.count(Kind::Effect), self.between(0..=self.count(Kind::Effect) - 1));
        // The first half are lasting in every case, so this holds in patches too.
        let timed = index < count.div_ceil(2) && self.maybe(Part::Durations, 30);
        (quoted(Kind::Effect.name(index)), timed)
    }

    pub fn given_duration(&self, time: impl FnOnce() -> String) -> String {
        if self.odds(25) { quoted("infinite") } else { time() }
    }

    pub fn copying(&self, entity: impl Fn() -> String, time: impl FnOnce() -> String) -> Keys {
        let query = if self.odds(50) { "Kind or Other".into() } else { self.kind_query() };
        self.narrowed(Keys::of("copy", quoted(query)), &entity)
            .with("to", entity())
            .when(self.odds(25), "by", &entity)
            .when(self.odds(30), "max_duration", time)
            .when(self.odds(40), "move", || true)
    }

    pub fn cue(&self, level: impl FnOnce() -> String, value: impl Fn() -> String) -> Keys {
        Keys::of("cue", quoted("Cue.Flash"))
            .when(self.maybe(Part::CueDetails, 50), "level", level)
            .when(self.maybe(Part::CueDetails, 50), "data", || self.data(value))
    }

    /// An attribute that may be written, which a meta attribute may.
    pub fn written_attribute(&self) -> String {
        if self.maybe(Part::Meta, 25) { quoted("Harm") } else { quoted(self.any(Kind::Attribute)) }
    }

    /// Narrows a removal or an adjustment.
    pub fn narrowed(&self, keys: Keys, from: impl FnOnce() -> String) -> Keys {
        let end = self.pick(&["oldest", "newest"]);
        keys.when(self.odds(20), "from", from).when(self.odds(25), end, || self.between(1..=2))
    }

    /// The action that finds the instances to remove.
    pub fn removal(&self) -> Keys {
        match self.odds(60) {
            true => Keys::of("remove", quoted(self.any(Kind::Effect))),
            false => Keys::of("remove_matching", quoted(self.kind_query())),
        }
    }

    pub fn adjustment(&self) -> Keys {
        let seconds = format!("{}{}", self.pick(&["", "-"]), self.seconds(4));
        Keys::of("adjust", quoted(self.kind_query())).with("seconds", seconds)
    }

    /// A `send` or a `broadcast`. It is a mistake to give anything but the channel's fields.
    pub fn sending(&self, verb: &str, channel: &str, value: impl Fn() -> String) -> Keys {
        let keys = Keys::of(verb, quoted(channel));
        if self.uses(Part::Mistakes) {
            return keys.when(self.odds(90), "data", || self.data(value));
        }
        keys.when(channel != "Ping", "data", || Keys::of(DATA[0], value()).inline())
    }

    fn verb_without_entity(&self, place: Place) -> Option<Keys> {
        match self.between(0..=1) {
            0 if self.uses(Part::Messages) => {
                Some(self.sending("broadcast", self.pick(CHANNELS), || self.value(place)))
            }
            0 => None,
            _ => Some(
                Keys::of("set_global", self.word(&["G0", "G1"])).with("value", self.value(place)),
            ),
        }
    }

    fn verb(&self, place: Place, listed: bool) -> Option<Keys> {
        let entity = || quoted(self.entity(place));
        let data = || self.data(|| self.value(place));
        let targets = || self.handed_on(place);
        let by = |keys: Keys| keys.when(self.odds(if listed { 50 } else { 20 }), "by", entity);
        // The actions that return early have no target, and so no list.
        let alone = !listed;
        let keys = match self.between(0..=28) {
            _ if alone && place.intercepting && self.maybe(Part::Reflection, 50) => {
                let keys = by(Keys::of("apply", quoted("incoming")))
                    .when(self.odds(85), "on", || quoted("sender"))
                    .when(self.odds(20), "level", || self.small(place))
                    .when(self.odds(20), "stacks", || self.small(place));
                return Some(keys);
            }
            0..=5 => {
                let (effect, timed) = self.effect_to_apply();
                by(Keys::of("apply", effect))
                    .when(self.odds(20), "level", || self.small(place))
                    .when(self.odds(20), "stacks", || self.small(place))
                    .when(self.maybe(Part::Data, 40), "data", data)
                    .when(timed, "duration", || self.given_duration(|| self.time(place, 10)))
            }
            6 if self.uses(Part::Removal) => {
                self.narrowed(self.removal(), entity)
                    .when(self.odds(40), "stacks", || self.small(place))
            }
            7 if self.uses(Part::Removal) => self.narrowed(self.adjustment(), entity),
            8 if alone && place.in_effect && self.uses(Part::Removal) => {
                return Some(Keys::of("remove", quoted("self")).when(
                    self.odds(50),
                    "stacks",
                    || 1,
                ));
            }
            9 if alone && place.in_effect && self.uses(Part::Data) => {
                return Some(
                    Keys::of("set_data", self.word(DATA)).with("value", self.value(place)),
                );
            }
            10..=12 => Keys::of("set", self.written_attribute())
                .with(self.pick(&["value", "add"]), self.value(place)),
            13 | 14 => Keys::of(self.pick(&["add_tag", "remove_tag"]), self.word(STATES)),
            15 if alone && self.uses(Part::Globals) => return self.verb_without_entity(place),
            16 if self.has(Kind::Ability) => Keys::of(
                self.pick(&["grant", "revoke"]),
                quoted(self.any(Kind::Ability)),
            )
            .when(self.odds(30), "level", || self.between(1..=3)),
            17 if self.has(Kind::Ability) => by(Keys::of(
                "activate",
                quoted(self.any(Kind::Ability)),
            ))
            .when(self.odds(25), "targets", targets),
            18 if self.has(Kind::Ability) => Keys::of("cancel", quoted(self.kind_query())),
            19..=21 if self.uses(Part::Messages) => by(self.sending(
                "send",
                self.pick(CHANNELS),
                || self.value(place),
            ))
            .when(self.odds(30), "targets", targets),
            22 if self.uses(Part::Cues) => by(self.cue(|| self.small(place), || self.value(place))),
            23 if alone && self.maybe(Part::Despawns, 25) => {
                return Some(Keys::of("despawn", entity()));
            }
            23 if self.uses(Part::Lists) && self.maybe(Part::Despawns, 60) && listed => {
                Keys::of("despawn", quoted("target"))
            }
            24..=26 if self.has(Kind::Link) => self.linking(entity),
            27 | 28 if self.uses(Part::Copies) => self.copying(entity, || self.time(place, 4)),
            _ => return None,
        };
        Some(keys.when(alone && self.odds(30), "on", entity))
    }
}
