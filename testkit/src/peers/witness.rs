//! Holds what a client confirms against the server's world, filtered.

use std::collections::BTreeSet;

use tickwright::{Client, ComponentId, Entity, Event, Frame, Handle, Received, TagId, World};

use super::{Checked, ensure, host::Report};
use crate::secrets::{Names, Viewer, heard, same};

/// A second client that takes the same messages and never predicts, so its world is the confirmed one.
pub(super) struct Witness {
    pub client: Client,
    /// Of its own instances, and of the server's.
    names: [Names; 2],
    stage: Stage,
}

impl Witness {
    pub fn new(client: Client, report: &Report) -> Checked<Self> {
        let stage = Stage::of(client.world());
        let mut witness = Self { client, names: Default::default(), stage };
        witness.compare(None, report).map(|()| witness)
    }

    /// Its handles, each with the server's.
    pub fn handles(&self) -> impl Iterator<Item = (Handle, Handle)> {
        self.names[0].pairs(&self.names[1])
    }

    pub fn receive(&mut self, report: &Report) -> Checked<Received> {
        let received = self.client.receive(&report.message)?;
        let found = Stage::of(self.client.world());
        match &received {
            Received::Confirmed(frame) => {
                self.compare(Some(frame), report)?;
                if !report.turns.is_reloaded {
                    frame
                        .events()
                        .iter()
                        .try_for_each(|event| self.stage.follow(event, report.has_import))?;
                    // No event tells of the components that an import brings along.
                    if report.has_import {
                        self.stage.components.clone_from(&found.components);
                    }
                    let stage = &self.stage;
                    ensure(*stage == found, || format!("events put up {stage:?}, not {found:?}"))?;
                }
            }
            Received::Restored(_) => {
                self.names = Default::default();
                self.compare(None, report)?;
            }
            _ => {}
        }
        self.stage = found;
        self.client.notices().for_each(drop);
        Ok(received)
    }

    fn compare(&mut self, frame: Option<&Frame>, report: &Report) -> Checked {
        let (world, levels) = (self.client.world(), &*report.levels);
        let attachment = world.last_frame().map(Frame::attachment);
        ensure(attachment == Some(&report.attachment), || format!("{attachment:?} was attached"))?;
        let events = frame.map(|frame| {
            let spans = (0..frame.commands().len()).map(|place| frame.events_of(place));
            let marks = Vec::from_iter(spans.flat_map(|span| [span.start, span.end]));
            heard(levels, (frame, &marks), &report.turns)
        });
        let view = Viewer { levels, sight: None }.view(world);
        let [mut view, events] = self.names[0].number(&view, &events.unwrap_or_default());
        let told = if frame.is_some() { &report.events[..] } else { &[] };
        let [mut real_view, told] = self.names[1].number(&report.view, told);
        // Instances that come into view late are not in their order of application.
        for lines in [&mut view, &mut real_view] {
            lines.chunk_by_mut(|a, b| a.contains('#') && b.contains('#')).for_each(<[_]>::sort);
        }
        same("the view", &view, &real_view)?;
        Ok(same("the events", &events, &told)?)
    }

    /// A client with nothing undecided must hold what the confirmed world comes to.
    pub fn foresees(&self, predicted: &World, report: &Report) -> Checked {
        let mut world = self.client.world().clone();
        (world.tick()..predicted.tick()).for_each(|_| _ = world.step());
        let viewer = Viewer { levels: &report.levels, sight: None };
        let [found, expected] = [predicted, &world]
            .map(|it| Vec::from_iter(viewer.view(it).into_iter().map(|it| it.1)));
        Ok(same("the predicted view", &found, &expected)?)
    }
}

/// What a game shows for as long as it lasts.
#[derive(Debug, Default, PartialEq, Eq)]
struct Stage {
    entities: BTreeSet<Entity>,
    components: BTreeSet<(Entity, ComponentId)>,
    cues: BTreeSet<(TagId, Handle)>,
}

impl Stage {
    fn of(world: &World) -> Self {
        let components = |entity| world.components(entity).map(move |id| (entity, id));
        Self {
            entities: world.entities().collect(),
            components: world.entities().flat_map(components).collect(),
            cues: world.entities().flat_map(|entity| world.cues(entity)).collect(),
        }
    }

    /// Nothing may be put up twice, or taken down that is not up.
    fn follow(&mut self, event: &Event, has_import: bool) -> Checked {
        let fits = match *event {
            Event::Spawned { entity, .. } => self.entities.insert(entity),
            Event::Despawned { entity, .. } => {
                self.components.retain(|it| it.0 != entity);
                self.entities.remove(&entity)
            }
            Event::ComponentAdded { entity, component, .. } => {
                self.components.insert((entity, component))
            }
            Event::ComponentRemoved { entity, component, .. } => {
                self.components.remove(&(entity, component)) || has_import
            }
            Event::CueAdded { handle, cue, .. } => self.cues.insert((cue, handle)),
            Event::CueRemoved { handle, cue, .. } => self.cues.remove(&(cue, handle)),
            _ => true,
        };
        ensure(fits, || format!("{event:?} does not fit {self:?}"))
    }
}
