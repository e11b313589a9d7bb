//! Chooses the steps of a run.
//!
//! Each run has a style: a handful of the definitions, and its own taste for each kind of move. Some
//! never wait or remove, so effects pile up; some know two effects, so those meet again and again.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{AbilityId, AnyId, DataId, Entity, FeatureState, LinkId, Num, Rules, Suite};

use crate::{
    dice::Dice,
    game::Game,
    linking::Kind,
    repertoire::Repertoire,
    step::{Actor, Step, Traveller, Verb},
};

/// Of those that the game makes, and again of those that the rules summon and it acts with.
const MOST_LIVING: usize = 6;
/// In place of the first, in a game that links them: a list needs members.
const MOST_LINKED: usize = 12;
/// How many targets are tried for one activation.
const MOST_TRIED: usize = 48;
const LONGEST_WAIT: u64 = 5_000;
const LONGEST_RUN: u64 = 20_000;

/// Gives nothing if it cannot be made now.
type Move<'a> = fn(&mut Player<'a>) -> Option<Step>;

pub struct Player<'a> {
    rules: &'a Rules,
    game: Game<'a>,
    dice: Dice,
    /// The part of the repertoire that this run uses.
    hand: Repertoire,
    /// Whether levels and stacks are always 1.
    plain: bool,
    last_actor: Actor,
}

impl<'a> Player<'a> {
    pub fn new(suite: &'a Suite, all: &Repertoire, mut dice: Dice) -> Self {
        let hand = Repertoire {
            archetypes: dice.handful(&all.archetypes, MOST_LIVING),
            effects: dice.handful(&all.effects, 64),
            grants: dice.handful(&all.grants, 8),
            channels: dice.handful(&all.channels, 16),
            features: dice.handful(&all.features, 4),
            globals: all.globals.clone(),
            data: all.data.clone(),
            linking: all.linking.clone(),
        };
        let (game, plain) = (Game::new(suite, dice.word()), dice.one_in(2));
        Self { rules: suite.rules(), game, dice, hand, plain, last_actor: 0 }
    }

