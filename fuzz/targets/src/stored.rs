//! Commands that a game has stored, with the specs, exports and rules that they hold.

use tickwright::{Command, EffectId, Entity};

use super::envelope::with_valid_checks;
use super::stage::{HOSTS, PATCHED, RULES, begun, commands, exercise};

/// A command, which is run in each of the [`HOSTS`].
pub fn command(input: &[u8]) -> bool {
    let Ok(command) = Command::from_bytes(&with_valid_checks(input)) else { return false };
    _ = command.clone().translate(&RULES, &PATCHED).map_err(|refusal| refusal.to_string());
    for mut world in HOSTS.iter().cloned() {
        let (start, checksum) = (world.checkpoint(), world.checksum());
        _ = command.describe(world.rules(), |entity| entity.to_string());
        _ = world.run(command.clone()).map_err(|refusal| refusal.to_string());
        exercise(&mut world);
        world.rewind(&start).unwrap();
        assert_eq!(world.checksum(), checksum, "a rewind left a trace");
    }
    true
}

/// Honest inputs for [`command`]: the usual ones, some by name, a spec of each effect, an import and
/// a reload.
pub fn stored_commands() -> Vec<Vec<u8>> {
    let (mut world, [first, second]) = (begun(28), [0, 1].map(Entity::from_bits));
    let mut all = commands(&RULES);
    all.extend([
        Command::apply("Curse", first).by(second).data("Slow", 3),
        Command::set("Mana", first, 7),
        Command::import_entities(&world.export_entities([second]).unwrap()),
    ]);
    for id in RULES.ids::<EffectId>() {
        let spec = world.make_spec(Command::apply(id, first).by(second).data("Slow", 3));
        all.extend(spec.map(|spec| Command::apply_spec(spec, first)));
    }
    world.reload(&PATCHED).unwrap();
    all.extend(world.open_frame().commands().last().cloned());
    all.iter().map(Command::to_bytes).collect()
}
