//! What a server and its clients say. An input is a series of messages, each after two bytes of length.

use std::sync::LazyLock;

use tickwright::{Client, ClientId, Command, Entity, Received, Server, ServerLimits, World};
use xxhash_rust::xxh3::xxh3_64;

use super::envelope::with_valid_checks;
use super::stage::{PATCHED, RULES, begun, commands, restores};

static START: LazyLock<World> = LazyLock::new(|| begun(16));

/// Each gets a valid check, and so do the exports in it.
fn messages(mut input: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let next = move || {
        let (&length, rest) = input.split_first_chunk()?;
        let message;
        (message, input) = rest.split_at(rest.len().min(u16::from_le_bytes(length).into()));
        let mut message = with_valid_checks(message);
        if let Some((body, check)) = message.split_last_chunk_mut() {
            *check = (xxh3_64(body) as u32).to_le_bytes();
        }
        Some(message)
    };
    std::iter::from_fn(next).take(12)
}

/// A server with one client, who owns the first entity; and its first message to that client.
fn serve() -> (Server, ClientId, Vec<u8>) {
    let limits = ServerLimits::default().snapshot_interval(2).history(16);
    let mut server = Server::with_key(START.clone(), limits, [7; 32]);
    let id = server.join();
    server.set_owner(Entity::from_bits(0), id);
    server.step();
    let welcome = server.messages().next().unwrap().1;
    (server, id, welcome)
}

/// Messages from a client, to a server that allows it anything at odd ticks. Another client, who is
/// honest, must be able to follow whatever comes of them.
pub fn client_message(input: &[u8]) -> bool {
    let (mut server, id, _) = serve();
    let (other, mut witness, mut accepted) = (server.join(), None::<Client>, true);
    for message in [None].into_iter().chain(messages(input).map(Some)).chain([None, None]) {
        accepted &= message.is_none_or(|message| server.receive(id, &message).is_ok());
        let anything = server.world().tick() % 2 == 1;
        server.step_with(|request| request.is_allowed_by_default() || anything);
        let update = server.messages().filter(|it| it.0 == other).last().unwrap().1;
        match &mut witness {
            Some(client) => assert!(matches!(client.receive(&update), Ok(Received::Confirmed(_)))),
            None => witness = Some(Client::join(&RULES, &update).unwrap()),
        }
    }
    restores(server.world());
    accepted
}

/// Messages from a server, to a client that predicts. In a fuzzer's build the client takes most
/// checksums of a view for right.
pub fn server_message(input: &[u8]) -> bool {
    let mut messages = messages(input).peekable();
    let joined = messages.peek().and_then(|first| Client::join(&RULES, first).ok());
    let mut accepted = joined.is_some();
    let mut client = joined.unwrap_or_else(|| Client::join(&RULES, &serve().2).unwrap());
    let sing = Command::activate("Sing", Entity::from_bits(0));
    for message in messages {
        _ = client.predict(sing.clone()).or_else(|_| client.request(sing.clone()));
        (0..=client.ticks_due()).for_each(|_| client.step());
        accepted &= client.receive(&message).is_ok();
        _ = (client.message(), client.notices().count(), client.verdicts().count());
    }
    (0..5).for_each(|_| client.step());
    let world = client.world();
    for entity in world.entities() {
        world.attributes(entity).for_each(|(attribute, _)| _ = world.explain(entity, attribute));
        _ = (
            world.fields(Some(entity)),
            world.effects(entity).count(),
            world.abilities(entity).count(),
        );
    }
    accepted
}

/// Honest inputs for [`client_message`] and [`server_message`], about the commands from `first` on.
/// With a `gap` an update is lost, and a snapshot follows.
pub fn conversation(first: usize, gap: bool) -> (Vec<u8>, Vec<u8>) {
    let (mut server, id, welcome) = serve();
    let (mut client, mut up, mut down) = (Client::join(&RULES, &welcome).unwrap(), vec![], vec![]);
    add(&mut down, &welcome);
    for (turn, command) in commands(&RULES).into_iter().skip(first).take(4).enumerate() {
        client.request(command).unwrap();
        client.step();
        let message = client.message().unwrap();
        add(&mut up, &message);
        server.receive(id, &message).unwrap();
        server.step_with(|_| true);
        let update = server.messages().next().unwrap().1;
        if !gap || turn > 0 {
            add(&mut down, &update);
            client.receive(&update).unwrap();
        }
    }
    (up, down)
}

/// An honest input for [`server_message`], from a server that imports and reloads. The client joins
/// before that, or so `late` that the rules come after its snapshot.
pub fn patch_day(late: bool) -> Vec<u8> {
    let (mut server, mut id, welcome) = serve();
    let mut down = Vec::new();
    add(&mut down, &welcome);
    server.import_entities(&START.export_entities([Entity::from_bits(0)]).unwrap()).unwrap();
    server.reload(&PATCHED).unwrap();
    for turn in 0..3 {
        if late && turn == 1 {
            (id, down) = (server.join(), Vec::new());
        }
        server.step();
        add(&mut down, &server.messages().filter(|it| it.0 == id).last().unwrap().1);
    }
    down
}

fn add(input: &mut Vec<u8>, message: &[u8]) {
    input.extend([&u16::try_from(message.len()).unwrap().to_le_bytes(), message].concat());
}