    pub fn play(mut self) -> Game<'a> {
        self.set_up();
        let moves = self.taste();
        for _ in 0..self.dice.among([16, 32, 64, 128]) {
            if self.game.is_over() {
                break;
            }
            self.find().into_iter().for_each(|step| self.game.play(step));
            let Some(step) = self.dice.pick(&moves).and_then(|choose| choose(&mut self)) else {
                continue;
            };
            // Bursts fill stacks, and drain or gather what takes many steps.
            let bursts =
                matches!(step.verb, Verb::Apply(_) | Verb::Send(_)) && self.dice.one_in(12);
            let times = if bursts { self.dice.among([2, 3, 6, 20]) } else { 1 };
            std::iter::repeat_n(step, times).for_each(|step| self.game.play(step));
        }
        self.game
    }

    /// As a match begins: modes come on, players join, and they get their abilities.
    fn set_up(&mut self) {
        for feature in self.hand.features.clone() {
            if self.dice.one_in(2) {
                self.game.play(Step::new(Verb::Feature(feature, FeatureState::Active)));
            }
        }
        for _ in 0..self.dice.among([0, 16, 16, 16]) {
            self.answer(false).into_iter().for_each(|step| self.game.play(step));
        }
        for _ in 0..self.dice.among([1, 2, 2, 3]) {
            self.spawn().into_iter().for_each(|step| self.game.play(step));
        }
        if self.hand.linking.is_used() {
            for _ in 0..self.dice.among([0, 2, 4, 8]) {
                self.spawn().into_iter().for_each(|step| self.game.play(step));
            }
        }
        for _ in 0..self.hand.grants.len() {
            self.grant().into_iter().for_each(|step| self.game.play(step));
        }
    }

    /// Each move, as many times as this run likes it.
    fn taste(&mut self) -> Vec<Move<'a>> {
        let moves: [(Move<'a>, [usize; 4]); 12] = [
            (Self::apply, [2, 12, 24, 48]),
            (Self::activate, [0, 6, 12, 24]),
            (Self::wait, [0, 2, 8, 16]),
            (Self::remove, [0, 0, 2, 6]),
            (Self::message, [0, 0, 3, 12]),
            (Self::spawn, [0, 1, 1, 2]),
            (Self::despawn, [0, 0, 1, 2]),
            (Self::import, [0, 0, 1, 2]),
            (Self::grant, [0, 0, 1, 3]),
            (Self::revoke, [0, 0, 0, 1]),
            (Self::feature, [0, 0, 1, 4]),
            (|player| player.answer(true), [0, 2, 4, 8]),
        ];
        let set_global: (Move<'a>, _) = (Self::set_global, [0, 1, 2, 6]);
        let moves = moves.into_iter().chain((!self.hand.globals.is_empty()).then_some(set_global));
        let linking: [(Move<'a>, _); 2] =
            [(Self::link, [0, 2, 6, 12]), (Self::unlink, [0, 0, 1, 3])];
        let has_ties = !self.hand.linking.ties.is_empty();
        let moves = moves.chain(linking.into_iter().filter(|_| has_ties));
        let often = |(choose, weights)| std::iter::repeat_n(choose, self.dice.among(weights));
        moves.flat_map(often).collect()
    }

    fn somebody(&mut self) -> Option<Actor> {
        self.dice.pick(&self.game.living())
    }

    fn wait(&mut self) -> Option<Step> {
        let second = u64::from(self.rules.tick_rate());
        let span = [1, 1, 2, second / 4, second / 2, second, second, 2 * second, 5 * second];
        let ticks = match self.dice.below(32) {
            0 => 30 * second,
            1..8 => self.next_end().unwrap_or(second),
            _ => self.dice.among(span),
        };
        let left = LONGEST_RUN.checked_sub(self.game.world.tick() + 1)? + 1;
        Some(Step::new(Verb::Wait(ticks.clamp(1, LONGEST_WAIT).min(left))))
    }

    /// The ticks until some effect expires, or some ability goes on.
    fn next_end(&mut self) -> Option<u64> {
        let actor = self.somebody();
        let (world, entity) = (&self.game.world, self.game.entity(actor));
        let effects = world.effects(entity).filter_map(|effect| effect.ticks_left);
        let abilities = world.running(entity).filter_map(|run| run.ticks_left);
        self.dice.pick(&effects.chain(abilities).collect::<Vec<_>>())
    }

    fn kind_of(&self, actor: Actor) -> Kind {
        self.game.world.archetype(self.game.entity(Some(actor)))
    }

    fn somebody_of(&mut self, kind: Kind) -> Option<Actor> {
        let mut living = self.game.living();
        living.retain(|&actor| kind.is_none() || self.kind_of(actor) == kind);
        self.dice.pick(&living)
    }

    /// How many more entities the game may make.
    fn room(&self) -> usize {
        let most = if self.hand.linking.is_used() { MOST_LINKED } else { MOST_LIVING };
        most.saturating_sub(self.game.own().len())
    }

    fn spawn(&mut self) -> Option<Step> {
        let mut archetype = self.dice.pick(&self.hand.archetypes);
        // What it needs comes first: the player before the cards.
        for _ in 0..MOST_LIVING {
            match self.first_links(archetype) {
                Ok(links) => {
                    let step = Step { links, ..Step::on(Verb::Spawn(archetype), self.fresh()) };
                    return (self.room() > 0 && !self.game.is_out_of_place(&step)).then_some(step);
                }
                Err(Some(id)) if self.hand.linking.archetypes.contains(&id) => archetype = Some(id),
                Err(_) => archetype = self.dice.pick(&self.hand.archetypes),
            }
        }
        None
    }

    /// As one of the scenarios spawns it; if none does, some of the game's links. The error is a kind of entity
    /// that is needed and not there.
    fn first_links(&mut self, archetype: Kind) -> Result<Vec<(LinkId, Actor)>, Kind> {
        let linking = self.hand.linking.clone();
        let kit = match linking.kits(archetype) {
            [] => {
                let ties = linking.ties.iter().filter(|it| it.0.is_none() || it.0 == archetype);
                let some = ties.filter_map(|&(_, link, to)| {
                    Some((link, self.somebody_of(to).filter(|_| self.dice.one_in(2))?))
                });
                return Ok(BTreeMap::from_iter(some).into_iter().collect());
            }
            [kit] => kit,
            kits => &kits[self.dice.below(kits.len())],
        };
        let mut links: Vec<(LinkId, Actor)> = Vec::new();
        for &(link, first, to) in kit {
            let same = links.get(first).map(|it| it.1);
            links.push((link, same.or_else(|| self.somebody_of(to)).ok_or(to)?));
        }
        Ok(links)
    }

    /// Now and then, takes up an entity that the rules have summoned.
    fn find(&mut self) -> Option<Step> {
        let known = self.game.living().len();
        let (strangers, found) =
            (self.game.world.entity_count() - known, known - self.game.own().len());
        if strangers == 0 || found >= MOST_LIVING || !self.dice.one_in(3) {
            return None;
        }
        let stranger = self.game.strangers().nth(self.dice.below(strangers))?;
        self.finding(stranger)
    }

    fn finding(&mut self, stranger: Entity) -> Option<Step> {
        let world = &self.game.world;
        let archetype = world.archetype(stranger)?;
        let older = self.game.strangers().take_while(|&it| it != stranger);
        let place = older.filter(|&it| world.archetype(it) == Some(archetype)).count();
        Some(Step::on(Verb::Find(archetype, place), self.fresh()))
    }

    /// Turns an activation to a target that it accepts, as a player picks a card from the hand. Among
    /// many entities, chance alone would seldom do that.
    fn aim_better(&mut self, step: &Step) -> Option<Step> {
        let world = &self.game.world;
        let first = self.dice.below(world.entity_count());
        let candidates =
            || world.entities().skip(first).chain(world.entities().take(first)).take(MOST_TRIED);
        let accepted = |step: Step| {
            let command = step.command(world, |actor| self.game.entity(actor))?;
            let accepts = |&it: &Entity| world.can_activate(&command.clone().on(it)).is_ok();
            Some((candidates().find(accepts)?, step))
        };
        let alone = Step { targets: Vec::new(), ..step.clone() };
        let (entity, step) = accepted(step.clone()).or_else(|| accepted(alone))?;
        let target =
            match self.game.living().into_iter().find(|&it| self.game.entity(Some(it)) == entity) {
                Some(actor) => actor,
                None => {
                    let find = self.finding(entity)?;
                    self.game.play(find.clone());
                    find.on?
                }
            };
        Some(Step { by: step.by.or(step.on).filter(|&it| it != target), on: Some(target), ..step })
    }

    fn link(&mut self) -> Option<Step> {
        let (holder, link, to) = self.dice.pick(&self.hand.linking.ties)?;
        let step = Step::on(Verb::Link(self.dice.one_in(4)), self.somebody_of(holder)?);
        Some(Step { links: vec![(link, self.somebody_of(to)?)], ..step })
    }

    fn unlink(&mut self) -> Option<Step> {
        let (holder, link, _) = self.dice.pick(&self.hand.linking.ties)?;
        let holder = self.somebody_of(holder)?;
        let may_lack = !self.hand.linking.is_always_set(self.kind_of(holder), link);
        may_lack.then(|| Step::on(Verb::Unlink(link), holder))
    }

    /// No earlier step can have used this.
    fn fresh(&mut self) -> Actor {
        self.last_actor += 1;
        self.last_actor
    }

    /// Copies of up to three of the game's own, in any order.
    fn import(&mut self) -> Option<Step> {
        let (mut living, mut step) = (self.game.own(), Step::new(Verb::Import));
        let most = living.len().min(self.room());
        for _ in 0..self.dice.among([1, 1, 2, 3]).min(most) {
            let original = living.remove(self.dice.below(living.len()));
            step.travellers.push(Traveller { original, copy: self.fresh() });
        }
        // An export drops a link to one that stays behind, so a game takes that one along.
        let world = &self.game.world;
        let party: Vec<_> =
            step.travellers.iter().map(|it| self.game.entity(Some(it.original))).collect();
        let is_whole = party.iter().flat_map(|&it| world.links(it)).all(|it| party.contains(&it.1));
        (!party.is_empty() && is_whole).then_some(step)
    }

    fn despawn(&mut self) -> Option<Step> {
        let own = self.game.own();
        let actor = self.dice.pick(&own).filter(|_| own.len() > 1)?;
        Some(Step::on(Verb::Despawn, actor))
    }

    fn apply(&mut self) -> Option<Step> {
        let (rules, effect) = (self.rules, self.dice.pick(&self.hand.effects)?);
        let most_stacks = rules.stack_limit(effect).unwrap_or(1).min(3);
        let stacks = self.more_than_one(most_stacks as usize).map(|stacks| stacks as u32);
        let (level, source) = (self.level(), self.somebody()?);
        let step = self.aimed(Verb::Apply(effect), source, self.data_for(effect.into()))?;
        Some(Step { level, stacks, ..step })
    }

    fn remove(&mut self) -> Option<Step> {
        let actor = self.somebody()?;
        let effects = self.game.world.effects(self.game.entity(Some(actor)));
        let effect = self.dice.pick(&effects.map(|it| it.effect).collect::<Vec<_>>())?;
        let stacks = self.dice.one_in(3).then_some(1);
        let step = Step { stacks, ..Step::on(Verb::Remove(effect), actor) };
        (!self.rules.is_cooldown(effect)).then_some(step)
    }

    fn grant(&mut self) -> Option<Step> {
        let verb = Verb::Grant(self.dice.pick(&self.hand.grants)?);
        Some(Step { level: self.level(), ..Step::on(verb, self.somebody()?) })
    }

    fn revoke(&mut self) -> Option<Step> {
        Some(Step::on(Verb::Revoke(self.dice.pick(&self.hand.grants)?), self.somebody()?))
    }

    /// An ability with a trigger is for the rules to start.
    fn activate(&mut self) -> Option<Step> {
        let (rules, owner) = (self.rules, self.somebody()?);
        let (world, entity) = (&self.game.world, self.game.entity(Some(owner)));
        let is_ready =
            |&id: &AbilityId| !rules.has_trigger(id) && world.cooldown(entity, id) == Num::ZERO;
        let ready: Vec<_> = world.abilities(entity).map(|it| it.ability).filter(is_ready).collect();
        let ability = self.dice.pick(&ready)?;
        let step = self.aimed(Verb::Activate(ability), owner, self.data_for(ability.into()))?;
        let mut targets = self.targets();
        targets.truncate(rules.max_targets(ability) as usize);
        let step = Step { targets, ..step };
        let takes_care = rules.ids::<LinkId>().next().is_some() && !self.dice.one_in(4);
        takes_care.then(|| self.aim_better(&step)).flatten().or(Some(step))
    }

    fn message(&mut self) -> Option<Step> {
        let (rules, channel) = (self.rules, self.dice.pick(&self.hand.channels)?);
        let sender = self.somebody()?;
        let mut step = self.aimed(Verb::Send(channel), sender, rules.fields(channel).collect())?;
        if self.dice.one_in(4) {
            step = Step { data: step.data, ..Step::on(Verb::Broadcast(channel), sender) };
        }
        Some(Step { targets: self.targets(), ..step })
    }

    fn set_global(&mut self) -> Option<Step> {
        Some(Step::new(Verb::SetGlobal(self.dice.pick(&self.hand.globals)?, self.small_number())))
    }

    fn feature(&mut self) -> Option<Step> {
        use FeatureState::{Active, Installed, Loaded, Registered, Terminal};
        let feature = self.dice.pick(&self.hand.features)?;
        let state = match self.game.world.feature(feature)? {
            Active => self.dice.among([Loaded, Registered, Installed, Terminal]),
            _ => self.dice.among([Active, Active, Active, Loaded, Registered]),
        };
        Some(Step::new(Verb::Feature(feature, state)))
    }

    /// To a feature that is parked.
    fn answer(&mut self, may_fail: bool) -> Option<Step> {
        let parked = self.rules.ids().filter(|&id| self.game.world.awaits_answer(id));
        let feature = self.dice.pick(&parked.collect::<Vec<_>>())?;
        Some(Step::new(match self.dice.below(8) {
            0 if may_fail => Verb::FeatureFailed(feature),
            1 if may_fail => Verb::FeatureCancel(feature),
            _ => Verb::FeatureReady(feature),
        }))
    }

    /// From `source` to anybody, with a small number for each name.
    fn aimed(&mut self, verb: Verb, source: Actor, names: BTreeSet<DataId>) -> Option<Step> {
        let target = self.somebody()?;
        let data = names.into_iter().map(|name| (name, self.small_number())).collect();
        Some(Step { by: (source != target).then_some(source), data, ..Step::on(verb, target) })
    }

    fn data_for(&self, id: AnyId) -> BTreeSet<DataId> {
        self.hand.data.get(&id).cloned().unwrap_or_default()
    }

    fn small_number(&mut self) -> Num {
        Num::ratio(self.dice.among([0, 1, 2, 4, 4, 8, 12, 20, 20, 40, 40, 80, 200]), 4)
    }

    fn targets(&mut self) -> Vec<Actor> {
        self.game.living().into_iter().filter(|_| self.dice.one_in(2)).collect()
    }

    fn level(&mut self) -> Option<i32> {
        self.more_than_one(5).map(|level| level as i32)
    }

    fn more_than_one(&mut self, most: usize) -> Option<usize> {
        Some(1 + self.dice.below(most)).filter(|&count| count > 1 && !self.plain)
    }
}
