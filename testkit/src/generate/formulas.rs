//! Functions that are written in the rules.

use super::swarm::{Part, Swarm};
use super::text::{Keys, names, quoted};
use super::values::Place;

impl Swarm {
    /// One for each kind of place: `Blend` stands anywhere, `Edge` reads entities, `Throw` rolls, and
    /// `Scaled` reads what an effect or an ability has.
    pub fn formulas(&self) -> Vec<String> {
        let bare = Place { in_formula: true, live: true, locals: &["x"], ..Place::default() };
        let reading = Place { entities: true, ..bare };
        let body = |place| self.expression(place, 1);
        let dice = if self.uses(Part::Mathematics) { "roll(2, 6)" } else { "random()" };
        let formulas: [(_, &[&str], _); 4] = [
            ("Blend", &["x", "y"], format!("y - {}", body(Place { locals: &["x", "y"], ..bare }))),
            ("Edge", &["x"], format!("Blend({}, 2) + x", body(reading))),
            ("Throw", &[], dice.to_owned()),
            ("Scaled", &["x"], format!("level + {}", body(Place { owned: true, ..reading }))),
        ];
        let table = |(name, args, value): (_, &[&str], _)| {
            Keys::of("args", names(args))
                .with("value", quoted(value))
                .table(format!("formula.{name}"))
        };
        formulas.map(table).into()
    }

    pub fn formula_call(&self, place: Place, rolls: bool, snapshots: bool) -> String {
        match self.between(0..=2) {
            0 if rolls => "Blend(Throw(), Throw())".to_owned(),
            1 if snapshots => format!("Scaled({})", self.number()),
            _ if place.entities => format!("Edge({})", self.number()),
            _ => format!("Blend({}, {})", self.number(), self.number()),
        }
    }
}
