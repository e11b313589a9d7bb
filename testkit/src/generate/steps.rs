//! The script of a case.

use super::definitions::RESTING;
use super::links::SUMMONS_ALLOWED;
use super::swarm::{CHANNELS, Kind, Part, STATES, Swarm};
use super::text::{Keys, quoted};

/// What the steps so far have named.
#[derive(Default)]
struct Cast {
    spawned: usize,
    /// The entities that no step has despawned. A hook may have.
    standing: Vec<usize>,
    specs: usize,
    summoned: usize,
}

impl Swarm {
    pub fn script(&self, length: usize) -> Vec<String> {
        let mut cast = Cast::default();
        // Requests that stand before a spawn contest its bases.
        let early = if self.has(Kind::Component) && self.odds(40) { 3 } else { 0 };
        let mut steps = self.several(early..=early, || self.request("request"));
        steps.extend(self.several(self.entities..=self.entities, || self.spawn(&mut cast)));
        if self.summons() {
            steps.push(Keys::of("set_global", quoted(SUMMONS_ALLOWED)).with("value", 1).inline());
        }
        let spawned = steps.len();
        for entity in 0..self.entities {
            let on = quoted(format!("e{entity}"));
            if self.asks() {
                steps
                    .push(Keys::of("apply", quoted(Kind::Effect.name(0))).with("on", &on).inline());
            }
            for ability in self.subset(Kind::Ability, 70) {
                steps.push(Keys::of("grant", quoted(ability)).with("on", &on).inline());
            }
        }
        while steps.len() < length {
            steps.extend(self.step(&mut cast));
        }
        // These change nothing, so one of each is enough.
        let number = || self.number().to_owned();
        let told = [self.cue(number, number), Keys::of("extension_event", quoted("Cue.Flash"))];
        for keys in told.into_iter().filter(|_| self.uses(Part::Cues)) {
            let on = quoted(format!("e{}", self.between(0..=self.entities - 1)));
            steps.insert(self.between(spawned..=steps.len()), keys.with("on", on).inline());
        }
        if self.maybe(Part::RollKeys, 60) {
            let key = format!("{:?}", self.several(32..=32, || self.between(0..=255)));
            steps.insert(self.between(spawned..=steps.len()), Keys::of("key_rolls", key).inline());
        }
        steps.truncate(length);
        steps
    }

    fn spawn(&self, cast: &mut Cast) -> String {
        let links =
            (self.has(Kind::Link) && cast.spawned > 0).then(|| self.first_links(|| self.hub(cast)));
        // Under a limit a later spawn may be refused, so no step names its entity.
        if cast.spawned < self.entities || !(self.uses(Part::TightLimits) || self.summons()) {
            cast.standing.push(cast.spawned);
        }
        cast.spawned += 1;
        Keys::of("spawn", quoted(format!("e{}", cast.spawned - 1)))
            .when(self.has(Kind::Archetype) && self.odds(85), "archetype", || {
                quoted(self.any(Kind::Archetype))
            })
            .when(self.odds(30), "attributes", || self.bases(30))
            .when(links.is_some(), "links", || links.unwrap_or_default())
            .inline()
    }

    fn someone(&self, cast: &Cast) -> String {
        let index = if self.odds(4) {
            self.between(0..=self.entities - 1)
        } else {
            self.pick(&cast.standing)
        };
        quoted(format!("e{index}"))
    }

    /// Whom to link to: mostly the same, so that its lists grow.
    fn hub(&self, cast: &Cast) -> String {
        let index = if self.odds(60) { cast.standing[0] } else { self.pick(&cast.standing) };
        quoted(format!("e{index}"))
    }

    fn step(&self, cast: &mut Cast) -> Option<String> {
        match self.between(0..=39) {
            0..=6 => Some(Keys::of("wait", self.seconds(4)).inline()),
            7 if self.summons() && self.odds(50) => {
                cast.summoned += 1;
                let keys = self.summon(|| self.someone(cast), || self.bases(30)).when(
                    self.odds(30),
                    "as",
                    || quoted(format!("m{}", cast.summoned)),
                );
                Some(keys.with("by", self.someone(cast)).inline())
            }
            7 if cast.standing.len() < 5 && self.odds(50) => Some(self.spawn(cast)),
            8 if cast.standing.len() > 1 && self.uses(Part::Despawns) => {
                let gone = cast.standing.remove(self.between(0..=cast.standing.len() - 1));
                Some(Keys::of("despawn", quoted(format!("e{gone}"))).inline())
            }
            9 if self.uses(Part::Specs) => {
                cast.specs += 1;
                let keys = self
                    .spec("make_spec", quoted(self.any(Kind::Effect)))
                    .with("by", self.someone(cast));
                Some(keys.with("as", quoted(format!("s{}", cast.specs))).inline())
            }
            10..=15 if self.has(Kind::Feature) => Some(self.feature_step().inline()),
            16 | 17 if self.has(Kind::Component) => {
                Some(self.request(self.pick(&["request", "release"])))
            }
            18 if self.uses(Part::Globals) && self.uses(Part::RawWrites) => Some(
                Keys::of("set_global", self.word(&["G0", "G1"]))
                    .with("value", self.number())
                    .inline(),
            ),
            19 if self.uses(Part::Messages) => Some(self.message("broadcast", cast).inline()),
            20..=22 if self.asks() => {
                Some(self.activation(cast).with("on", self.someone(cast)).inline())
            }
            20.. => Some(self.command(cast)?.with("on", self.someone(cast)).inline()),
            _ => Some(self.application(cast).with("on", self.someone(cast)).inline())
                .filter(|_| self.odds(50)),
        }
    }

