//! What `verify` does not open: the rule sets, commands by name, messages and a host's snapshot.

use std::io::Cursor;

use tickwright::{
    Client, Command, Entity, MessageError, Reason, Received, Rejection, Server, ServerLimits, Suite,
};
use tickwright_golden::{FOLDERS, load};
use tickwright_replay::{Cause, Player, diff};

fn bytes(path: &str) -> &'static [u8] {
    FOLDERS[0].get_file(path).expect(path).contents()
}

fn player(path: &str) -> Player<Cursor<&'static [u8]>> {
    Player::new(Cursor::new(bytes(path))).unwrap()
}

#[test]
fn each_rule_set_has_its_recorded_fingerprint_and_passes_its_scenarios() {
    for folder in FOLDERS {
        for set in folder.get_dir("rules").unwrap().dirs() {
            let (rules, name) = (load(set).unwrap(), set.path().file_name().unwrap().display());
            let suite = Suite::new(&rules).unwrap();
            assert!(!suite.scenarios().is_empty());
            for scenario in suite.scenarios() {
                let replay = folder.get_file(format!("replays/{name}-{}.twr", scenario.name()));
                // It refuses rules whose fingerprint is not the recorded one.
                let mut player = Player::with_rules(replay.unwrap().contents(), &rules).unwrap();
                assert_eq!(scenario.test().unwrap().checksum(), player.verify().unwrap().checksum);
            }
        }
    }
}

#[test]
fn commands_by_name_read_and_write_as_they_did() {
    let (mut player, mut refused) = (player("replays/language-by-name.twr"), Vec::new());
    let mut world = player.world().clone();
    while let Some(frame) = player.step().unwrap() {
        let command = Command::from_bytes(frame.attachment()).unwrap();
        assert_eq!(command.to_bytes(), frame.attachment());
        refused.extend(world.run(command).err().map(|refusal| refusal.reason()));
        assert_eq!(world.step().commands(), frame.commands());
    }
    use Reason::{Forbidden, Invalid, NoEffect, UnknownName};
    assert_eq!(refused, [Forbidden, NoEffect, Invalid, Invalid, UnknownName]);
}

#[test]
fn a_hosts_snapshot_still_shows_a_desync() {
    let [honest, astray] =
        ["replays", "desyncs"].map(|it| player(&format!("{it}/language-late.twr")));
    let parting = diff(honest, astray).unwrap().parting.unwrap();
    assert_eq!(parting.cause, Cause::State);
    let values = ["4", "9"].map(|value| Some(value.into()));
    assert!(parting.differences.iter().any(|it| it.values == values), "{parting:?}");
}

#[test]
fn messages_of_the_first_protocol_are_of_another_version() {
    let world = player("replays/language-late.twr").world().clone();
    let joined = Client::join(world.rules(), bytes("messages/welcome.bin"));
    let mut server = Server::with_key(world, ServerLimits::default(), [0; 32]);
    let seat = server.join();
    for error in [joined.err(), server.receive(seat, bytes("messages/requests.bin")).err()] {
        assert!(matches!(error, Some(MessageError::OtherVersion { version: 1, .. })), "{error:?}");
    }
}

#[test]
fn a_client_and_a_server_understand_the_stored_messages() {
    let bytes = |path| FOLDERS[1].get_file(path).expect(path).contents();
    let mut player = Player::new(bytes("replays/secrets-served.twr")).unwrap();
    let (start, [spy, foe]) = (player.world().clone(), [0, 1].map(Entity::from_bits));
    let mut client = Client::join(start.rules(), bytes("messages/welcome.bin")).unwrap();
    let theft = client.predict(Command::activate("Steal", spy).on(foe)).unwrap();
    client.predict_after(theft, Command::add("Gold", spy, 5)).unwrap();
    client.request(Command::activate("Steal", spy).on(foe)).unwrap();
    assert_eq!(client.message().unwrap(), bytes("messages/requests.bin"));
    assert_eq!(client.request(Command::despawn(spy)), Err(Rejection::TooMany));

    assert!(matches!(client.receive(bytes("messages/verdicts.bin")), Ok(Received::Confirmed(_))));
    let verdicts: Vec<_> = client.verdicts().map(|(_, verdict)| verdict).collect();
    let cooling = Rejection::Refused(Reason::Cooldown);
    assert_eq!(verdicts, [Ok(()), Err(Rejection::NotAllowed), Err(cooling)]);
    player.verify().unwrap();
    assert_eq!(client.world().get(spy, "Gold"), player.world().get(spy, "Gold"));

    let limits = ServerLimits::default().command_bytes(99).targets(2).undecided(3).history(40);
    let mut server = Server::with_key(start, limits, [7; 32]);
    let seat = server.join();
    server.set_owner(spy, seat);
    for update in ["messages/welcome.bin", "messages/verdicts.bin"] {
        server.attach(b"input");
        server.step();
        assert_eq!(server.messages().next().unwrap().1, bytes(update));
        server.receive(seat, bytes("messages/requests.bin")).unwrap();
    }
}
