//! The golden matches, reissued through the plugin.

use std::{fs, path::Path};

use bevy_tickwright::{Confirmed, ConfirmedFrame, Gameplay};
use tickwright_replay::{Player, Recorder};

use crate::game::{self, Game};

/// It leaves its recordings in the target folder's `tmp/replays`, for the command line to verify.
#[test]
fn each_gives_its_checksums_and_events_and_can_be_recorded() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/golden/format-2/replays");
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("replays");
    _ = fs::remove_dir_all(&out);
    fs::create_dir_all(&out).unwrap();
    for name in ["bots-duel", "before-reloaded", "summons-minions", "summons-copies", "cull-culled"]
    {
        let file = format!("{name}.twr");
        let mut player = Player::new(fs::File::open(golden.join(&file)).unwrap()).unwrap();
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
            let told = told.iter().map(|told| (&told.event, told.cause));
            assert!(told.eq(frame.events_with_causes()), "{name}, tick {}", frame.tick());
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
