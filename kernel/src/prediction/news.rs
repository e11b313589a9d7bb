//! What happened in one tick of the server's world, worked out once for all clients.

use alloc::{borrow::Cow, collections::BTreeMap, sync::Arc, vec::Vec};

use smallvec::SmallVec;

use super::sight::Sight;
use crate::{
    event::Event,
    frame::Frame,
    id::Entity,
    rules::defs::{Access, Defs, Visible},
    sight::{Picture, picture},
    state::{Image, Mark, State},
    world::World,
};

pub(super) struct News<'a> {
    pub defs: &'a Defs,
    pub state: &'a State,
    pub frame: &'a Frame,
    pub is_reloaded: bool,
    /// The entities whose records were written, by id; nobody for the world's. After a reload, none.
    pub written: Vec<Entity>,
    /// The first that was spawned in this tick.
    pub first_newborn: Entity,
    /// By their places in the frame, the cues that hidden effects have executed.
    hidden_cues: BTreeMap<usize, Visible>,
    pictures: BTreeMap<Entity, SmallVec<[Arc<Picture>; 2]>>,
}

impl<'a> News<'a> {
    /// `before` is from the end of the last tick, if any client needed that.
    pub fn of(world: &'a World, before: Option<&Mark>) -> Self {
        let ((defs, state), frame) = (world.records_and_rules(), world.closed_frame());
        let is_reloaded = frame.events().iter().any(|it| matches!(it, Event::Reloaded(_)));
        let mut written = Vec::new();
        if let Some(before) = before.filter(|_| !is_reloaded) {
            state.each_written_since(before, |entity| {
                if written.last() != Some(&entity) {
                    written.push(entity);
                }
            });
        }
        written.sort_unstable();
        written.dedup();
        Self {
            defs,
            state,
            frame,
            is_reloaded,
            written,
            first_newborn: Entity(before.map_or(0, |mark| mark.counters.next_entity)),
            hidden_cues: match defs.visibility.hidden_effects.is_empty() && !is_reloaded {
                true => BTreeMap::new(),
                false => hidden_cues(defs, frame.events()),
            },
            pictures: BTreeMap::new(),
        }
    }

    /// Every living entity, and nobody for the world.
    pub fn everyone(&self) -> impl Iterator<Item = Entity> {
        self.state.rows().map(|row| row.entity).chain([Entity::NOBODY])
    }

    /// What a client sees of an entity now. `old` is what it saw before.
    pub fn picture(&mut self, entity: Entity, sight: &Sight, old: &Image) -> Arc<Picture> {
        let made = self.pictures.entry(entity).or_default();
        if let Some(found) = made.iter().find(|it| it.suits(|entity| sight.access(entity))) {
            return found.clone();
        }
        let new = Arc::new(picture((self.defs, self.state), entity, &|it| sight.access(it), old));
        made.push(new.clone());
        new
    }

    /// The event at this place, as a client is told it, if it is.
    #[inline]
    pub fn event(
        &self,
        place: usize,
        mut access: impl FnMut(Entity) -> Access,
    ) -> Option<Cow<'a, Event>> {
        let (event, names) = (&self.frame.events()[place], &self.defs.names);
        // An event from before a reload may be about something that has gone.
        let is_stale = self.is_reloaded && event.subject().is_some_and(|it| !names.has_any(it));
        if is_stale || !event.is_told(self.defs, &mut access) {
            return None;
        }
        Some(match *event {
            Event::CueExecuted { entity: Some(entity), .. }
                if self.hidden_cues.get(&place).is_some_and(|&it| !access(entity).shows(it)) =>
            {
                return None;
            }
            // A change that nobody caused is the entity's own.
            Event::AttributeChanged { entity, source, attribute, old, new }
                if access(source) == Access::Unseen =>
            {
                Cow::Owned(Event::AttributeChanged { entity, source: entity, attribute, old, new })
            }
            Event::Message(ref message) if self.is_reloaded => {
                let mut message = message.clone();
                message.fields.retain(|field| names.has(field.0));
                Cow::Owned(Event::Message(message))
            }
            _ => Cow::Borrowed(event),
        })
    }
}

/// An effect's cues come straight after the event of its execution.
fn hidden_cues(defs: &Defs, events: &[Event]) -> BTreeMap<usize, Visible> {
    let mut found = BTreeMap::new();
    for (place, event) in events.iter().enumerate() {
        if let Event::EffectExecuted { effect, .. } = *event {
            let cues =
                events[place + 1..].iter().take_while(|it| matches!(it, Event::CueExecuted { .. }));
            // Nothing tells what an effect was that a reload has taken away since.
            let (count, visible) = match defs.names.has(effect) {
                true => {
                    (defs.effects[effect.index()].executed_cues().len(), defs.visibility.of(effect))
                }
                false => (usize::MAX, Visible::Server),
            };
            found.extend((place + 1..).zip(cues.take(count)).map(|it| (it.0, visible)));
        }
    }
    found
}
