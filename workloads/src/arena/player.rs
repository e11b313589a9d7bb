//! One bot's turn: what it looks at, and the one command that it gives.

use rand_chacha::{ChaCha8Rng, rand_core::Rng};
use tickwright::{AbilityId, Command, Entity, World};

use super::roster::{Aim, CLERIC, Kit, Roster, TEAM};

/// What a bot sees when it is its turn.
pub(super) struct Turn<'a> {
    pub world: &'a World,
    pub roster: &'a Roster,
    pub dice: &'a mut ChaCha8Rng,
    pub kit: &'a Kit,
    pub hero: Entity,
    pub allies: &'a [Entity],
    pub enemies: &'a [Entity],
    /// The place of the enemy that it is fighting, which it keeps from turn to turn.
    pub focus: &'a mut usize,
}

impl Turn<'_> {
    pub fn decide(mut self) -> Option<Command> {
        if self.health(self.hero) == 0 {
            return self.one_in(16).then(|| self.shop())?;
        }
        if self.one_in(40) || self.health(self.enemies[*self.focus]) == 0 {
            *self.focus = self.below(TEAM);
        }
        if self.one_in(100) {
            return Some(self.wander());
        }
        if self.one_in(30) && self.percent_left(self.hero) < 40 {
            return Some(Command::apply(self.roster.potion, self.hero));
        }
        let spell = self.kit.spells[self.below(self.kit.spells.len())];
        // Players also press keys that are not ready, so some commands are refused.
        let impatient = self.one_in(50);
        [spell, (self.roster.attack, Aim::Enemy)].into_iter().find_map(|(ability, aim)| {
            let command = self.aim(ability, aim);
            (impatient || self.world.can_activate(&command).is_ok()).then_some(command)
        })
    }

    /// Asks for the next item on its list, which the rules refuse if it is short of gold.
    fn shop(&self) -> Option<Command> {
        let wanted = self.kit.items.iter().find(|&&item| self.world.stacks(self.hero, item) == 0);
        wanted.map(|&item| Command::apply(item, self.hero))
    }

    /// Walks into the cleric's aura, or out of it.
    fn wander(&self) -> Command {
        match self.world.stacks(self.hero, self.roster.aura) {
            0 => Command::apply(self.roster.aura, self.hero).by(self.allies[CLERIC]),
            _ => Command::remove(self.roster.aura, self.hero),
        }
    }

    fn aim(&mut self, ability: AbilityId, aim: Aim) -> Command {
        let command = Command::activate(ability, self.hero);
        match aim {
            Aim::Caster => command,
            Aim::Enemy => command.on(self.enemies[*self.focus]),
            Aim::Ally => {
                let weakest = self.living(self.allies).min_by_key(|&ally| self.percent_left(ally));
                command.on(weakest.unwrap_or(self.hero))
            }
            Aim::Allies => command.targets(self.living(self.allies)),
            Aim::Enemies => {
                let in_range = 1 + self.below(3);
                let (far, near) = self.enemies.split_at(*self.focus);
                command.targets(self.living(near).chain(self.living(far)).take(in_range))
            }
        }
    }

    fn living(&self, team: &[Entity]) -> impl Iterator<Item = Entity> {
        team.iter().copied().filter(|&hero| self.health(hero) > 0)
    }

    /// In the smallest steps that a number has.
    fn health(&self, hero: Entity) -> i64 {
        self.world.get(hero, self.roster.health).map_or(0, |health| health.to_bits())
    }

    fn percent_left(&self, hero: Entity) -> i64 {
        let most = self.world.get(hero, self.roster.max_health);
        most.map_or(0, |most| self.health(hero) * 100 / most.to_bits())
    }

    fn below(&mut self, bound: usize) -> usize {
        self.dice.next_u32() as usize % bound
    }

    fn one_in(&mut self, turns: usize) -> bool {
        self.below(turns) == 0
    }
}
