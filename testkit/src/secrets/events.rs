//! A frame's events as one client may be told them.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{AnyId, Cause, EffectId, Entity, Event, EventKind, Frame, Handle, Num, World};

use super::{Level, Levels, Line, Viewer};

/// The effects that the cues of one frame come from.
#[derive(Debug, Clone, Default)]
pub struct CueOrigins {
    lasting: BTreeMap<Handle, EffectId>,
    /// For each event so far: who sees the effect, if it is a cue of an execution.
    executed: Vec<Level>,
}

impl CueOrigins {
    /// Takes in the world and the frame's events so far. Call it at the start, before a reload, and at
    /// the end.
    pub fn note(&mut self, world: &World, events: &[Event], levels: &Levels) {
        let instances = world.entities().flat_map(|entity| world.effects(entity));
        self.lasting.extend(instances.map(|it| (it.handle, it.effect)));
        let mut last = Level::All;
        for event in &events[self.executed.len()..] {
            if let (Some(handle), Some(AnyId::Effect(effect))) = (handle(event), event.subject()) {
                self.lasting.insert(handle, effect);
            }
            self.executed.push(match *event {
                Event::CueExecuted { cue, .. } if levels.is_cue_of_effects(cue) => last,
                _ => Level::All,
            });
            if let Event::EffectExecuted { effect, .. } = *event {
                last = levels.of(effect);
            }
        }
    }

    fn level(&self, place: usize, event: &Event, levels: &Levels) -> Level {
        let of_effect =
            |handle| self.lasting.get(&handle).map_or(Level::Server, |&it| levels.of(it));
        handle(event).map_or(self.executed[place], of_effect)
    }
}

/// What has changed for a client in a tick, other than by events.
#[derive(Debug, Clone, Default)]
pub struct Turns {
    /// The entities that came into view, left it or changed hands.
    pub entities: BTreeSet<Entity>,
    /// Those of them that despawned as they came into view. The client never hears of them.
    pub missed: BTreeSet<Entity>,
    pub is_reloaded: bool,
}

impl Turns {
    /// Whether the client is told how the entity differs, in place of this event.
    fn replaces(&self, event: &Event) -> bool {
        use EventKind::*;
        let has_turned = event.entity().is_some_and(|it| self.entities.contains(&it));
        match event.kind() {
            CueAdded | CueRemoved => has_turned || self.is_reloaded,
            Spawned | Despawned | ComponentAdded | ComponentRemoved => has_turned,
            _ => false,
        }
    }
}

fn handle(event: &Event) -> Option<Handle> {
    match *event {
        Event::EffectApplied { handle, .. } => handle,
        Event::EffectStacksChanged { handle, .. }
        | Event::EffectInhibited { handle, .. }
        | Event::EffectResumed { handle, .. }
        | Event::EffectRemoved { handle, .. }
        | Event::CueAdded { handle, .. }
        | Event::CueRemoved { handle, .. } => Some(handle),
        _ => None,
    }
}

/// Those of the server's events that a client may see. `marks` are the places where the events of its own
/// requests begin and end.
pub fn told(
    viewer: Viewer<'_>,
    frame: (&Frame, &[usize]),
    origins: &CueOrigins,
    turns: &Turns,
) -> Vec<Line> {
    let levels = viewer.levels;
    let is_told = |place, event: &Event| {
        let level = match *event {
            Event::CycleCut { .. }
            | Event::ChainCut { .. }
            | Event::Saturated
            | Event::DivideByZero => Level::Server,
            Event::TagAdded { tag, .. } | Event::TagRemoved { tag, .. } => levels.of_family(tag),
            Event::Refused { entity: None, source: None, subject, .. }
                if !matches!(subject, Some(AnyId::Feature(_))) =>
            {
                Level::Server
            }
            Event::LinkChanged { old, new, .. } if !viewer.sees(old) && !viewer.sees(new) => {
                Level::Server
            }
            _ => event.subject().map_or(Level::All, |it| levels.of(it)),
        };
        let party = event.entity().or(event.source());
        viewer.reaches(party, level.max(origins.level(place, event, levels)))
            && !event.entity().is_some_and(|it| turns.missed.contains(&it))
    };
    lines(viewer, frame, |place, event| is_told(place, event) && !turns.replaces(event))
}

