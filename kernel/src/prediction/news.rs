//! What happened in one tick of the server's world, worked out once for all clients.

use alloc::{borrow::Cow, collections::BTreeMap, vec::Vec};

use super::{codec::Head, cues::HiddenCues, revisions::Revisions};
use crate::{
    command::{Action, Command},
    event::{Cause, Event},
    frame::Frame,
    id::{AnyId, Entity, Handle},
    rules::defs::{Access, Defs, Visible},
    state::{Mark, State},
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
    pub notices: Vec<Notice>,
    /// Who sees each instance that ended, in a tick with an import or a reload. In any other, a client
    /// sees just those that it has been told of.
    pub ended: BTreeMap<Handle, Visible>,
    pub revisions: Revisions,
}

/// Who is told an event and its cause.
pub(super) struct Notice {
    /// The entity whose viewers may be told. Without one, all may.
    pub party: Option<Entity>,
    visible: Visible,
    pub head: Head,
    cause: Cause,
    /// The entity of the cause, and who of its viewers may know.
    cause_visible: Option<(Entity, Visible)>,
}

impl Notice {
    fn of(event: &Event, cause: Cause, defs: &Defs, is_reloaded: bool) -> Self {
        // An event from before a reload may be about something that has gone.
        let is_stale = |id| is_reloaded && !defs.names.has_any(id);
        let is_told = |access| event.is_told(defs, |_| access);
        let visible = match event.subject() {
            Some(subject) if is_stale(subject) => Visible::Server,
            _ if is_told(Access::Seen) => Visible::All,
            _ if is_told(Access::Owned) => Visible::Owner,
            _ => Visible::Server,
        };
        let parts = cause.parts().filter(|it| !is_stale(it.1));
        let cause_visible = parts.map(|(entity, id)| (entity, defs.visibility.of::<AnyId>(id)));
        Self { party: event.party(), visible, head: Head::of(event), cause, cause_visible }
    }

    /// The cause, as a client is told it.
    #[inline(always)]
    pub fn cause(&self, access: impl FnOnce(Entity) -> Access) -> &Cause {
        match self.cause_visible {
            Some((entity, visible)) if access(entity).shows(visible) => &self.cause,
            _ => &Cause::Command,
        }
    }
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
        let mut notices = Vec::with_capacity(frame.events().len());
        for (event, cause) in frame.events_with_causes() {
            notices.push(Notice::of(event, cause, defs, is_reloaded));
        }
        Self {
            defs,
            state,
            frame,
            is_reloaded,
            written,
            first_newborn: Entity(before.map_or(0, |mark| mark.counters.next_entity)),
            hidden_cues,
            notices,
            ended,
            revisions: Revisions::default(),
        }
    }

    /// Every living entity, and nobody for the world.
    pub fn everyone(&self) -> impl Iterator<Item = Entity> {
        self.state.rows().map(|row| row.entity).chain([Entity::NOBODY])
    }

    /// The event at this place, as a client is told it, if it is.
    #[inline(always)]
    pub fn event(
        &self,
        place: usize,
        mut access: impl FnMut(Entity) -> Access,
    ) -> Option<Cow<'a, Event>> {
        let (event, names) = (&self.frame.events()[place], &self.defs.names);
        let Notice { party, visible, .. } = self.notices[place];
        if !party.map_or(Access::Seen, &mut access).shows(visible) {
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
