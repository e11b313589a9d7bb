//! Carries commands from a world over to its twin under other rules.

use tickwright::{
    Action, ActiveEffect, Command, Entity, Event, Handle, Instances, Lookup, Reason, World,
};

use super::twins::{NEW, OLD, Twins};

/// The world under the new rules.
pub(super) struct Carried {
    pub world: World,
    pub twins: Twins,
    pub dropped: u64,
    pub first_dropped: Option<String>,
    /// How many events of each side's open frame have been looked through for spawns.
    known: [usize; 2],
}

impl Carried {
    /// For a world that has the entities of `old`, under their numbers.
    pub fn beside(old: &World, world: World) -> Self {
        let known = [old, &world].map(|it| it.open_frame().events().len());
        Self { world, twins: Twins::default(), dropped: 0, first_dropped: None, known }
    }

    /// For two new worlds, whose features may have summoned something.
    pub fn from_the_start(old: &World, world: World) -> Self {
        let mut carried = Self { known: [0; 2], ..Self::beside(old, world) };
        carried.pair(old, [0; 2]);
        carried
    }

    /// Runs a command in `old`, and its counterpart here. It is no reload: the player runs those itself.
    pub fn run_beside(&mut self, old: &mut World, command: Command) {
        use Action::{Import, Spawn, SpawnLinked, Summon};
        let imports = matches!(command.action(), Import { .. });
        let spawns = imports
            || matches!(command.action(), Spawn { .. } | SpawnLinked { .. } | Summon { .. });
        let counterpart = self.counterpart(old, &command);
        // A reload has left events that nothing answers.
        self.known[OLD] = old.open_frame().events().len();
        let accepted = old.run(command).is_ok();
        let own = |world: &World, known: usize| {
            let is_own =
                |it: &&Event| matches!(it, Event::Spawned { by, .. } if !imports || by.is_none());
            let count = world.open_frame().events()[known..].iter().filter(is_own).count();
            if imports { count } else { count.min(spawns.into()) }
        };
        let in_old = own(old, self.known[OLD]);
        if let Some(counterpart) = counterpart.filter(|_| accepted || !spawns)
            && let Err(why) = counterpart.and_then(|command| self.run(command))
        {
            self.dropped += 1;
            self.first_dropped.get_or_insert(why);
            for _ in 0..in_old {
                // It can still be a source.
                let stand_in = self.world.spawn_with(Command::spawn_plain());
                _ = stand_in.map(|entity| self.world.run(Command::despawn(entity)));
            }
        }
        let in_new = own(&self.world, self.known[NEW]);
        self.pair(old, [in_old, in_new]);
    }

    /// Steps as `old` just has.
    pub fn step_beside(&mut self, old: &World) {
        self.world.step();
        let events = [OLD, NEW].map(|side| {
            let frame = [old, &self.world][side].last_frame();
            frame.into_iter().flat_map(|it| it.events()).skip(self.known[side])
        });
        self.twins.pair_summoned(events, self.world.rules());
        self.known = [0; 2];
    }

    /// Pairs the entities that are new in the open frames. The first `own` of each side are a command's.
    fn pair(&mut self, old: &World, own: [usize; 2]) {
        let events = [old, &self.world].map(|it| it.open_frame().events());
        let mut spawns = [OLD, NEW].map(|side| {
            events[side][self.known[side]..].iter().filter(|it| matches!(it, Event::Spawned { .. }))
        });
        for place in 0..own[OLD].max(own[NEW]) {
            let next = |side: usize| (place < own[side]).then(|| spawns[side].next()?.entity());
            self.twins.pair([OLD, NEW].map(next).map(|it| it.flatten().unwrap_or(Entity::NOBODY)));
        }
        self.twins.pair_summoned(spawns, self.world.rules());
        self.known = events.map(<[Event]>::len);
    }

    /// Fails only for a command that makes no sense here.
    fn run(&mut self, command: Command) -> Result<(), String> {
        match self.world.run(command) {
            Err(it) if matches!(it.reason(), Reason::UnknownName | Reason::Invalid) => {
                Err(it.to_string())
            }
            _ => Ok(()),
        }
    }

    /// The same command here, or why there can be none. One for an instance without a twin has neither.
    fn counterpart(&self, old: &World, command: &Command) -> Option<Result<Command, String>> {
        let twin = |entity| Some(self.twins.across(OLD, entity)).filter(|&it| it != Entity::NOBODY);
        let Some(renumbered) = command.clone().renumbered(twin) else {
            let command = command.describe(old.rules(), |entity| entity.to_string());
            return Some(Err(format!(
                "`{command}` names an entity that the new rules have not made"
            )));
        };
        let translated =
            self.with_our_handle(old, renumbered)?.translate(old.rules(), self.world.rules());
        Some(translated.map_err(|refusal| refusal.to_string()))
    }

    /// Handles count every application, so one effect more or less shifts them all.
    fn with_our_handle(&self, old: &World, command: Command) -> Option<Command> {
        let twin = |handle| match old.effect(handle) {
            Some(instance) => self.twin(old, instance),
            // It will be refused there, and must not reach some other instance here.
            None => self.world.effect(handle).is_none().then_some(handle),
        };
        let carried = match *command.action() {
            Action::SetData { handle, ref name, value, .. } => {
                Command::set_data(twin(handle)?, name.clone(), value)
            }
            Action::Remove { instances: Instances::One(handle), stacks, .. } => {
                stacks.into_iter().fold(Command::remove_instance(twin(handle)?), Command::stacks)
            }
            _ => return Some(command),
        };
        Some(command.source().into_iter().fold(carried, Command::by))
    }

    /// The instance with the same effect and source, and as many such before it.
    fn twin(&self, old: &World, instance: ActiveEffect<'_>) -> Option<Handle> {
        let [holder, source] =
            [instance.handle.entity(), instance.source].map(|it| self.twins.both(OLD, it));
        let like = |side: usize, effect| -> Vec<_> {
            let all = [old, &self.world][side].effects(holder[side]);
            let like = all.filter(|each| each.effect == effect && each.source == source[side]);
            like.map(|each| each.handle).collect()
        };
        let place = like(OLD, instance.effect).iter().position(|&each| each == instance.handle)?;
        like(NEW, instance.effect.lookup(self.world.rules())?).get(place).copied()
    }
}
