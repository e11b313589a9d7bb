//! Carries commands from a world over to its twin under other rules.

use tickwright::{
    Action, ActiveEffect, Command, Handle, Instances, Lookup, Reason, Refusal, World,
};

/// The world under the new rules.
pub(super) struct Carried {
    pub world: World,
    pub dropped: u64,
    pub first_dropped: Option<String>,
}

impl Carried {
    pub fn new(world: World) -> Self {
        Self { world, dropped: 0, first_dropped: None }
    }

    /// Runs a command in `old`, and its counterpart here. It is no reload: the player runs those itself.
    pub fn run_beside(&mut self, old: &mut World, command: Command) {
        let spawns = matches!(command.action(), Action::Spawn { .. } | Action::Import { .. });
        let counterpart = self.with_our_handle(old, &command);
        let translated = counterpart.map(|it| it.translate(old.rules(), self.world.rules()));
        let accepted = old.run(command).is_ok();
        // Later commands name entities by number, so both worlds must give out the same numbers.
        let Some(translated) = translated.filter(|_| accepted || !spawns) else { return };
        match translated.and_then(|command| self.world.run(command)) {
            Err(refusal) if matches!(refusal.reason(), Reason::UnknownName | Reason::Invalid) => {
                self.note(&refusal);
                while self.world.next_entity() < old.next_entity()
                    && let Ok(stand_in) = self.world.spawn_with(Command::spawn_plain())
                {
                    _ = self.world.run(Command::despawn(stand_in));
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, refusal: &Refusal) {
        self.dropped += 1;
        self.first_dropped.get_or_insert_with(|| refusal.to_string());
    }

    /// Handles count every application, so one effect more or less shifts them all. A command for an
    /// instance that has no twin here has no counterpart.
    fn with_our_handle(&self, old: &World, command: &Command) -> Option<Command> {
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
            _ => return Some(command.clone()),
        };
        Some(command.source().into_iter().fold(carried, Command::by))
    }

    /// The instance with the same effect and source, and as many such before it.
    fn twin(&self, old: &World, instance: ActiveEffect<'_>) -> Option<Handle> {
        let like = |world: &World, effect| -> Vec<_> {
            let all = world.effects(instance.handle.entity());
            let like = all.filter(|each| each.effect == effect && each.source == instance.source);
            like.map(|each| each.handle).collect()
        };
        let place = like(old, instance.effect).iter().position(|&each| each == instance.handle)?;
        let effect = instance.effect.lookup(self.world.rules())?;
        like(&self.world, effect).get(place).copied()
    }
}
