//! Links, the entities that they lead to, and summoning.

use super::swarm::{Kind, Part, Swarm};
use super::text::{Keys, quoted};
use super::values::Place;

/// The global that rules test before they summon. A script sets it after its first spawns, which
/// summons could otherwise push past the limit on entities.
pub const SUMMONS_ALLOWED: &str = "Open";

impl Swarm {
    pub fn link(&self) -> Keys {
        let place = Place { entities: true, relinked: true, ..Place::default() };
        Keys::of("gone", self.word(&["clear", "clear", "despawn"])).when(
            self.maybe(Part::OnChange, 50),
            "on_change",
            || self.hook(place),
        )
    }

    /// An entity, or now and then one that its links lead to.
    pub fn through_links(&self, entity: String) -> String {
        let links =
            if self.has(Kind::Link) { self.pick(&[0, 0, 0, 0, 0, 0, 0, 1, 1, 2]) } else { 0 };
        (0..links).fold(entity, |path, _| format!("{path}.{}", self.any(Kind::Link)))
    }

    /// A condition on who an entity is.
    pub fn entity_test(&self, place: Place) -> String {
        let linked = format!("{}.{}", self.pick(&["source", "target"]), self.any(Kind::Link));
        match self.between(0..=3) {
            0 => format!("exists({})", self.entity(place)),
            1 => format!("exists({linked})"),
            _ => format!("{linked} {} {}", self.pick(&["==", "!="]), self.entity(place)),
        }
    }

    /// A `link`, an `unlink` or a `shuffle`.
    pub fn linking(&self, to: impl FnOnce() -> String) -> Keys {
        let link = quoted(self.any(Kind::Link));
        match self.between(0..=7) {
            0 => Keys::of("unlink", link),
            1 | 2 if self.uses(Part::Shuffles) => Keys::of("shuffle", link),
            _ => Keys::of("link", link).with("to", to()).when(self.odds(30), "first", || true),
        }
    }

    /// The `links` of a spawn or a summons.
    pub fn first_links(&self, to: impl Fn() -> String) -> String {
        let links = self.subset(Kind::Link, 75);
        links.iter().fold(Keys::default(), |keys, link| keys.with(link, to())).inline()
    }

    pub fn summons(&self) -> bool {
        self.uses(Part::Summons) && self.uses(Part::RawWrites) && self.has(Kind::Archetype)
    }

    pub fn summon(&self, entity: impl Fn() -> String, bases: impl FnOnce() -> String) -> Keys {
        Keys::of("summon", quoted(self.any(Kind::Archetype)))
            .when(self.odds(40), "attributes", bases)
            .when(self.odds(40), "like", &entity)
            .when(self.has(Kind::Link), "links", || self.first_links(&entity))
    }
}
