//! Actions on lists, and groups.
//!
//! A job stops after any action that has caused others, so its loops are kept beside the queues. Each call
//! finds its way back in from the outermost statement; the limit on groups within one another bounds that.

use alloc::vec::Vec;
use core::mem;

use super::{
    Context, Sim,
    queue::{Loop, Progress},
};
use crate::{
    action::On,
    expr::Expr,
    id::Entity,
    keyword::Reason,
    num::Num,
    rules::defs::{Deed, Each, Statement},
};

/// Adds to `kept` those of a list that its keys leave. `value` evaluates a key, for a member with its
/// place in the list that the key is given, or else for the list as a whole.
pub(crate) fn narrow(
    each: &Each,
    members: impl Iterator<Item = Entity>,
    kept: &mut Vec<Entity>,
    mut value: impl FnMut(&Expr, Option<(Entity, u32)>) -> Num,
) {
    let (first, count) = (kept.len(), |value: Num| value.to_count() as usize);
    if each.filter.is_none() && each.sort.is_none() {
        // Drawing a card must not cost the whole pile.
        let most = each.take.as_ref().map_or(usize::MAX, |it| count(value(it, None)));
        return kept.extend(members.take(most));
    }
    for (member, place) in members.zip(0..) {
        if each.filter.as_ref().is_none_or(|it| value(it, Some((member, place))).is_true()) {
            kept.push(member);
        }
    }
    if let Some(sort) = &each.sort {
        let keyed = kept.drain(first..).zip(0..).map(|it| (value(sort, Some(it)).on_grid(), it.0));
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by_key(|it| it.0);
        kept.extend(keyed.into_iter().map(|it| it.1));
    }
    if let Some(take) = &each.take {
        kept.truncate(first.saturating_add(count(value(take, None))));
    }
}

impl Sim<'_> {
    /// As [`Self::act`], for a statement that is not single.
    #[inline(never)]
    pub(super) fn act_in_loop(
        &mut self,
        statement: &Statement,
        context: &Context<'_>,
        progress: Progress,
    ) -> Progress {
        let level = self.work.queues.loops.len() - progress.loops as usize;
        let is_over = self.go_on(statement, context, level);
        let loops = (self.work.queues.loops.len() - level) as u32;
        Progress { action: progress.action + u32::from(is_over), loops, ..progress }
    }

    /// Takes one step of the loop at this level, which may be yet to begin. Returns whether it is over.
    fn go_on(&mut self, statement: &Statement, around: &Context<'_>, level: usize) -> bool {
        if level == self.work.queues.loops.len() {
            self.open_loop(statement, around);
        }
        let mut at = self.work.queues.loops[level];
        if let Some((place, (on, by))) = at.action.zip(at.parties)
            && let Some(action) = statement.body.get(place as usize)
        {
            let round = self.round(statement, around, at);
            let round = if let Deed::Group { moves: true, .. } = statement.deed {
                round.moved(on)
            } else {
                round
            };
            let context = &Context { source: by, ..round };
            let is_over = match action.is_single() {
                true => {
                    self.act_once(action, context, context.target);
                    true
                }
                false => self.go_on(action, context, level + 1),
            };
            self.work.queues.loops[level].action = Some(place + u32::from(is_over));
            return false;
        }
        if at.begun == at.rounds {
            self.work.queues.members.truncate(at.members);
            self.work.queues.loops.truncate(level);
            return true;
        }
        (at.begun, at.action) = (at.begun + 1, None);
        let context = &self.round(statement, around, at);
        match statement.deed {
            Deed::Group { .. } => self.begin_round(statement, context, around.target, &mut at),
            _ => self.act_once(statement, context, around.target),
        }
        self.work.queues.loops[level] = at;
        false
    }

    /// A client runs no round of one whose list or count it cannot tell.
    fn open_loop(&mut self, statement: &Statement, context: &Context<'_>) {
        let (members, mut rounds) = (self.work.queues.members.len(), 1);
        let is_known = self.if_known(|sim| match (&statement.each, &statement.deed) {
            (Some(each), _) => rounds = sim.take_list(each, context),
            (_, Deed::Group { repeat: Some(count), .. }) => {
                rounds = sim.value(count, context).to_count()
            }
            _ => {}
        });
        let rounds = if is_known { rounds } else { 0 };
        self.work.queues.loops.push(Loop {
            members,
            rounds,
            begun: 0,
            parties: None,
            action: None,
        });
    }

    /// Returns how many members it has added.
    fn take_list(&mut self, each: &Each, context: &Context<'_>) -> u32 {
        let mut kept = mem::take(&mut self.work.queues.members);
        let first = kept.len();
        self.evaluating(context, |scope| {
            let value = |expr: &Expr, member: Option<(Entity, u32)>| match member {
                Some((member, index)) => {
                    expr.evaluate(&scope.within(&Context { index, ..context.moved(member) }))
                }
                None => expr.evaluate(scope),
            };
            match &each.list {
                On::Linked(whom, link) => {
                    narrow(each, scope.linked(scope.whom(whom), *link), &mut kept, value)
                }
                _ => narrow(each, scope.targets().iter().copied(), &mut kept, value),
            }
        });
        self.work.queues.members = kept;
        (self.work.queues.members.len() - first) as u32
    }

    /// What the statement's own keys see in the round that has last begun.
    #[inline]
    fn round<'c>(&self, statement: &Statement, around: &Context<'c>, at: Loop) -> Context<'c> {
        let index = at.begun - 1;
        match (&statement.each, &statement.deed) {
            (Some(_), _) => Context {
                index,
                ..around.moved(self.work.queues.members[at.members + index as usize])
            },
            (_, Deed::Group { repeat: Some(_), .. }) => Context { index, ..*around },
            _ => *around,
        }
    }

    fn begin_round(
        &mut self,
        statement: &Statement,
        context: &Context<'_>,
        holder: Entity,
        at: &mut Loop,
    ) {
        if !self.count_as_job() {
            at.rounds = at.begun;
            return;
        }
        // Without a list, the first round that runs settles `on` and `by` for all.
        let (settled, mut parties) = (at.parties.filter(|_| statement.each.is_none()), None);
        let is_known = self.if_known(|sim| {
            parties = sim
                .passes(&statement.when, context)
                .then(|| settled.unwrap_or_else(|| sim.parties(statement, context, holder)));
        });
        let Some((on, by)) = parties.filter(|_| is_known) else { return };
        let has_on =
            statement.each.is_some() || matches!(statement.deed, Deed::Group { moves: true, .. });
        if has_on && self.state.row(on).is_none() {
            self.report_refusal(Reason::NoEntity.into(), None, on, by);
            self.blame(statement.at);
            if statement.each.is_none() {
                at.rounds = at.begun;
            }
        } else {
            (at.parties, at.action) = (parties, Some(0));
        }
    }
}
