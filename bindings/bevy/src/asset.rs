//! Rules as an asset.
//!
//! An `AssetLoader` is given one file, and Bevy does not reload it when a file is added beside it or
//! renamed, or after a first load that failed. So a task reads the whole folder, again and again while
//! Bevy watches for changes. A change counts once two readings in a row agree, so that a file which is
//! half saved does not reach the world.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use bevy::{
    asset::{AssetPath, StrongHandle},
    ecs::system::SystemParam,
    platform::time::Instant,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use tickwright::{Rules, RulesBuilder};

use crate::{
    error::GameplayError,
    files::{Files, unreadable},
    gameplay::Serial,
};

/// The time between two readings of a folder.
const PAUSE: Duration = Duration::from_millis(200);

/// [`Rules`] as an asset, which it dereferences to. The [`RuleLoader`] reads one from files.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct RuleSet {
    #[deref]
    rules: Rules,
    pub(crate) serial: Serial,
}

impl From<Rules> for RuleSet {
    fn from(rules: Rules) -> Self {
        Self { rules, serial: Serial::next() }
    }
}

/// Loads rule sets from Bevy's asset sources, in the background. It needs Bevy's `AssetPlugin`.
///
/// While Bevy watches for changes, any change to the files loads the set again. What fails is a
/// [`GameplayError`], and leaves the asset as it was.
#[derive(SystemParam)]
#[expect(missing_debug_implementations, reason = "`Assets` has none")]
pub struct RuleLoader<'w> {
    assets: Res<'w, Assets<RuleSet>>,
    watches: ResMut<'w, Watches>,
}

impl RuleLoader<'_> {
    /// Loads one `.toml` file, or every one under a folder, with the tables that they name.
    pub fn load(&mut self, path: &str) -> Handle<RuleSet> {
        self.load_with(path, Rules::builder())
    }

    /// As [`load`](Self::load), into a builder that has the game's functions.
    pub fn load_with(&mut self, path: &str, builder: RulesBuilder) -> Handle<RuleSet> {
        let handle = self.assets.reserve_handle();
        if let Handle::Strong(strong) = &handle {
            let folder = Folder { path: path.into(), builder, last: None, is_taken: false };
            let (asset, state) = (Arc::downgrade(strong), State::Resting(Box::new(folder), None));
            self.watches.0.push(Watch { asset, state });
        }
        handle
    }
}

#[derive(Resource, Default)]
pub(crate) struct Watches(Vec<Watch>);

struct Watch {
    /// The watch ends with the last handle.
    asset: Weak<StrongHandle>,
    state: State,
}

enum State {
    /// Since the last reading, if there has been one.
    Resting(Box<Folder>, Option<Instant>),
    Reading(Task<(Folder, Option<Result<Rules, GameplayError>>)>),
}

struct Folder {
    path: String,
    builder: RulesBuilder,
    last: Option<Result<Files, GameplayError>>,
    /// Whether the last reading has been built, or its error told.
    is_taken: bool,
}

impl Folder {
    /// Reads the files, and builds them if they are new and have settled.
    async fn look(&mut self, server: &AssetServer) -> Option<Result<Rules, GameplayError>> {
        let earlier = self.last.as_ref().and_then(|last| last.as_ref().ok());
        let now = match AssetPath::try_parse(&self.path) {
            Ok(path) => Files::read(server, &path, earlier).await,
            Err(error) => Err(unreadable(self.path.as_ref(), error)),
        };
        let has_settled = match (&self.last, &now) {
            (None, _) => true,
            (Some(Ok(last)), Ok(now)) => last == now,
            (Some(Err(last)), Err(now)) => last.to_string() == now.to_string(),
            (Some(_), _) => false,
        };
        let was_taken = std::mem::replace(&mut self.is_taken, has_settled);
        self.last = Some(now);
        let files = self.last.as_ref().filter(|_| has_settled && !was_taken)?;
        Some(files.as_ref().map_err(Clone::clone).and_then(|files| self.build(files)))
    }

    fn build(&self, files: &Files) -> Result<Rules, GameplayError> {
        let built = files.add_to(self.builder.clone()).build();
        let rules =
            built.map_err(|error| GameplayError::Load { path: self.path.clone(), error })?;
        rules.warnings().iter().for_each(|warning| warn!("{warning}"));
        Ok(rules)
    }
}

pub(crate) fn load(
    server: Res<AssetServer>,
    mut watches: ResMut<Watches>,
    mut assets: ResMut<Assets<RuleSet>>,
    mut errors: MessageWriter<GameplayError>,
) {
    let advance = |Watch { asset, state }| {
        let handle = Handle::<RuleSet>::Strong(asset.upgrade()?);
        let state = match state {
            State::Resting(mut folder, since) if since.is_none_or(|it| it.elapsed() >= PAUSE) => {
                let server = server.clone();
                State::Reading(IoTaskPool::get().spawn(async move {
                    let news = folder.look(&server).await;
                    (*folder, news)
                }))
            }
            State::Resting(..) => state,
            State::Reading(mut task) => match check_ready(&mut task) {
                None => State::Reading(task),
                Some((folder, news)) => {
                    match news {
                        // The handle is alive, so its place cannot have been given out again.
                        Some(Ok(rules)) => _ = assets.insert(&handle, rules.into()),
                        Some(Err(error)) => _ = errors.write(error.logged()),
                        None => {}
                    }
                    let resting = State::Resting(Box::new(folder), Some(Instant::now()));
                    server.watching_for_changes().then_some(resting)?
                }
            },
        };
        Some(Watch { asset, state })
    };
    watches.0 = std::mem::take(&mut watches.0).into_iter().filter_map(advance).collect();
}
