//! Everything but effects and abilities: limits, attributes, messages, archetypes, components and features.

use tickwright::FeatureState;

use super::links::SUMMONS_ALLOWED;
use super::swarm::{CHANNELS, DATA, KINDS, Kind, Part, STATES, Swarm};
use super::text::{Keys, lines, names, quoted};
use super::values::Place;

pub const RESTING: &[&str] =
    &["terminal", "uninstalled", "status_known", "installed", "registered", "loaded", "active"];

const CURVE: &str = "[[-5, 2], [1, 10], [4, -3.5], [60, 30]]";

impl Swarm {
    pub fn other_definitions(&self) -> Vec<String> {
        let top = Keys::of("tick_rate", self.tick_rate)
            .with("tags", names([STATES, KINDS, &["Cue.Flash"]].concat()))
            .when(self.uses(Part::Pause), "pause", || {
                self.word(&["State.Hot", "Mark", "Mark or State.Wet"])
            })
            .when(self.maybe(Part::Orders, 50), "order", || self.word(&["nested", "queued"]))
            .when(self.maybe(Part::Orders, 50), "requests", || self.word(&["together", "in_turn"]));
        let mut tables = vec![top.body(), self.limits().table("limits")];
        let first = match self.maybe(Part::GlobalTables, 50) {
            true => Keys::of("value", self.number()).inline(),
            false => self.number().to_owned(),
        };
        let globals =
            Keys::of("G0", first).with("G1", 0).when(self.summons(), SUMMONS_ALLOWED, || 0);
        tables.push(globals.table("global"));
        if self.uses(Part::Formulas) {
            tables.extend(self.formulas());
        }
        // Commands may only give data whose names the rules know.
        tables.push(Keys::of("fields", names(DATA)).table("message.Unsent"));
        if self.uses(Part::Curves) {
            tables.push(Keys::of("points", CURVE).table("curve.Ramp"));
            tables.push(
                Keys::of("points", CURVE).with("interpolate", quoted("step")).table("curve.Stairs"),
            );
        }
        if self.uses(Part::Meta) {
            let keys = Keys::of("meta", true)
                .when(self.odds(30), "max", || 50)
                .with("on_change", self.hook(Place::on_change()));
            tables.push(keys.table("attribute.Harm"));
        }
        for channel in CHANNELS.iter().filter(|_| self.uses(Part::Messages)) {
            let keys = Keys::default().when(*channel == "Event", "fields", || names(["Amount"]));
            tables.push(keys.table(format!("message.{}", quoted(channel))));
        }
        for kind in [Kind::Attribute, Kind::Component, Kind::Archetype, Kind::Feature, Kind::Link] {
            tables.extend((0..self.count(kind)).map(|index| {
                self.definition(kind, index).table(format!("{}.{}", kind.table(), kind.name(index)))
            }));
        }
        tables
    }

    pub fn definition(&self, kind: Kind, index: usize) -> Keys {
        match kind {
            Kind::Attribute => self.attribute(index),
            Kind::Effect => self.effect(index),
            Kind::Ability => self.ability(index),
            Kind::Component => self.bundle(50),
            Kind::Archetype => self.archetype(index),
            Kind::Feature => self.feature(index),
            Kind::Link => self.link(),
        }
    }

    /// The limits are always low, since hooks that feed each other are common here and must end soon.
    pub fn limits(&self) -> Keys {
        let tight = self.uses(Part::TightLimits);
        Keys::of("chain_jobs", self.between(if tight { 1..=8 } else { 10..=30 }))
            .with("effects_per_entity", self.between(if tight { 2..=5 } else { 7..=10 }))
            .when(self.odds(60), "chain_depth", || self.between(if tight { 1..=3 } else { 4..=8 }))
            .when(tight || self.summons(), "entities", || self.entities + if tight { 0 } else { 3 })
    }

    fn on_change(&self, attribute: usize) -> String {
        match self.maybe(Part::Chains, 40) {
            true => self.feedback(attribute, Place::on_change()),
            false => self.hook(Place::on_change()),
        }
    }

