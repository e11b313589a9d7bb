//! Carries a world, or some of its entities, over to other rules.

use alloc::{format, string::ToString, vec::Vec};

use super::World;
use crate::{
    command::{Command, Outcome, Patch, Refusal},
    event::{Event, NewRules},
    id::Entity,
    keyword::Reason,
    migration::{self, Migration, MigrationError},
    rules::Rules,
    state::{Envelope, Save, SnapshotError},
};

impl World {
    /// The world that a [`snapshot`](Self::snapshot) holds, under rules that may have changed since, with
    /// the default options; and a report of what that changed.
    ///
    /// Things are matched by name, and by `was`. What was done is kept, and what is derived follows the
    /// new rules. Nothing is dropped unless they list it as `removed`.
    ///
    /// ```
    /// # use tickwright::{Command, Rules, World};
    /// let mut world = World::new(&Rules::parse("attribute.Gold.base = 7")?);
    /// let hero = world.spawn_with(Command::spawn_plain())?;
    ///
    /// let patched = Rules::parse(r#"attribute.Coins.was = ["Gold"]"#)?;
    /// let (world, report) = World::migrate(&patched, &world.snapshot())?;
    /// assert_eq!(world.get(hero, "Coins"), Some(7.into()));
    /// assert_eq!(report.to_string(), "renamed attribute Coins: it was Gold");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`WorldBuilder::migrate`](super::WorldBuilder::migrate).
    pub fn migrate(rules: &Rules, snapshot: &[u8]) -> Result<(Self, Migration), MigrationError> {
        Self::builder(rules).migrate(snapshot)
    }

    /// Takes new rules in the middle of a match, as [`migrate`](Self::migrate) would. It stands in the
    /// frame as a command, so a recording, a client and a rewind follow it.
    ///
    /// Entities and handles stay. Ids that the game holds go on meaning what they did.
    ///
    /// # Errors
    ///
    /// The world holds something that the rules lack and do not list as `removed`. It is then unchanged.
    pub fn reload(&mut self, rules: &Rules) -> Result<Migration, MigrationError> {
        let builder = Self::builder(rules).checksums(self.state.keeps_checksum());
        let snapshot = self.snapshot();
        let (mut next, report) = builder.migrate(&snapshot)?;
        let caused = core::mem::take(&mut next.open.events);
        self.become_like(next);
        self.open.follow(rules);
        self.record(Command::reload(Patch::of_reload(rules, snapshot)), |world| {
            world.open.events.push(Event::Reloaded(NewRules::new(rules)));
            world.open.events.extend(caused.iter().cloned());
        });
        Ok(report)
    }

    /// These entities as portable bytes, to [import](Self::import_entities) into any world, under any later rules.
    /// They stay in this one.
    ///
    /// What they have to do with one another is kept. Any other entity counts as having despawned now.
    ///
    /// # Errors
    ///
    /// There is no entity, or one of them is gone or is given twice.
    pub fn export_entities(
        &self,
        entities: impl IntoIterator<Item = Entity>,
    ) -> Result<Vec<u8>, Refusal> {
        self.viewing(|view| migration::export(&self.rules, view, entities.into_iter()))
    }

    /// Runs [`Command::import_entities`]. Gives the new entities, in the order in which they were exported, and a
    /// report as [`migrate`](Self::migrate) does.
    ///
    /// # Errors
    ///
    /// The bytes cannot be read; the entities would lose something that the rules do not list as
    /// `removed`; or there is no room for them. The world is then unchanged.
    pub fn import_entities(
        &mut self,
        export: &[u8],
    ) -> Result<(Vec<Entity>, Migration), MigrationError> {
        let envelope = Envelope::of_export(export).map_err(|error| match error {
            SnapshotError::NotASnapshot => MigrationError::NotAnExport,
            error => error.into(),
        })?;
        if envelope.behaviour > crate::BEHAVIOUR {
            return Err(MigrationError::LaterBehaviour { behaviour: envelope.behaviour });
        }
        let (save, rules) = (Save::read_export(&envelope)?, self.rules.clone());
        let plan = migration::plan_import(&rules, &save, &self.state)?;
        let entities = plan.entities().collect();
        let report =
            self.record(Command::import_entities(export), |world| plan.carry_out(&mut world.sim()));
        Ok((entities, report))
    }

    /// Puts a command in the open frame, with the events of its work.
    fn record<T>(&mut self, command: Command, work: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.open.events.len();
        let result = work(self);
        self.open.spans.push(first..self.open.events.len());
        self.open.commands.push(command);
        result
    }

    #[cold]
    pub(super) fn run_import(&mut self, export: &[u8]) -> Result<Outcome, Refusal> {
        let (entities, _) = self.import_entities(export).map_err(refusal)?;
        Ok(entities.first().map_or(Outcome::Done, |&first| Outcome::Spawned(first)))
    }

    #[cold]
    pub(super) fn run_reload(&mut self, patch: &Patch) -> Result<Outcome, Refusal> {
        let rules = patch.load(Some(&self.rules)).map_err(|error| {
            Refusal::explained(Reason::Invalid, format!("its rules do not load: {error}"))
        })?;
        self.reload(&rules).map(|_| Outcome::Done).map_err(refusal)
    }

    /// The id that the next spawn will have.
    #[doc(hidden)]
    pub fn next_entity(&self) -> Entity {
        Entity(self.state.counters.next_entity)
    }
}

fn refusal(error: MigrationError) -> Refusal {
    let reason = match error {
        MigrationError::Refused { .. } => Reason::UnknownName,
        MigrationError::NoRoom { .. } => Reason::Limit,
        _ => Reason::Invalid,
    };
    Refusal::explained(reason, error.to_string())
}
