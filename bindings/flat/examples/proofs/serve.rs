//! A Rust server for one client, under `duel.toml`. The client owns entity 0, and entity 1 is its foe.
//!
//! Each message is a count of 32 bits, little-endian, and then so many bytes. The server writes an update,
//! reads one message, which may be empty, and steps, until its input ends. To each tick it attaches, as two
//! numbers of 64 bits, the foe's Health and the client's Mana as they were before that tick's requests.

use std::{
    fs,
    io::{self, Read, Write},
    path::Path,
};

use tickwright::{Rules, Server, World};
use tickwright_replay::Recorder;

use crate::Result;

pub fn serve(replay: &Path) -> Result<()> {
    let mut world = World::new(&Rules::parse(include_str!("duel.toml"))?);
    let (hero, foe) = (world.spawn("Mage")?, world.spawn("Mage")?);
    let mut server = Server::new(world);
    let mut recorder = Recorder::new(Vec::new(), server.world())?;
    let client = server.join();
    server.set_owner(hero, client);
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    loop {
        let values = [server.world().get(foe, "Health"), server.world().get(hero, "Mana")];
        server.attach(&values.map(|it| it.unwrap_or_default().to_bits().to_le_bytes()).concat());
        recorder.record(server.step())?;
        for (_, update) in server.messages() {
            output.write_all(&[&(update.len() as u32).to_le_bytes()[..], &update].concat())?;
        }
        output.flush()?;
        let mut size = [0; 4];
        if input.read_exact(&mut size).is_err() {
            return Ok(fs::write(replay, recorder.finish_with(server.world())?)?);
        }
        let mut message = vec![0; u32::from_le_bytes(size) as usize];
        input.read_exact(&mut message)?;
        if !message.is_empty() {
            server.receive(client, &message)?;
        }
    }
}
