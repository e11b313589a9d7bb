//! What a game keeps under the rule set `before`, and a reload to `after`.

use tickwright::{Command, EffectId, Entity, Rules, World};
use tickwright_replay::Recorder;

use crate::{Files, Result, take::Take};

pub fn add(files: &mut Files, before: &Rules, after: &Rules) -> Result<()> {
    let mut world = World::new(before);
    let mut take = Take::new(&world, 1)?;
    let knight = world.spawn_with(Command::spawn("Knight").named("knight"))?;
    let burn: EffectId = before.require("Burn")?;
    let burn = Command::apply(burn, knight).data("Amount", 5);
    world.run(burn.clone())?;
    world.run(Command::activate("Chant", knight))?;
    take.step(&mut world)?;

    let hit = Command::apply_spec(world.make_spec(Command::spec("Hit", knight))?, knight);
    let export = world.export_entities([knight])?;
    files.insert("kept/command.bin".into(), burn.to_bytes());
    files.insert("kept/spec.bin".into(), hit.to_bytes());
    files.insert("kept/export.bin".into(), export.clone());
    world.run(hit.clone())?;
    world.reload(after)?;
    world.run(hit)?;
    world.import_entities(&export)?;
    (0..50).try_for_each(|_| take.step(&mut world))?;
    take.finish(files, "before-reloaded")?;
    labelled_with_tail(files, world, knight)
}

/// As the command line labels its files, and with a command after the last step.
fn labelled_with_tail(files: &mut Files, mut world: World, knight: Entity) -> Result<()> {
    let mut recorder = Recorder::labelled(Vec::new(), &world, 7)?;
    recorder.record(world.step())?;
    files.insert("snapshots/after-tail.tws".into(), world.labelled_snapshot(7));
    recorder.record(world.step())?;
    world.run(Command::apply("Strike", knight))?;
    world.attach(b"input");
    files.insert("replays/after-tail.twr".into(), recorder.finish_with(&world)?);
    Ok(())
}
