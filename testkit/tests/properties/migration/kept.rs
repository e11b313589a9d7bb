//! What a migration must keep, unless its report says otherwise.

use tickwright::{ActiveEffect, Entity, Lookup, Migration, MigrationKind, RunningAbility, World};
use tickwright_testkit::Patched;

use super::is_news;
use crate::cases::{Verdict, same};

/// A world before and after a migration.
pub struct Comparison<'a> {
    pub old: &'a World,
    pub new: &'a World,
    pub report: &'a Migration,
    pub patched: &'a Patched,
}

impl Comparison<'_> {
    /// Whether nothing has happened as in play, which could have run a hook that changed anything.
    pub fn is_possible(&self) -> bool {
        !self.new.open_frame().events().iter().any(|event| is_news(&event))
    }

    /// Holds bases, stacks, data and times against what they were.
    pub fn check(&self) -> Verdict {
        let Self { old, new, patched, .. } = *self;
        for entity in old.entities() {
            for (attribute, _) in old.attributes(entity) {
                let name = patched.renamed(old.rules().name(attribute));
                if !self.is_reported(entity, &name) {
                    let [was, is] = [old, new].map(|world| [world.base(entity, attribute)]);
                    same(&format!("the base of {name} of {entity}"), &was, &is)?;
                }
            }
            old.effects(entity).try_for_each(|was| self.check_instance(entity, &was))?;
            self.check_runs(entity)?;
        }
        Ok(())
    }

    /// Whether the report says that this was dropped or cut, or is given with other numbers.
    fn is_reported(&self, entity: Entity, name: &str) -> bool {
        self.report.entries().iter().any(|entry| {
            let is_loss = matches!(entry.kind, MigrationKind::Dropped | MigrationKind::Cut);
            let is_retuned = entry.detail.contains("another level or data");
            (is_loss || is_retuned) && entry.name == name && entry.entities.contains(&entity)
        })
    }

    fn check_instance(&self, entity: Entity, was: &ActiveEffect<'_>) -> Verdict {
        let Self { old, new, patched, .. } = *self;
        let (name, is) = (old.rules().name(was.effect), new.effect(was.handle));
        // The report has the old name of what the rules lack, and a cooldown may have a new tag.
        let names = [name, &patched.renamed(name), new.rules().name(was.effect)];
        if names.iter().any(|name| self.is_reported(entity, name)) {
            return Ok(());
        }
        let is = is.ok_or(format!("{name} of {entity} has gone without a word"))?;
        same(name, &[(was.source, was.level, was.stacks)], &[(is.source, is.level, is.stacks)])?;
        for &(data, value) in was.data {
            let name = patched.renamed(old.rules().name(data));
            let now = is.data.iter().find(|it| new.rules().name(it.0) == name).map(|it| it.1);
            // One definition may have given it a name of its own.
            let has_moved = now.is_none() && is.data.iter().any(|it| it.1 == value);
            if !self.is_reported(entity, &name) && !has_moved {
                same(&format!("the data {name}"), &[Some(value)], &[now])?;
            }
        }
        self.check_seconds(was.ticks_left, is.ticks_left)?;
        self.check_seconds(was.ticks_to_period, is.ticks_to_period)
    }

    fn check_runs(&self, entity: Entity) -> Verdict {
        let Self { old, new, .. } = *self;
        let is_removed = |run: &RunningAbility| {
            run.ability.lookup(new.rules()).is_none()
                && self.is_reported(entity, old.rules().name(run.ability))
        };
        let was: Vec<_> = old.running(entity).filter(|run| !is_removed(run)).collect();
        let is: Vec<_> = new.running(entity).collect();
        let outline =
            |runs: &[RunningAbility]| Vec::from_iter(runs.iter().map(|it| (it.target, it.level)));
        same("the running abilities", &outline(&was), &outline(&is))?;
        was.iter()
            .zip(is)
            .try_for_each(|(was, is)| self.check_seconds(was.ticks_left, is.ticks_left))
    }

    /// A timer that both have is kept to the nearest tick, and at least one.
    fn check_seconds(&self, was: Option<u64>, is: Option<u64>) -> Verdict {
        let Some((was, is)) = was.zip(is) else { return Ok(()) };
        let [then, now] = [self.old, self.new].map(|world| f64::from(world.rules().tick_rate()));
        let exact = (was as f64 * now / then).max(1.0);
        match (is as f64 - exact).abs() <= 0.501 {
            true => Ok(()),
            false => Err(format!("{was} ticks have become {is}, and not {exact}")),
        }
    }
}
