//! Two machines over a slow network in memory, which guess each other's inputs wrongly.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;
use bevy_ggrs::{
    LocalInputs, LocalPlayers, RollbackFrameCount,
    ggrs::{DesyncDetection, Message, NonBlockingSocket},
    prelude::*,
};
use bevy_tickwright::{
    Cancelled, Confirmed, ConfirmedFrame, Gameplay, GameplayEntity, Predicted,
    TickwrightGgrsPlugin,
    tickwright::{ArchetypeId, Command, Event, Rules, World},
};

use crate::game::{self, Game};

/// The input is whether the player summons, and an address is a player.
type Config = GgrsConfig<bool, usize>;

/// In updates.
const LATENCY: usize = 8;

#[derive(Default)]
struct Network {
    now: usize,
    /// For each player, with the time of arrival.
    under_way: [VecDeque<(usize, Message)>; 2],
}

struct Socket(Arc<Mutex<Network>>, usize);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let mut network = self.0.lock().unwrap();
        let arrival = network.now + LATENCY;
        network.under_way[*to].push_back((arrival, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Network { now, under_way } = &mut *self.0.lock().unwrap();
        let due = std::iter::from_fn(|| under_way[self.1].pop_front_if(|it| it.0 <= *now));
        due.map(|(_, message)| (1 - self.1, message)).collect()
    }
}

/// What each Bevy entity was given a model for. It is not rolled back.
#[derive(Resource, Default)]
struct Models(BTreeMap<Entity, Option<ArchetypeId>>);

fn read(mut commands: Commands, players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>) {
    let inputs = players.0.iter().map(|&it| (it, frame.0 < 60 && frame.0 % [7, 5][it] == 1));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn summon(mut gameplay: ResMut<Gameplay>, inputs: Res<PlayerInputs<Config>>) {
    for (player, archetype) in ["Zombie", "Wolf"].into_iter().enumerate() {
        if inputs[player].0 {
            let witch = gameplay.entities().nth(player).unwrap();
            gameplay.run(Command::summon(archetype, witch)).unwrap();
        }
    }
}

fn peer(network: &Arc<Mutex<Network>>, me: usize, rules: &Rules) -> App {
    let session = SessionBuilder::<Config>::new()
        .with_desync_detection_mode(DesyncDetection::On { interval: 5 })
        .with_disconnect_timeout(std::time::Duration::from_secs(600))
        .add_player(PlayerType::Local, me)
        .and_then(|it| it.add_player(PlayerType::Remote(1 - me), 1 - me))
        .and_then(|it| it.start_p2p_session(Socket(network.clone(), me)));
    let mut world = World::new(rules);
    (0..2).for_each(|_| _ = world.spawn("Witch").unwrap());
    let dress = |it: On<Add, GameplayEntity>,
                 linked: Query<&GameplayEntity>,
                 gameplay: Res<Gameplay>,
                 mut models: ResMut<Models>| {
        models.0.insert(it.entity, gameplay.archetype(**linked.get(it.entity).unwrap()));
    };
    let mut app =
        game::app((GgrsPlugin::<Config>::default(), TickwrightGgrsPlugin::<Config>::default()));
    app.insert_resource(Gameplay::new(world))
        .insert_resource(Session::P2P(session.unwrap()))
        .init_resource::<Models>()
        .add_systems(ReadInputs, read)
        .add_systems(GgrsSchedule, summon)
        .add_observer(dress);
    app
}

/// Plays until both have passed tick 90. After every update each entity must have the right model.
fn play(rules: [Rules; 2]) -> [App; 2] {
    let network = Arc::default();
    let mut peers = [0, 1].map(|me| peer(&network, me, &rules[me]));
    while peers.iter_mut().any(|peer| peer.gameplay().tick() < 90) {
        network.lock().unwrap().now += 1;
        assert!(network.lock().unwrap().now < 5000, "the match has stalled");
        for peer in &mut peers {
            peer.update();
            peer.check_links();
            let (gameplay, models) =
                (peer.world().resource::<Gameplay>(), peer.world().resource::<Models>());
            for id in gameplay.entities() {
                assert_eq!(models.0[&peer.find(id).unwrap()], gameplay.archetype(id));
            }
        }
    }
    peers
}

fn has_desynced(peer: &mut App) -> bool {
    let Session::<Config>::P2P(session) = &mut *peer.world_mut().resource_mut() else { panic!() };
    session.events().any(|event| matches!(event, GgrsEvent::DesyncDetected { .. }))
}

#[test]
fn ids_that_are_given_out_again_never_lead_to_the_wrong_entity() {
    let [first, second] = play([game::rules(), game::rules()]).map(|mut peer| {
        assert!(!has_desynced(&mut peer));
        let predicted: Vec<_> = peer.told::<Predicted>().into_iter().map(|it| it.0).collect();
        let confirmed: Vec<_> = peer.told::<Confirmed>().into_iter().map(|it| it.0).collect();
        let cancelled: Vec<_> = peer.told::<Cancelled>().into_iter().map(|it| it.0).collect();
        assert!(cancelled.len() > 5 && cancelled.iter().all(|it| predicted.contains(it)));
        let mut decided: Vec<_> = confirmed.iter().chain(&cancelled).map(|it| it.id).collect();
        decided.sort();
        assert!(predicted.iter().map(|it| it.id).eq(decided));

        let models = peer.world().resource::<Models>();
        for told in predicted.iter().chain(&confirmed) {
            if let Event::Spawned { archetype, .. } | Event::Despawned { archetype, .. } =
                told.event
            {
                assert_eq!(models.0[&told.entity.unwrap()], archetype, "{told:?}");
            }
        }
        let frames: Vec<_> =
            peer.told::<ConfirmedFrame>().into_iter().take(75).map(|it| it.0).collect();
        assert!(frames.iter().map(|frame| frame.tick()).eq(1..=75));
        (frames, confirmed.into_iter().map(|it| (it.tick, it.event)).collect::<Vec<_>>())
    });
    assert_eq!(first, second);
}

#[test]
fn other_rules_are_a_desync_before_they_change_any_value() {
    let other = Rules::parse(&game::RULES.replace("add = -1", "add = -2")).unwrap();
    assert!(play([game::rules(), other]).iter_mut().all(has_desynced));
}
