//! From a base and settled magnitudes to a value.

use super::expr::Expr;
use super::number::{self, Num, ONE, grid, steps};
use super::paths::Path;
use super::rules::{Attribute, Entry, LAST_CHANNEL, Operation};
use super::state::{Handle, Id, Model, Scope, Slot};

/// The tags that qualified modifiers are tested against. An attribute's own value shows none.
#[derive(Default)]
pub struct ReaderTags<'r> {
    pub source_tags: Vec<&'r str>,
    pub target_tags: Vec<&'r str>,
}

/// A modifier of an instance.
pub struct Modifier<'r> {
    pub handle: Handle,
    pub index: usize,
    pub entry: &'r Entry,
}

impl Entry {
    pub fn is_qualified(&self) -> bool {
        self.source_tags.is_some() || self.target_tags.is_some()
    }

    fn counts_for(&self, reader: &ReaderTags<'_>) -> bool {
        self.source_tags.iter().all(|query| query.matches(&reader.source_tags))
            && self.target_tags.iter().all(|query| query.matches(&reader.target_tags))
    }

    /// How far a magnitude is from the one that would change nothing.
    fn strength(&self, magnitude: Num) -> u64 {
        match self.operation() {
            Operation::Add | Operation::AddFinal => magnitude.abs_diff(0),
            Operation::Multiply | Operation::Divide | Operation::Compound => {
                magnitude.abs_diff(ONE)
            }
            Operation::Override | Operation::AtLeast | Operation::AtMost => 0,
        }
    }
}

