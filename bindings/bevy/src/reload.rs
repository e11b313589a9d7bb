//! Keeps the world on the rules of an asset.

use std::fmt;

use bevy::prelude::*;
use tickwright::{Migration, Rules, WorldBuilder};

use crate::{
    asset::RuleSet,
    error::GameplayError,
    gameplay::{Gameplay, InSession, Serial},
};

/// The asset that the match is played under.
///
/// Once it has loaded, the plugin makes a [`Gameplay`] whenever there is none, and migrates the one that
/// there is whenever the asset changes. During a rollback session a change waits for the session's end.
#[derive(Resource)]
pub struct GameplayRules {
    /// The rules. Another handle is a change like any other.
    pub handle: Handle<RuleSet>,
    options: Box<dyn Fn(WorldBuilder) -> WorldBuilder + Send + Sync>,
}

impl GameplayRules {
    /// With a world's default options.
    pub fn new(handle: Handle<RuleSet>) -> Self {
        Self { handle, options: Box::new(|builder| builder) }
    }

    /// Chooses the options of each world that the plugin makes, such as its seed.
    #[must_use]
    pub fn with_world(
        self,
        options: impl Fn(WorldBuilder) -> WorldBuilder + Send + Sync + 'static,
    ) -> Self {
        Self { options: Box::new(options), ..self }
    }
}

impl fmt::Debug for GameplayRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameplayRules").field("handle", &self.handle).finish_non_exhaustive()
    }
}

/// A message that tells what came of the asset of [`GameplayRules`].
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RulesChanged {
    /// The plugin has made a [`Gameplay`].
    Started,
    /// The world has taken new rules, and this is what that changed in it.
    Reloaded(Migration),
    /// New rules wait for the end of the rollback session, since the other machines lack them.
    Held,
}

#[allow(clippy::too_many_arguments, reason = "a system")]
pub(crate) fn follow(
    mut commands: Commands,
    wanted: Res<GameplayRules>,
    assets: Res<Assets<RuleSet>>,
    gameplay: Option<ResMut<Gameplay>>,
    session: Option<Res<InSession>>,
    mut held: Local<Option<Serial>>,
    mut changes: MessageWriter<RulesChanged>,
    mut errors: MessageWriter<GameplayError>,
) {
    let Some(rules) = assets.get(&wanted.handle) else { return };
    let serial = Some(rules.serial);
    let Some(mut gameplay) = gameplay else {
        let mut gameplay =
            Gameplay::new((wanted.options)(tickwright::World::builder(rules)).build());
        gameplay.offered = serial;
        commands.insert_resource(gameplay);
        changes.write(RulesChanged::Started);
        return;
    };
    if gameplay.offered == serial || session.is_some() && *held == serial {
        return;
    }
    if are_the_same(gameplay.rules(), rules) {
        gameplay.offered = serial;
    } else if session.is_some() {
        *held = serial;
        warn!("the new rules wait until the rollback session ends");
        changes.write(RulesChanged::Held);
    } else {
        gameplay.offered = serial;
        match gameplay.reload(rules) {
            Ok(report) => {
                info!("the world has taken the new rules\n{report}");
                changes.write(RulesChanged::Reloaded(report));
            }
            Err(error) => _ = errors.write(GameplayError::Migration(error).logged()),
        }
    }
}

/// The fingerprint alone would miss a change to a text.
fn are_the_same(old: &Rules, new: &Rules) -> bool {
    let [old_files, new_files] = [old, new].map(|it| it.sources().iter().map(|file| file.bytes()));
    old.fingerprint() == new.fingerprint() && old_files.eq(new_files)
}
