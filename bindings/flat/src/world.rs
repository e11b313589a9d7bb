//! Making a world and changing it.

use tickwright as kernel;

use crate::{
    ArchetypeId, Checkpoint, Command, Entity, FeatureId, Json, Outcome, Preview, Result, Rules,
    View, WorldOptions, command::Aftermath, json,
};

/// One match: its entities and all that is on them. Every change is a command, and a step closes a frame.
#[derive(Debug)]
pub struct World {
    pub(crate) world: kernel::World,
    aftermath: Aftermath,
}

impl From<kernel::World> for World {
    fn from(world: kernel::World) -> Self {
        Self { world, aftermath: Aftermath::default() }
    }
}

fn builder(
    rules: &Rules,
    WorldOptions { seed, history, without_checksums }: WorldOptions,
    forbidden: &[FeatureId],
) -> Result<kernel::WorldBuilder> {
    let mut builder = kernel::World::builder(&rules.0).seed(seed).checksums(!without_checksums);
    if history > 0 {
        builder = builder.history(history);
    }
    forbidden.iter().try_fold(builder, |builder, it| Ok(builder.forbid(it.known(&rules.0)?)))
}

impl World {
    /// A world at tick 0. Requests for the forbidden features are refused.
    pub fn new(rules: &Rules, options: WorldOptions, forbidden: &[FeatureId]) -> Result<Self> {
        Ok(builder(rules, options, forbidden)?.build().into())
    }

    /// The world that a snapshot holds. It checks everything, and refuses other rules than its own.
    pub fn restore(rules: &Rules, snapshot: &[u8], options: WorldOptions) -> Result<Self> {
        Ok(builder(rules, options, &[])?.restore(snapshot)?.into())
    }

    /// The world that a snapshot holds, under rules that may have changed since; [`migration`] says what
    /// that did. Only a snapshot of release 0.1 needs its old rules.
    pub fn migrate(
        rules: &Rules,
        snapshot: &[u8],
        options: WorldOptions,
        forbidden: &[FeatureId],
        old_rules: Option<&Rules>,
    ) -> Result<Self> {
        let builder = builder(rules, options, forbidden)?;
        let builder = old_rules.into_iter().fold(builder, |builder, it| builder.old_rules(&it.0));
        let (world, migration) = builder.migrate(snapshot)?;
        let mut world = Self::from(world);
        world.aftermath.migration = migration;
        Ok(world)
    }

    /// The world, to read.
    pub fn view(&self) -> View<'_> {
        View(&self.world)
    }

    /// Runs a command at once, with every hook that it causes. A refusal is no error: the outcome has it.
    #[inline]
    pub fn run(&mut self, command: Command<'_>) -> Result<Outcome> {
        let command = command.build(self.world.rules())?;
        Ok(self.aftermath.of_run(self.world.run(command)))
    }

    /// The latest refusal of [`run`] in words, with the nearest valid name for a misspelt one.
    pub fn refusal(&self) -> String {
        self.aftermath.refusal()
    }

    /// Runs [`Command::spawn`], and gives the entity. Here a refusal is an error.
    pub fn spawn(&mut self, archetype: ArchetypeId) -> Result<Entity> {
        Ok(self.world.spawn(archetype.known(self.world.rules())?)?.into())
    }

    /// What a command would change at once. The world is left as it was, and nothing is learnt of its
    /// next rolls.
    pub fn preview(&mut self, command: Command<'_>) -> Result<Preview> {
        self.preview_over(command, 0)
    }

    /// As [`preview`], for a wind-up or damage over time: what it would have changed after so many ticks.
    pub fn preview_over(&mut self, command: Command<'_>, ticks: u32) -> Result<Preview> {
        let command = command.build(self.world.rules())?;
        Ok(Preview(self.world.preview_over(&command, ticks)?))
    }

    /// Adds bytes of the game's own to the open frame, such as its inputs. They are no part of the state.
    pub fn attach(&mut self, bytes: &[u8]) {
        self.world.attach(bytes);
    }

    /// Moves on one tick, and closes the frame. [`events`] then has what happened in it.
    pub fn step(&mut self) {
        self.world.step();
    }

    /// Marks the present, open frame included.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.world.checkpoint().into()
    }

    /// Goes back to a checkpoint, at a cost that follows what has changed since. Later ones are abandoned.
    pub fn rewind(&mut self, checkpoint: Checkpoint) -> Result<()> {
        Ok(self.world.rewind(&checkpoint.into())?)
    }

    /// Takes new rules in the middle of a match; [`migration`] says what that did.
    pub fn reload(&mut self, rules: &Rules) -> Result<()> {
        self.aftermath.migration = self.world.reload(&rules.0)?;
        Ok(())
    }

    /// Brings in what [`export_entities`] wrote; [`imported`] and [`migration`] say what came of it.
    pub fn import_entities(&mut self, bytes: &[u8]) -> Result<()> {
        (self.aftermath.imported, self.aftermath.migration) = self.world.import_entities(bytes)?;
        Ok(())
    }

    /// The entities of the latest import, in the order in which they were exported.
    pub fn imported(&self) -> impl Iterator<Item = Entity> {
        self.aftermath.imported.iter().map(|&it| it.into())
    }

    /// What the latest migration, reload or import changed, as a JSON array.
    pub fn migration(&self) -> Json {
        json::migration(&self.aftermath.migration)
    }
}
