//! Which events only repeat what another says.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{AnyId, EffectId, Event, EventKind, Frame, Rules, TagId};

use super::Narrator;

/// The cooldowns and the tags that they grant, with those tags' ancestors.
pub(super) fn cooldowns(rules: &Rules) -> BTreeSet<AnyId> {
    let with_tags = |effect: EffectId| {
        let tags = rules.id::<TagId>(rules.name(effect)).into_iter();
        tags.flat_map(|tag| rules.lineage(tag)).map(AnyId::from).chain([effect.into()])
    };
    rules.ids().filter(|&effect| rules.is_cooldown(effect)).flat_map(with_tags).collect()
}

impl Narrator {
    /// For each event of a frame, whether a reader can do without it: the execution that comes with an
    /// application, a tag's ancestors, a cooldown's tag, and the cues of a lasting effect.
    pub fn echoes(&self, frame: &Frame) -> Vec<bool> {
        let mut implied = BTreeMap::<_, usize>::new();
        let mut imply =
            |kind, entity, id| *implied.entry((kind, Some(entity), Some(id))).or_default() += 1;
        for event in frame.events() {
            match *event {
                Event::EffectApplied { entity, effect, .. } => {
                    imply(EventKind::EffectExecuted, entity, effect.into());
                }
                Event::TagAdded { entity, tag, .. } | Event::TagRemoved { entity, tag, .. } => {
                    let ancestors = self.rules.lineage(tag).skip(1);
                    ancestors.for_each(|it| imply(event.kind(), entity, it.into()));
                }
                _ => {}
            }
        }
        let is_echo = |event: &Event| match *event {
            Event::TagAdded { tag, .. } | Event::TagRemoved { tag, .. }
                if self.cooldowns.contains(&tag.into()) =>
            {
                true
            }
            Event::CueAdded { .. } | Event::CueRemoved { .. } => true,
            // One application accounts for one execution; a period in the same tick is news.
            _ => {
                let left = implied.get_mut(&(event.kind(), event.entity(), event.subject()));
                left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
            }
        };
        frame.events().iter().map(is_echo).collect()
    }
}
