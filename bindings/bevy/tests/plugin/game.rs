//! A small game, and ways to look at it.

use std::time::Duration;

use bevy::{app::Plugins, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwright::{
    Cancelled, Confirmed, ConfirmedFrame, Gameplay, GameplayEntities, GameplayEntity,
    GameplayError, Predicted, RulesChanged, TickwrightPlugin,
    tickwright::{self, Rules},
};

pub const RULES: &str = r#"
tick_rate = 30
attribute.Health.base = 100
link.Owner.gone = "despawn"
archetype.Witch = { attributes = { Health = 100 }, abilities = ["Raise", "Howl"] }
archetype.Zombie.attributes = { Health = 10 }
archetype.Wolf = { attributes = { Health = 20 }, effects = ["Fading"] }
ability.Raise.script = [{ summon = "Zombie", links = { Owner = "source" } }]
ability.Howl.script = [{ wait = "ticks(2)" }, { summon = "Wolf" }]
effect.Fading = { duration = "ticks(5)", on_expire = [{ despawn = "target" }] }
effect.Hit.execute = [{ attribute = "Health", add = -1 }]
"#;

pub fn rules() -> Rules {
    Rules::parse(RULES).unwrap()
}

pub fn new_match() -> Gameplay {
    Gameplay::new(tickwright::World::new(&rules()))
}

#[derive(Resource)]
struct Log<M>(Vec<M>);

fn keep<M: Message + Clone>(app: &mut App) {
    let keep =
        |mut new: MessageReader<M>, mut log: ResMut<Log<M>>| log.0.extend(new.read().cloned());
    app.insert_resource(Log::<M>(Vec::new())).add_systems(Last, keep);
}

/// Each update takes a sixtieth of a second, and every message is kept.
pub fn app<M>(plugins: impl Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins).add_plugins(plugins);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667)));
    keep::<Predicted>(&mut app);
    keep::<Confirmed>(&mut app);
    keep::<Cancelled>(&mut app);
    keep::<ConfirmedFrame>(&mut app);
    keep::<RulesChanged>(&mut app);
    keep::<GameplayError>(&mut app);
    app.finish();
    // The first update only starts the clock.
    app.update();
    app
}

/// One tick for each update.
pub fn stepping() -> App {
    let mut app = app(TickwrightPlugin::default().in_schedule(Update));
    app.insert_resource(new_match());
    app
}

pub trait Game {
    fn gameplay(&mut self) -> Mut<'_, Gameplay>;
    fn updates(&mut self, count: usize);
    /// The messages since the last call.
    fn told<M: Message>(&mut self) -> Vec<M>;
    fn id(&self, entity: Entity) -> tickwright::Entity;
    fn find(&self, id: tickwright::Entity) -> Option<Entity>;
    /// Both sides have the same entities, and the lookup agrees. Gives how many.
    fn check_links(&mut self) -> usize;
}

impl Game for App {
    fn gameplay(&mut self) -> Mut<'_, Gameplay> {
        self.world_mut().resource_mut()
    }

    fn updates(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    fn told<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Log<M>>().0)
    }

    fn id(&self, entity: Entity) -> tickwright::Entity {
        **self.world().get::<GameplayEntity>(entity).unwrap()
    }

    fn find(&self, id: tickwright::Entity) -> Option<Entity> {
        self.world().resource::<GameplayEntities>().get(id)
    }

    fn check_links(&mut self) -> usize {
        let mut query = self.world_mut().query::<(&GameplayEntity, Entity)>();
        let mut linked: Vec<_> = query.iter(self.world()).map(|it| (**it.0, Some(it.1))).collect();
        linked.sort();
        let ids: Vec<_> = self.gameplay().entities().collect();
        assert_eq!(linked, ids.iter().map(|&id| (id, self.find(id))).collect::<Vec<_>>());
        ids.len()
    }
}
