//! Lists, what reads them, and the actions and groups that go through them.

use super::swarm::{Kind, Part, Swarm};
use super::text::{Keys, quoted};
use super::values::Place;

impl Place {
    /// Where another entity is `target`, and this one's is `outer`.
    pub fn moved(self) -> Self {
        Self { moved: true, outer: true, ..self }
    }
}

impl Swarm {
    /// A list, if there can be one.
    pub fn list(&self, place: Place) -> Option<String> {
        if !(place.entities && self.uses(Part::Lists)) {
            return None;
        }
        if place.targets && !place.live && self.odds(40) {
            return Some("targets".into());
        }
        let link = self.has(Kind::Link).then(|| self.any(Kind::Link))?;
        let entity = self.pick(&["source", "target"]);
        // Those who are linked to the same one are seldom none.
        let to = if self.odds(50) {
            format!("{entity}.{link}")
        } else {
            self.through_links(entity.into())
        };
        Some(format!("linked({to}, {link})"))
    }

    /// An entity at some place of a list.
    pub fn member(&self, place: Place) -> Option<String> {
        let list = self.list(place).filter(|_| !place.live)?;
        Some(match self.between(0..=2) {
            0 => format!("nth({list}, {})", self.pick(&["1", "-2", "0.5", "global.G1"])),
            _ => format!("{}({list})", self.pick(&["first", "last"])),
        })
    }

    /// The size of a list, or a sum over it.
    pub fn measure(&self, place: Place) -> Option<String> {
        let list = self.list(place)?;
        // The rules allow three sums within one another, of which a formula may bring one.
        let most = if place.in_formula { 1 } else { 2 };
        if place.live || self.odds(60) || place.sums == most {
            return Some(format!("size({list})"));
        }
        let term = Place { sums: place.sums + 1, ..place.moved() };
        Some(format!("sum({list}, {})", self.expression(term, 1)))
    }

    /// The keys that put an action on a list, and what its other keys then see. `None` for no list.
    pub fn on_list(&self, place: Place) -> Option<(Keys, Place)> {
        let Some(list) = self.list(place) else {
            let keys = Keys::of("on", quoted("targets"));
            return place.targets.then_some((keys, Place { on_targets: true, ..place }));
        };
        let member = Place { index: true, ..place.moved() };
        let order = || match self.between(0..=3) {
            0 | 1 => {
                quoted(format!("{}target.{}", self.pick(&["", "-"]), self.any(Kind::Attribute)))
            }
            2 if self.uses(Part::Random) => quoted("random()"),
            _ => self.value(member),
        };
        let keys = Keys::of("on", quoted(list))
            .when(self.odds(25), "where", || self.condition(member))
            .when(self.odds(55), "sort", order)
            .when(self.odds(30), "take", || self.small(place));
        Some((keys, member))
    }

    /// The value of the key `targets`.
    pub fn handed_on(&self, place: Place) -> String {
        match self.list(place).filter(|_| self.odds(50)) {
            Some(list) => quoted(list),
            None => format!("[{}]", self.several(0..=2, || quoted(self.entity(place))).join(", ")),
        }
    }

    /// The actions of a `do`.
    pub fn inner_actions(&self, place: Place) -> String {
        let inside = Place { moved: true, depth: place.depth + 1, ..place };
        format!("[{}]", self.several(1..=2, || self.action(inside)).join(", "))
    }

    /// A group, and what its `when` sees. `listed` says whether it is on a list already.
    pub fn group(&self, place: Place, listed: bool) -> (Keys, Place) {
        let free = !listed && place.entities;
        let (repeats, moves) = (!listed && self.odds(60), free && self.odds(40));
        let count = || if self.odds(10) { "50".to_owned() } else { self.small(place) };
        let round = Place { index: place.index || repeats, moved: true, ..place };
        let keys = Keys::default()
            .when(moves, "on", || quoted(self.entity(place)))
            .when(place.entities && self.odds(25), "by", || quoted(self.entity(place)))
            .when(repeats, "repeat", count)
            .with("do", self.inner_actions(if moves { round.moved() } else { round }));
        (keys, round)
    }
}
