//! What a command would change.
//!
//! 1. The world plays the command and the ticks of the horizon, with a sample in place of its rolls and a
//!    frame that nobody sees, and is taken back by its journal.
//! 2. If there is a horizon, it plays those ticks without the command too. The difference is the command's.
//! 3. If either rolled, both are played again for each luck of the sample.

mod tally;

use alloc::{boxed::Box, format, vec::Vec};
use core::mem;

use self::tally::{Changes, Tally};
use super::World;
use crate::{
    command::{Action, Command, Refusal},
    id::{ArchetypeId, AttributeId, EffectId, Entity},
    keyword::Reason,
    num::Num,
    sim::Work,
    state::{Luck, Mark, Sample},
};

/// The longest horizon, in ticks.
const FURTHEST: u32 = 36_000;

/// What a command would change. Its lists are by entity and then by name, and a chance runs from 0 to 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Preview {
    /// Whether anything rolled. The numbers then come from a fixed sample; otherwise they are exact.
    pub is_estimate: bool,
    /// Whether a client's world left out something that needs what is hidden from it.
    pub is_partial: bool,
    /// Why the command would be refused, if that can happen: the most common reason.
    pub refusal: Option<Refusal>,
    /// The chance that it is refused.
    pub refusal_chance: Num,
    /// By how much each current value would change.
    pub attributes: Vec<(Entity, AttributeId, Spread)>,
    /// The lasting effects that would land or be renewed, cooldowns included, with the chance.
    pub gained: Vec<(Entity, EffectId, Num)>,
    /// The effects that are on now and would end sooner, with the chance.
    pub lost: Vec<(Entity, EffectId, Num)>,
    /// How many entities of each archetype would be spawned. They are in no other list.
    pub spawned: Vec<(Option<ArchetypeId>, Spread)>,
    /// The entities that would be despawned, with the chance.
    pub despawned: Vec<(Entity, Num)>,
}

/// A number that may depend on rolls. If it does not, all three are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spread {
    /// The least that it came to.
    pub least: Num,
    /// Its mean.
    pub mean: Num,
    /// The greatest that it came to.
    pub greatest: Num,
}

/// How one play went.
struct Play {
    changes: Changes,
    refusal: Option<Refusal>,
    sample: Sample,
}

impl World {
    /// What a command would change at once, with every hook that it causes, and without any wait or period.
    ///
    /// The world is left as it was, with its frames and checkpoints, and nothing is learnt of its next
    /// rolls. It is borrowed mutably so that no copy is needed: with only a `&World`, preview a clone.
    ///
    /// ```
    /// # use tickwright::{Command, Rules, World};
    /// let rules = Rules::parse(r#"
    ///     attribute.Health.base = 100
    ///     effect.Stab.execute = [{ attribute = "Health", add = "-roll(2, 6)" }]
    /// "#)?;
    /// let mut world = World::new(&rules);
    /// let orc = world.spawn_with(Command::spawn_plain())?;
    /// let preview = world.preview(&Command::apply("Stab", orc))?;
    /// let (_, _, health) = preview.attributes[0];
    /// assert!(preview.is_estimate && health.least == -12 && health.greatest == -2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The command makes no sense under the rules (`unknown_name`, `invalid`), or is an import or a
    /// reload. Any other refusal is part of the preview.
    pub fn preview(&mut self, command: &Command) -> Result<Preview, Refusal> {
        self.preview_over(command, 0)
    }

    /// As [`preview`](Self::preview), for a wind-up or damage over time: how the world would differ after
    /// so many ticks, from what those ticks would bring without the command. No other command is given.
    ///
    /// # Errors
    ///
    /// As [`preview`](Self::preview), or there are more than 36,000 ticks.
    pub fn preview_over(&mut self, command: &Command, ticks: u32) -> Result<Preview, Refusal> {
        let invalid = |cause| Err(Refusal::explained(Reason::Invalid, cause));
        if let Action::Import { .. } | Action::Reload { .. } = command.action {
            return invalid("an import or a reload cannot be previewed".into());
        }
        if ticks > FURTHEST {
            return invalid(format!("a preview cannot look further than {FURTHEST} ticks"));
        }
        let mut command = command.clone();
        self.viewing(|view| view.prepare(&mut command, &self.rules))?;

        let (was_journalling, mark) = (self.state.is_journalling(), self.state.mark());
        let mut work = Work::default();
        if self.state.veil.is_some() {
            work.disable_shortcuts();
        }
        let own = (mem::take(&mut self.open), mem::replace(&mut self.work, work));
        let preview = self.sample(&command, ticks, &mark);
        (self.open, self.work) = own;
        if !was_journalling {
            self.state.forget(None);
        }
        Ok(preview)
    }

    fn sample(&mut self, command: &Command, ticks: u32, mark: &Mark) -> Preview {
        let mut tally = Tally::default();
        let mut without = self.play(None, ticks, Luck::Fair(0), mark);
        for luck in (0..Luck::PLAYS).map(Luck::Fair).chain([Luck::Lowest, Luck::Highest]) {
            if without.sample.has_rolled && without.sample.luck != luck {
                without = self.play(None, ticks, luck, mark);
            }
            tally.add(self.play(Some(command), ticks, luck, mark), &without);
            if !tally.has_rolled() {
                break;
            }
        }
        tally.finish()
    }

    fn play(&mut self, command: Option<&Command>, ticks: u32, luck: Luck, mark: &Mark) -> Play {
        let mut changes = Changes::default();
        self.state.sample = Some(Box::new(Sample::new(luck)));
        let refusal = command.and_then(|command| self.run(command.clone()).err());
        self.note_changes(&mut changes, mark);
        // What the command has rolled must not shift the rolls of what goes on anyway.
        self.state.sample.iter_mut().for_each(|sample| sample.begin_round());
        for _ in 0..ticks {
            self.advance();
            self.note_changes(&mut changes, mark);
        }
        self.state.rewind(mark);
        let sample = self.state.sample.take().map_or(Sample::new(luck), |it| *it);
        Play { changes, refusal, sample }
    }

    /// Empties the open frame into `changes`.
    fn note_changes(&mut self, changes: &mut Changes, start: &Mark) {
        self.open
            .events()
            .iter()
            .for_each(|it| changes.note(it, self.rules.defs(), start.counters));
        self.open.reopen(0, Default::default());
    }
}
