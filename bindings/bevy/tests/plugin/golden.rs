//! The golden matches, reissued through the plugin.

use std::{fs, path::Path};

use bevy_tickwright::{Confirmed, ConfirmedFrame, Gameplay, tickwright::Rules};
use tickwright_replay::{Player, Recorder};

use crate::game::{self, Game};

/// It leaves its recordings in the target folder's `tmp/replays`, for the command line to verify.
#[test]
fn each_gives_its_checksums_and_events_and_can_be_recorded() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/golden/format-2");
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("replays");
    _ = fs::remove_dir_all(&out);
    fs::create_dir_all(&out).unwrap();
    for name in ["bots-duel", "before-reloaded", "summons-minions", "summons-copies", "cull-culled"]
    {
        let file = format!("{name}.twr");
        let replay = fs::read(golden.join("replays").join(&file)).unwrap();
        let rules = Rules::builder().behaviour(2).function("twice", 1, |x| x[0] + x[0]);
        let rules = rules.path(golden.join("rules").join(name.split('-').next().unwrap()));
        let mut player = Player::with_rules(&replay[..], &rules.build().unwrap()).unwrap();
        let mut recorder = Recorder::new(Vec::new(), player.world()).unwrap();
        let mut app = game::stepping();
        app.insert_resource(Gameplay::new(player.world().clone()));

        while let Some(frame) = player.step().unwrap() {
            let begun = app.gameplay().open_frame().commands().len();
            for command in &frame.commands()[begun..] {
                _ = app.gameplay().run(command.clone());
            }
            app.update();
            app.check_links();
            let told = app.told::<Confirmed>();
            let told: Vec<_> = told.iter().map(|told| (&told.event, told.cause)).collect();
            let expected: Vec<_> = frame.events_with_causes().collect();
            assert_eq!(told, expected, "{name}, tick {}", frame.tick());
            let [ConfirmedFrame(ours)] = &app.told()[..] else { panic!("{name}") };
            assert_eq!((ours.tick(), ours.checksum()), (frame.tick(), frame.checksum()), "{name}");
            recorder.record(ours).unwrap();
        }
        let replay = recorder.finish_with(&app.gameplay()).unwrap();
        let verified = Player::new(&replay[..]).unwrap().verify().unwrap();
        assert_eq!(verified.checksum, app.gameplay().checksum());
        fs::write(out.join(file), replay).unwrap();
    }
}
