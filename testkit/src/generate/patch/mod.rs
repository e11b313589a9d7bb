//! Random patches to generated rule sets, as edits of their TOML.

pub(super) mod document;
mod edits;
mod renames;

use tickwright::Rules;
use toml::{Table, Value};

use super::swarm::Swarm;
use crate::load;
use edits::Editor;
use renames::Renames;

/// One kind of change to a rule set. A patch makes its edits in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Edit {
    /// A new definition, which later edits may use.
    Addition,
    /// A whole definition is replaced.
    Rewrite,
    /// Some numbers in a definition.
    Numbers,
    /// `tick_rate`.
    TickRate,
    /// `[limits]`.
    Limits,
    /// A modifier comes, goes or moves.
    Modifiers,
    /// A snapshot comes, and others may go.
    Snapshots,
    /// An effect's `stacking`.
    Stacking,
    /// An effect's `period`.
    Periods,
    /// A duration or a cooldown.
    Durations,
    /// A step of a script comes, goes or moves.
    Script,
    /// A `while`, an `until`, a `source_gone`, a trigger or a link's `gone`.
    Conditions,
    /// What an effect or an ability grants.
    Grants,
    /// The defaults of data.
    Data,
    /// What an archetype or a component gives.
    Gifts,
    /// A feature, or what belongs to one.
    Features,
    /// An attribute's bounds, rounding, `precision` and `absent`.
    Bounds,
    /// One definition renames data that others keep.
    OwnData,
    /// A new thing of each kind, which nothing uses.
    Unused,
    /// Effects take a snapshot that nothing reads, before their others.
    UnusedSnapshots,
    /// Something goes, with all that mentions it. It is mostly listed as `removed`.
    Removal,
    /// Half of all things get new names, which sort differently.
    Renames,
    /// Half of all things get new names, which sort as the old ones did.
    RenamesInOrder,
}

impl Edit {
    /// Those that [`Patched::random`] draws from.
    pub const DRAWN: [Self; 22] = {
        use Edit::*;
        [
            Addition,
            Rewrite,
            Numbers,
            TickRate,
            Limits,
            Modifiers,
            Snapshots,
            Stacking,
            Periods,
            Durations,
            Script,
            Conditions,
            Grants,
            Data,
            Gifts,
            Features,
            Bounds,
            OwnData,
            Unused,
            UnusedSnapshots,
            Removal,
            Renames,
        ]
    };
}

/// A generated rule set after a patch. The same rules, seed and edits give the same patch everywhere.
///
/// ```
/// use tickwright_testkit::{Edit, Generator, Patched};
///
/// let playable = Generator::new().case(7).playable().unwrap();
/// let patched = Patched::new(&playable.rules, 7, &[Edit::Renames]);
/// assert!(patched.text().contains("was"));
/// ```
#[derive(Debug, Clone)]
pub struct Patched {
    original: Table,
    document: Table,
    rules: Rules,
    renames: Renames,
    edits: Vec<Edit>,
}

impl Patched {
    /// Makes these edits, but for those that find nothing to change or leave rules that do not load.
    /// Panics if `rules` are not a generator's.
    pub fn new(rules: &Rules, seed: u64, edits: &[Edit]) -> Self {
        let text = String::from_utf8_lossy(rules.sources()[0].bytes());
        let original: Table = text.parse().expect("the rules are TOML");
        let (document, rules) = (original.clone(), rules.clone());
        let unpatched =
            Self { original, document, rules, renames: Renames::default(), edits: Vec::new() };
        let mut edits: Vec<_> = edits.iter().copied().zip(seed.wrapping_mul(64)..).collect();
        edits.sort_unstable();
        // Loading is what takes time, and most patches load whole.
        let whole =
            edits.iter().fold(unpatched.clone(), |all, edit| all.edited(*edit).unwrap_or(all));
        whole.loaded().unwrap_or_else(|| {
            edits.iter().fold(unpatched, |all, edit| {
                all.edited(*edit).and_then(Self::loaded).unwrap_or(all)
            })
        })
    }

    /// With up to ten edits of a few kinds, and now and then with renames.
    pub fn random(rules: &Rules, seed: u64) -> Self {
        let dice = Swarm::new(!seed, false, &[]);
        let kinds = dice.several(1..=6, || dice.pick(&Edit::DRAWN));
        let mut edits = dice.several(2..=10, || dice.pick(&kinds));
        let renames = edits.contains(&Edit::Renames) || dice.odds(25);
        edits.retain(|&edit| edit != Edit::Renames);
        edits.extend(renames.then_some(Edit::Renames));
        Self::new(rules, seed, &edits)
    }

    fn edited(&self, (edit, seed): (Edit, u64)) -> Option<Self> {
        let mut editor = Editor::new(self.document.clone(), seed);
        editor.make(edit)?;
        let Editor { document, renames, .. } = editor;
        let edits = [&self.edits[..], &[edit]].concat();
        (document != self.document).then(|| Self { document, renames, edits, ..self.clone() })
    }

    fn loaded(self) -> Option<Self> {
        Some(Self { rules: load(&self.text()).ok()?, ..self })
    }

    /// The new rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The new rules, as TOML.
    pub fn text(&self) -> String {
        document::text(&self.document)
    }

    /// The edits that were made.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// A text with the new name of each thing that it names.
    pub fn renamed(&self, text: &str) -> String {
        self.renames.in_text(text)
    }

    /// The original rules, with a `was` for each new name.
    pub fn back(&self) -> Option<Rules> {
        load(&document::text(&self.renames.back(self.original.clone()))).ok()
    }

    /// The new rules, with more names in `removed`.
    pub fn removing(&self, names: &[&str]) -> Option<Rules> {
        let mut patched = self.clone();
        let removed = document::list_at(&mut patched.document, "removed");
        removed.extend(names.iter().copied().map(Value::from));
        Some(patched.loaded()?.rules)
    }
}
