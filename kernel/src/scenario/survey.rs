//! What the scenarios show the designers' fuzzer of how the game links entities. It is no part of the
//! public API.

use alloc::{collections::BTreeSet, vec, vec::Vec};

use super::{
    Suite,
    script::{Script, StepKind},
};
use crate::{
    action::Template,
    expr::{Party, Who, Whom},
    id::{ArchetypeId, LinkId},
    rules::defs::Statement,
};

/// An entity's archetype, if it has one that the script tells.
type Kind = Option<ArchetypeId>;

impl Suite {
    /// Each way in which a scenario spawns or summons an entity: its archetype, and its links with the
    /// archetypes that they lead to.
    #[doc(hidden)]
    pub fn shown_spawns(&self) -> BTreeSet<(Kind, Vec<(LinkId, Kind)>)> {
        let mut spawns = BTreeSet::new();
        self.each_action(|action, kinds| {
            if let Some((archetype, links)) = birth(action) {
                let links = links.iter().map(|(link, to)| (*link, kind_of(to, kinds)));
                spawns.insert((archetype, links.collect()));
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
                links.insert((kind_of(&action.on, kinds), *link, kind_of(to, kinds)));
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

fn kind_of(whom: &Whom, kinds: &[Kind]) -> Kind {
    match whom {
        Whom::Party(Party { who: Who::Named(slot), route }) if route.is_empty() => {
            kinds[*slot as usize]
        }
        _ => None,
    }
}
