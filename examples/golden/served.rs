//! A match on a server under the rule set `secrets`, and its messages.

use tickwright::{Client, Command, Rules, Server, ServerLimits, World};

use crate::{Files, Result, take::Take};

/// A client joins and makes three requests; the server accepts one, and rejects the others.
pub fn add(files: &mut Files, rules: &Rules) -> Result<()> {
    let mut world = World::new(rules);
    let (spy, foe) = (world.spawn("Spy")?, world.spawn("Spy")?);
    let mut take = Take::new(&world, 1)?;
    let limits = ServerLimits::default().command_bytes(99).targets(2).undecided(3).history(40);
    let mut server = Server::with_key(world, limits, [7; 32]);
    let seat = server.join();
    server.set_owner(spy, seat);
    let mut update = |server: &mut Server| -> Result<Vec<u8>> {
        server.attach(b"input");
        let frame = server.step().clone();
        take.record(server.world(), &frame)?;
        Ok(server.messages().next().ok_or("no message")?.1)
    };
    let welcome = update(&mut server)?;
    let mut client = Client::join(rules, &welcome)?;
    let theft = client.predict(Command::activate("Steal", spy).on(foe))?;
    client.predict_after(theft, Command::add("Gold", spy, 5))?;
    client.request(Command::activate("Steal", spy).on(foe))?;
    let requests = client.message().ok_or("no message")?;
    server.receive(seat, &requests)?;
    files.insert("messages/verdicts.bin".into(), update(&mut server)?);
    files.insert("messages/welcome.bin".into(), welcome);
    files.insert("messages/requests.bin".into(), requests);
    take.finish(files, "secrets-served")
}
