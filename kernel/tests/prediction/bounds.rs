//! What a client can cost, whatever it sends.

use tickwright::{Command, MessageError, Received, Rejection, ServerLimits};

use crate::link::Link;

#[test]
fn a_client_keeps_to_the_limits() {
    let limits = ServerLimits::default().undecided(2).targets(1).command_bytes(20).ticks_ahead(3);
    let Link { client, hero, foe, .. } = &mut Link::new(limits);
    let z = || Command::activate("Z", *hero);
    assert_eq!(client.predict(z().targets([*hero, *foe])), Err(Rejection::TooLarge));
    assert_eq!(client.request(Command::cancel("a".repeat(21), *hero)), Err(Rejection::TooLarge));
    assert!(client.predict(z()).and(client.predict(z())).is_ok());
    assert_eq!(client.predict(z()), Err(Rejection::TooMany));
}

#[test]
fn the_server_holds_a_client_to_its_limits() {
    let strict = ServerLimits::default().undecided(3).targets(1).command_bytes(20);
    let (mut link, mut lax) = (Link::new(strict), Link::new(ServerLimits::default()));
    // A client that was told other limits stands for one that ignores them.
    std::mem::swap(&mut link.client, &mut lax.client);
    let z = || Command::activate("Z", lax.hero);
    link.client.request(z().targets([link.hero, link.foe])).unwrap();
    link.client.request(Command::cancel("a".repeat(21), link.hero)).unwrap();
    (0..70).for_each(|_| link.client.step());
    link.client.request(z()).unwrap();
    let verdicts: Vec<_> = link.settle().into_iter().map(|it| it.1.unwrap_err()).collect();
    assert_eq!(verdicts, [Rejection::TooLarge, Rejection::TooLarge, Rejection::TooEarly]);

    (0..4).for_each(|_| _ = link.client.request(z()).unwrap());
    let flood = link.client.message().unwrap();
    assert_eq!(link.server.receive(link.id, &flood), Err(MessageError::TooLarge));
    assert_eq!(link.server.receive(link.id, &[1; 100_000]), Err(MessageError::TooLarge));
    // It claims three verdicts that this server never gave.
    assert_eq!(lax.server.receive(lax.id, &flood), Err(MessageError::Malformed));
    lax.server.leave(lax.id);
    assert_eq!(lax.server.receive(lax.id, &flood), Err(MessageError::UnknownClient));
}

#[test]
fn a_damaged_message_is_an_error_and_changes_nothing() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.predict(Command::activate("X", link.hero)).unwrap();
    link.run(Command::set("Mana", link.foe, 3));
    let (up, down) = (link.client.message().unwrap(), link.update());
    let damage = |message: &[u8]| -> Vec<Vec<u8>> {
        let changes = (0..message.len()).flat_map(|at| [1, 2, 128, 255].map(|by| (at, by)));
        let changed = changes
            .map(|(at, by)| [&message[..at], &[message[at] ^ by], &message[at + 1..]].concat());
        changed.chain((0..message.len()).map(|end| message[..end].to_vec())).collect()
    };
    let before = link.client.world().checksum();
    assert!(damage(&up).iter().all(|message| link.server.receive(link.id, message).is_err()));
    assert!(damage(&down).iter().all(|message| link.client.receive(message).is_err()));
    assert_eq!(link.client.world().checksum(), before);
    assert!(matches!(link.client.receive(&down), Ok(Received::Confirmed(_))));
    assert_eq!(link.settle(), [(key, Ok(()))]);
}
