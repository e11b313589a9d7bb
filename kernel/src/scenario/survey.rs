//! What the scenarios show the designers' fuzzer of how the game links entities. It is no part of the
//! public API.

use alloc::{collections::BTreeSet, vec, vec::Vec};

use super::{
    Suite,
    script::{Script, StepKind},
};
use crate::{
    action::Template,
    expr::Whom,
    id::{ArchetypeId, LinkId},
    rules::defs::Statement,
};

/// An entity's archetype, if it has one that the script tells.
type Kind = Option<ArchetypeId>;

/// A link of a spawn, the place of that spawn's first link to the same entity, and that entity's kind.
type ShownLink = (LinkId, usize, Kind);

impl Suite {
    /// Each way in which a scenario spawns or summons an entity: its archetype, and its links unless one
    /// leads to an entity that is not simply named.
    #[doc(hidden)]
    pub fn shown_spawns(&self) -> BTreeSet<(Kind, Option<Vec<ShownLink>>)> {
        let mut spawns = BTreeSet::new();
        self.each_action(|action, kinds| {
            if let Some((archetype, links)) = birth(action) {
                let shown = |(link, to): &(LinkId, Whom)| {
                    let first = links.iter().position(|it| it.1.slot() == to.slot())?;
                    Some((*link, first, kinds[to.slot()?]))
                };
                spawns.insert((archetype, links.iter().map(shown).collect()));
            }
        });
        spawns
    }

    /// The holder, the link and the entity of each `link` in a scenario.
    #[doc(hidden)]
    pub fn shown_links(&self) -> BTreeSet<(Kind, LinkId, Kind)> {
        let mut links = BTreeSet::new();
        self.each_action(|action, kinds| {
            if let Some(Template::Link { link, to, .. }) = action.template() {
                let [holder, to] = [&action.on, to].map(|it| kinds[it.slot()?]);
                links.insert((holder, *link, to));
            }
        });
        links
    }

    /// With the archetype of each slot of the cast. A scenario that allows refusals, as the fuzzer's own
    /// do, shows nothing of the game.
    fn each_action(&self, mut visit: impl FnMut(&Statement, &[Kind])) {
        let scripts = self.scenarios.iter().map(|it| &*it.script);
        for Script { cast, steps, .. } in scripts.filter(|it| !it.allow_refusals) {
            let mut kinds = vec![None; cast.len()];
            for step in steps.iter().filter(|step| step.refused.is_none()) {
                match &step.kind {
                    StepKind::Find { archetype, slot, .. } => kinds[*slot] = Some(*archetype),
                    StepKind::Act { statement, spawns } => {
                        if let Some((slot, (archetype, _))) = spawns.zip(birth(statement)) {
                            kinds[slot] = archetype;
                        }
                        statement.and_within().for_each(|action| visit(action, &kinds));
                    }
                    _ => {}
                }
            }
        }
    }
}

fn birth(action: &Statement) -> Option<(Kind, &[(LinkId, Whom)])> {
    match action.template()? {
        Template::Spawn { archetype, .. } => Some((*archetype, &[])),
        Template::SpawnLinked { archetype, links, .. } => Some((*archetype, links)),
        Template::Summon { archetype, links, .. } => Some((Some(*archetype), links)),
        _ => None,
    }
}