impl<'r> Model<'r> {
    /// The modifiers of an attribute, on or not, in order of application.
    pub(super) fn modifiers(&self, id: Option<Id>, attribute: &str) -> Vec<Modifier<'r>> {
        let mut found = Vec::new();
        for (handle, instance) in self.effects_on(id) {
            let entries = instance.spec.effect.modifiers.iter().enumerate();
            let entries = entries.filter(|(_, entry)| entry.attribute == attribute);
            found.extend(entries.map(|(index, entry)| Modifier { handle, index, entry }));
        }
        found
    }

    /// An entry's value, if its `when` holds.
    pub(super) fn magnitude(&self, entry: &Entry, scope: &Scope<'r>) -> Option<Num> {
        (self.test(&entry.when, scope) != Some(false)).then(|| self.eval(entry.value(), scope))
    }

    /// A magnitude, scaled by its instance's stacks.
    pub(super) fn scaled(&self, handle: Handle, entry: &Entry, m: Num) -> Num {
        let (math, instance) = (&self.math, &self.instances[&handle]);
        let scales = instance.spec.effect.stacking.as_ref().and_then(|stacking| stacking.scale)
            != Some(false);
        let n = instance.stacks;
        match entry.operation() {
            _ if n == 1 || !scales => m,
            Operation::Add | Operation::AddFinal => math.mul(m, math.whole(n)),
            Operation::Multiply | Operation::Divide => {
                math.add(ONE, math.mul(math.sub(m, ONE), math.whole(n)))
            }
            Operation::Compound => math.pow(m, n),
            Operation::Override | Operation::AtLeast | Operation::AtMost => m,
        }
    }

    /// What an attribute reads as, of an entity that lacks it or is gone.
    pub(super) fn absent(&self, id: Option<Id>, attribute: &str) -> Num {
        let Attribute { absent, base, .. } = &self.rules.attribute[attribute];
        let number = absent.as_ref().or(base.as_ref()).filter(|_| self.entity(id).is_some());
        let value = number.map_or(0, |number| grid(self.literal(number)));
        self.note_if(value != 0, Path::Absent);
        value
    }

    /// What is stored of a number that is written to an attribute.
    pub(super) fn with_precision(&self, attribute: &str, x: Num) -> Num {
        let precision = self.rules.attribute[attribute].precision.as_ref();
        precision.map_or(x, |precision| number::to_multiple(x, self.literal(precision)))
    }

    /// The current value, as a reader sees it.
    pub(super) fn read(&self, id: Option<Id>, attribute: &str, reader: &ReaderTags<'r>) -> Num {
        let Some(slot) = self.slot(id, attribute) else { return self.absent(id, attribute) };
        let differs =
            |entry: &Entry| entry.counts_for(reader) != entry.counts_for(&ReaderTags::default());
        if !self.modifiers(id, attribute).iter().any(|modifier| differs(modifier.entry)) {
            return slot.value;
        }
        self.finish(id, attribute, self.through_channel(id, attribute, LAST_CHANNEL, reader), &[])
    }

    /// The base, run through the channels up to and including `last`.
    pub(super) fn through_channel(
        &self,
        id: Option<Id>,
        attribute: &str,
        last: i64,
        reader: &ReaderTags<'r>,
    ) -> Num {
        let mut counted: Vec<(&Entry, Num)> = Vec::new();
        for Modifier { handle, index, entry } in self.modifiers(id, attribute) {
            let instance = &self.instances[&handle];
            // A constant needs no turn in a cycle's pass.
            let magnitude = instance.magnitudes[index]
                .or_else(|| (instance.on && !entry.is_live()).then(|| self.literal(entry.value())))
                .filter(|_| instance.on && entry.channel <= last && entry.counts_for(reader));
            counted
                .extend(magnitude.map(|magnitude| (entry, self.scaled(handle, entry, magnitude))));
        }
        let mut x = self.slot(id, attribute).map_or(0, Slot::base);
        for channel in 0..=last {
            let entries: Vec<_> =
                counted.iter().copied().filter(|(entry, _)| entry.channel == channel).collect();
            if !entries.is_empty() {
                x = self.one_channel(x, &strongest_of_groups(&entries));
            }
        }
        x
    }

    fn one_channel(&self, x: Num, entries: &[(&Entry, Num)]) -> Num {
        let math = &self.math;
        let of = |operation| {
            entries.iter().filter(move |it| it.0.operation() == operation).map(|it| it.1)
        };
        let sum = |start: Num, operation, bias: Num| {
            math.fit(
                i128::from(start)
                    + of(operation).map(|m| i128::from(m) - i128::from(bias)).sum::<i128>(),
            )
        };
        let x = of(Operation::Override).next().unwrap_or_else(|| {
            let x = math.mul(sum(x, Operation::Add, 0), sum(ONE, Operation::Multiply, ONE));
            let x = math.div(x, sum(ONE, Operation::Divide, ONE)).unwrap_or(x);
            sum(of(Operation::Compound).fold(x, |x, m| math.mul(x, m)), Operation::AddFinal, 0)
        });
        of(Operation::AtLeast).fold(of(Operation::AtMost).fold(x, Num::min), Num::max)
    }

    /// The grid, `round`, and the bounds but for those that name an attribute in `off`.
    pub(super) fn finish(&self, id: Option<Id>, attribute: &str, x: Num, off: &[&str]) -> Num {
        let rounded = match self.rules.attribute[attribute].round.as_str() {
            "down" => self.math.whole(number::floor(x)),
            "nearest" => self.math.whole(number::round(x)),
            "up" => self.math.whole(number::ceil(x)),
            _ => x,
        };
        grid(self.bound(id, attribute, rounded, off))
    }

    pub(super) fn bound(&self, id: Option<Id>, attribute: &str, x: Num, off: &[&str]) -> Num {
        let limit = |key: &Option<Expr>| match key.as_ref()? {
            Expr::Word(name) if off.contains(&name.as_str()) => None,
            Expr::Word(name) => Some(self.slot(id, name)?.value),
            number => Some(grid(self.literal(number))),
        };
        let definition = &self.rules.attribute[attribute];
        x.min(limit(&definition.max).unwrap_or(Num::MAX))
            .max(limit(&definition.min).unwrap_or(Num::MIN))
    }

    /// The written base after `follow_max` and the bounds.
    pub(super) fn bounded_base(&self, id: Id, attribute: &str, off: &[&str]) -> Num {
        let definition = &self.rules.attribute[attribute];
        let slot = &self.entities[&id].attributes[attribute];
        let cap = definition.max.as_ref().map(Expr::word).filter(|name| !off.contains(name));
        let cap =
            cap.and_then(|name| self.slot(Some(id), name)).filter(|_| slot.reported.is_some());
        let change = cap.and_then(|cap| Some((cap.reported?, cap.value)));
        let written = i128::from(slot.written);
        let followed =
            match (definition.follow_max.as_str(), change.filter(|(old, new)| old != new)) {
                ("ratio", Some((0, _))) => None,
                ("ratio", Some(_)) if steps(slot.written) == 0 => Some(0),
                ("ratio", Some((old, new))) => Some(written * i128::from(new) / i128::from(old)),
                ("gain", Some((old, new))) if new > old => {
                    Some(written + i128::from(new) - i128::from(old))
                }
                _ => None,
            };
        let base = followed
            .map_or(slot.written, |base| self.with_precision(attribute, self.math.fit(base)));
        self.bound(Some(id), attribute, base, off)
    }
}

/// Drops each entry that another of its group and operation beats.
fn strongest_of_groups<'e>(entries: &[(&'e Entry, Num)]) -> Vec<(&'e Entry, Num)> {
    let rank =
        |index: usize| (entries[index].0.strength(entries[index].1), std::cmp::Reverse(index));
    let rivals = |a: &Entry, b: &Entry| {
        // Of caps and floors only the tightest counts anyway.
        let bounds = matches!(a.operation(), Operation::AtLeast | Operation::AtMost);
        !bounds && a.group.is_some() && a.group == b.group && a.operation() == b.operation()
    };
    let beaten = |a: usize| {
        (0..entries.len()).any(|b| rivals(entries[a].0, entries[b].0) && rank(b) > rank(a))
    };
    (0..entries.len()).filter(|index| !beaten(*index)).map(|index| entries[index]).collect()
}
