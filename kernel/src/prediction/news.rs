//! What happened in one tick of the server's world, worked out once for all clients.

use alloc::{borrow::Cow, collections::BTreeMap, sync::Arc, vec::Vec};

use smallvec::SmallVec;

use super::{cues::HiddenCues, sight::Sight};
use crate::{
    command::{Action, Command},
    event::{Cause, Event},
    frame::Frame,
    id::{AnyId, Entity, Handle},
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
    /// The entities whose records were written, by id; nobody for the world's. After a reload, only
    /// those that despawned.
    pub written: Vec<Entity>,
    /// The first that was spawned in this tick.
    pub first_newborn: Entity,
    hidden_cues: HiddenCues,
    /// One for each event.
    causes: Vec<Cause>,
    /// Who sees each instance that ended, in a tick with an import or a reload. In any other, a client
    /// sees just those that it has been told of.
    pub ended: BTreeMap<Handle, Visible>,
    pictures: BTreeMap<Entity, SmallVec<[Arc<Picture>; 2]>>,
}

impl<'a> News<'a> {
    /// `before` is from the end of the last tick, if any client needed that.
    pub fn of(world: &'a World, before: Option<&Mark>, mut hidden_cues: HiddenCues) -> Self {
        let ((defs, state), frame) = (world.records_and_rules(), world.closed_frame());
        let is_reloaded = frame.events().iter().any(|it| matches!(it, Event::Reloaded(_)));
        hidden_cues.read(defs, frame.events());
        let mut written = Vec::new();
        if is_reloaded {
            let despawns = frame.events().iter().filter(|it| matches!(it, Event::Despawned { .. }));
            written.extend(despawns.filter_map(Event::entity));
        } else if let Some(before) = before {
            state.each_written_since(before, |entity| {
                if written.last() != Some(&entity) {
                    written.push(entity);
                }
            });
        }
        written.sort_unstable();
        written.dedup();
        let mut ended = BTreeMap::new();
        let is_import = |it: &Command| matches!(it.action(), Action::Import { .. });
        if is_reloaded || frame.commands().iter().any(is_import) {
            ended.extend(frame.events().iter().filter_map(|event| match *event {
                Event::EffectRemoved { handle, effect, .. } if defs.names.has(effect) => {
                    Some((handle, defs.visibility.of(effect)))
                }
                _ => None,
            }));
        }
        Self {
            defs,
            state,
            frame,
            is_reloaded,
            written,
            first_newborn: Entity(before.map_or(0, |mark| mark.counters.next_entity)),
            hidden_cues,
            causes: frame.events_with_causes().map(|it| it.1).collect(),
            ended,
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

    /// The cause of the event at this place, as a client is told it.
    #[inline]
    pub fn cause(&self, place: usize, access: impl FnOnce(Entity) -> Access) -> Cause {
        let is_told = |(entity, subject)| {
            (!self.is_reloaded || self.defs.names.has_any(subject))
                && access(entity).shows(self.defs.visibility.of::<AnyId>(subject))
        };
        Some(self.causes[place]).filter(|it| it.parts().is_some_and(is_told)).unwrap_or_default()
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
                if !access(entity).shows(self.hidden_cues.at(place)) =>
            {
                return None;
            }
            Event::CueExecuted { entity, source, cue, ref detail } => {
                let access = entity.map_or(Access::Seen, access);
                let is_shown = |id| names.has_any(id) && access.shows(self.defs.visibility.of(id));
                match detail.narrowed(is_shown) {
                    Some(detail) => Cow::Owned(Event::CueExecuted { entity, source, cue, detail }),
                    None => Cow::Borrowed(event),
                }
            }
            Event::LinkChanged { old, new, .. }
                if [old, new].iter().all(|&it| it.is_nobody() || access(it) == Access::Unseen) =>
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
            Event::Extension { entity, archetype: Some(gone), tag } if !names.has(gone) => {
                Cow::Owned(Event::Extension { entity, archetype: None, tag })
            }
            Event::FeatureFailed { feature, step, dependency: Some(gone) } if !names.has(gone) => {
                Cow::Owned(Event::FeatureFailed { feature, step, dependency: None })
            }
            _ => Cow::Borrowed(event),
        })
    }
}