/// The events of a client's frame, in the same form.
pub fn heard(levels: &Levels, frame: (&Frame, &[usize]), turns: &Turns) -> Vec<Line> {
    lines(Viewer { levels, sight: None }, frame, |_, event| !turns.replaces(event))
}

fn lines(
    viewer: Viewer<'_>,
    (frame, marks): (&Frame, &[usize]),
    keeps: impl Fn(usize, &Event) -> bool,
) -> Vec<Line> {
    let (events, mut lines) = (frame.events(), Vec::new());
    for place in 0..=events.len() {
        lines.extend(marks.iter().filter(|&&it| it == place).map(|_| (None, "|".into())));
        let event = events.get(place).filter(|event| keeps(place, event));
        lines
            .extend(event.map(|event| (handle(event), text(viewer, event, frame.cause_of(place)))));
    }
    lines
}

fn text(viewer: Viewer<'_>, event: &Event, cause: Cause) -> String {
    let rules = &viewer.levels.rules;
    let mut source = event.source().filter(|&it| viewer.sees(it));
    let name = |id: Option<AnyId>| id.map_or("", |it| rules.name(it));
    let rest = match *event {
        Event::AttributeChanged { entity, old, new, .. } => {
            source = source.or(Some(entity));
            format!("{old:?} to {new:?}")
        }
        Event::EffectApplied { stacks, .. } | Event::EffectStacksChanged { stacks, .. } => {
            format!("x{stacks}")
        }
        Event::EffectRemoved { expired, .. } => expired.to_string(),
        Event::AbilityActivated { target, .. }
        | Event::AbilityEnded { target, .. }
        | Event::AbilityCancelled { target, .. } => viewer.or_nobody(target).to_string(),
        Event::Refused { reason, .. } => reason.to_string(),
        Event::Message(ref message) => {
            let fields = message.fields.iter().map(|it| (rules.name(it.0), it.1));
            let fields = Vec::from_iter(fields.filter(|it| !it.0.is_empty()));
            let targets = Vec::from_iter(message.targets.iter().filter(|&&it| viewer.sees(it)));
            format!("{fields:?} {targets:?}")
        }
        Event::LinkChanged { old, new, .. } => {
            format!("{} to {}", viewer.or_nobody(old), viewer.or_nobody(new))
        }
        Event::CueAdded { level, .. } => format!("{level:?}"),
        Event::CueExecuted { entity, ref detail, .. } => {
            let changes = detail.changes().iter().map(|it| (it.0.into(), it.1));
            let all = changes.chain(detail.data().iter().map(|it| (it.0.into(), it.1)));
            let shown =
                all.filter(|it: &(AnyId, Num)| viewer.reaches(entity, viewer.levels.of(it.0)));
            format!(
                "{:?} {:?}",
                detail.level(),
                Vec::from_iter(shown.map(|it| (rules.name(it.0), it.1)))
            )
        }
        Event::FeatureState { state, .. } => state.to_string(),
        Event::FeatureFailed { step, dependency, .. } => {
            format!("{step} {}", name(dependency.map(Into::into)))
        }
        Event::FeatureRequestEnded { state, ending, .. } => format!("{state} {ending:?}"),
        Event::Extension { archetype, .. } => name(archetype.map(Into::into)).into(),
        _ => String::new(),
    };
    let (kind, entity) = (event.kind(), event.entity());
    let root = cause.entity().zip(cause.subject());
    let root = root.filter(|&(entity, id)| viewer.reaches(Some(entity), viewer.levels.of(id)));
    let root = root.map(|(entity, id)| (cause.kind(), entity, rules.name(id)));
    format!("{kind:?} {} on {entity:?} by {source:?} {rest} for {root:?}", name(event.subject()))
}