    fn attribute(&self, index: usize) -> Keys {
        let count = self.count(Kind::Attribute);
        // Mostly an earlier attribute, so that bounds alone seldom make a cycle.
        let reach = if self.odds(85) { index } else { count - 1 };
        let other =
            || quoted(Kind::Attribute.name((index + count - self.between(1..=reach)) % count));
        let capped = reach > 0 && self.maybe(Part::Bounds, 45);
        let floor = || {
            if reach > 0 && self.odds(20) {
                other()
            } else {
                self.pick(&["0", "-50", "5"]).to_owned()
            }
        };
        Keys::of("base", self.base())
            .when(self.maybe(Part::Bounds, 50), "min", floor)
            .when(capped, "max", other)
            .when(!capped && self.maybe(Part::Bounds, 50), "max", || {
                self.pick(&[60.0, 100.0, 1000.0, 45.5, 70.00004])
            })
            .when(capped && self.maybe(Part::FollowMax, 60), "follow_max", || {
                self.word(&["ratio", "gain"])
            })
            .when(self.maybe(Part::Rounding, 35), "round", || self.word(&["down", "nearest", "up"]))
            .when(self.maybe(Part::Precision, 35), "precision", || {
                self.pick(&[0.0001, 0.01, 0.25, 1.0, 5.0])
            })
            .when(self.maybe(Part::Absent, 35), "absent", || self.number())
            .when(self.maybe(Part::OnChange, 30), "on_change", || self.on_change(index))
    }

    /// Each attribute at these odds, with a base.
    pub fn bases(&self, percent: usize) -> String {
        let keys = self
            .subset(Kind::Attribute, percent)
            .iter()
            .fold(Keys::default(), |keys, name| keys.with(name, self.base()));
        keys.when(self.maybe(Part::Meta, percent), "Harm", || 0).inline()
    }

    fn bundle(&self, attributes: usize) -> Keys {
        Keys::of("attributes", self.bases(attributes))
            .when(self.odds(35), "tags", || names([self.pick(STATES)]))
            .when(self.has(Kind::Ability), "abilities", || self.gifts(Kind::Ability, 40))
            .with("effects", self.gifts(Kind::Effect, 20))
    }

    /// Each of a kind at these odds, some with a level or data.
    fn gifts(&self, kind: Kind, percent: usize) -> String {
        let gift = |name: String| match self.maybe(Part::Data, 40) {
            false => quoted(name),
            true => Keys::of(kind.table(), quoted(name))
                .when(self.odds(70), "level", || self.between(1..=3))
                .when(matches!(kind, Kind::Effect) && self.odds(60), "data", || {
                    self.data(|| self.number())
                })
                .inline(),
        };
        format!("[{}]", Vec::from_iter(self.subset(kind, percent).into_iter().map(gift)).join(", "))
    }

    fn archetype(&self, index: usize) -> Keys {
        self.bundle(self.pick(&[30, 65, 65]))
            .when(index > 0 && self.odds(60), "extends", || {
                quoted(Kind::Archetype.name(self.between(0..=index - 1)))
            })
            .when(self.odds(40), "components", || names(self.subset(Kind::Component, 40)))
            .when(self.odds(15), "receiver", || self.odds(30))
    }

    /// Asks, under `key`, for a component on an archetype.
    pub fn request(&self, key: &str) -> String {
        Keys::of(key, quoted(self.any(Kind::Component)))
            .with("to", quoted(self.any(Kind::Archetype)))
            .inline()
    }

    fn feature(&self, index: usize) -> Keys {
        let requires =
            (0..index).filter(|_| self.odds(60)).map(|earlier| Kind::Feature.name(earlier));
        let waits = FeatureState::ALL.iter().filter(|state| state.is_upward_step());
        let keys = Keys::of("requires", names(requires))
            .when(self.has(Kind::Component) && self.has(Kind::Archetype), "add", || {
                lines(&self.several(0..=3, || self.request("component")))
            })
            .when(self.odds(40), "start", || self.word(&RESTING[3..]))
            .when(self.odds(60), "waits", || names(waits.filter(|_| self.odds(25))));
        let hooks = [
            "on_register",
            "on_load",
            "on_activate",
            "on_deactivate",
            "on_unload",
            "on_unregister",
        ];
        hooks.iter().fold(keys, |keys, key| {
            keys.when(self.maybe(Part::Hooks, 25), key, || self.hook(Place::default()))
        })
    }
}