    /// A step that has a target.
    fn command(&self, cast: &Cast) -> Option<Keys> {
        let someone = || self.someone(cast);
        let raw = self.uses(Part::RawWrites);
        Some(match self.between(0..=29) {
            0..=7 => self.application(cast),
            8 if cast.specs > 0 => {
                Keys::of("apply_spec", quoted(format!("s{}", self.between(1..=cast.specs))))
            }
            9 if self.uses(Part::Removal) => {
                self.narrowed(self.removal(), someone)
                    .when(self.odds(40), "stacks", || self.between(0..=2))
            }
            10 if self.uses(Part::Removal) => self.narrowed(self.adjustment(), someone),
            11 | 12 if raw => Keys::of("set", self.written_attribute())
                .with(self.pick(&["value", "add"]), self.base()),
            13 | 14 | 23 | 24 if raw => {
                Keys::of(self.pick(&["add_tag", "remove_tag"]), self.word(STATES))
            }
            15..=18 if self.has(Kind::Ability) => self.activation(cast),
            19 if self.has(Kind::Ability) && self.odds(40) => {
                Keys::of("cancel", quoted(self.kind_query()))
            }
            20 if self.has(Kind::Ability) => Keys::of(
                self.pick(&["grant", "revoke"]),
                quoted(self.any(Kind::Ability)),
            )
            .when(self.odds(50), "level", || self.between(1..=3)),
            21 | 22 if self.uses(Part::Messages) => self.message("send", cast),
            25..=27 if self.has(Kind::Link) => self.linking(|| self.hub(cast)),
            28 | 29 if self.uses(Part::Copies) => self.copying(someone, || self.seconds(4)),
            _ => return None,
        })
    }

    fn spec(&self, verb: &str, effect: String) -> Keys {
        Keys::of(verb, effect)
            .when(self.odds(35), "level", || {
                if self.odds(85) { self.pick(&["2", "3"]) } else { self.number() }
            })
            .when(self.maybe(Part::Data, 70), "data", || self.data(|| self.number()))
    }

    fn application(&self, cast: &Cast) -> Keys {
        let stacks =
            || if self.maybe(Part::Extremes, 20) { 60_000 } else { self.pick(&[0, 2, 2, 3, 5]) };
        let (effect, timed) = self.effect_to_apply();
        self.spec("apply", effect)
            .when(self.odds(75), "by", || self.someone(cast))
            .when(self.odds(20), "stacks", stacks)
            .when(timed, "duration", || self.given_duration(|| self.seconds(10)))
    }

    fn activation(&self, cast: &Cast) -> Keys {
        Keys::of("activate", quoted(self.any(Kind::Ability)))
            .with("by", self.someone(cast))
            .when(self.maybe(Part::Data, 50), "data", || self.data(|| self.number()))
            .when(self.odds(50), "targets", || self.targets(cast))
    }

    fn targets(&self, cast: &Cast) -> String {
        format!("[{}]", self.several(0..=3, || self.someone(cast)).join(", "))
    }

    fn message(&self, verb: &str, cast: &Cast) -> Keys {
        self.sending(verb, self.pick(CHANNELS), || self.number().into())
            .when(self.odds(80), "by", || self.someone(cast))
            .when(self.odds(40), "targets", || self.targets(cast))
    }

    fn feature_step(&self) -> Keys {
        let feature = quoted(self.any(Kind::Feature));
        let low = self.between(0..=RESTING.len() - 1);
        match self.between(0..=13) {
            0..=4 => Keys::of("feature_ready", feature),
            5 => Keys::of("feature_failed", feature),
            6 => Keys::of("feature_cancel", feature),
            7..=10 => Keys::of("feature", feature).with("to", quoted("active")),
            11 | 12 => Keys::of("feature", feature).with("to", quoted(RESTING[low])),
            _ => Keys::of("feature", feature)
                .with("to", format!("[\"{}\", {}]", RESTING[low], self.word(&RESTING[low..]))),
        }
    }
}
