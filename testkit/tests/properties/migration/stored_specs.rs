//! A spec that a game has stored finds its effect, its data and its snapshots under new rules.

use std::cell::Cell;

use tickwright::{Command, DataId, EffectId, Entity, Spec, World};
use tickwright_testkit::Edit;

use super::{check_patches, moments, text};
use crate::cases::{fields, same, seeds};

const USUAL: u64 = 16;

/// `name` gives what the world's rules call a thing.
fn spec(
    world: &World,
    effect: &str,
    source: Entity,
    name: impl Fn(&str) -> String,
) -> Result<Spec, String> {
    let spec = Command::spec(name(effect), source).level(2);
    let data = [(name("Amount"), 3), (name("Extra"), 4)].into_iter();
    let data = data.filter(|(name, _)| world.rules().id::<DataId>(name).is_some());
    world.make_spec(data.fold(spec, |spec, (name, value)| spec.data(name, value))).map_err(text)
}

fn landed(mut world: World, spec: Spec, target: Entity) -> Vec<String> {
    let outcome = world.run(Command::apply_spec(spec, target)).map_err(|refusal| refusal.reason());
    [vec![format!("{outcome:?}")], fields(&world)].concat()
}

/// Nothing changes between making and landing, so a snapshot that is new has the same value at both.
#[test]
fn a_stored_spec_lands_as_one_that_is_made_anew() {
    let compared = Cell::new(0);
    let edits = [[Edit::Snapshots; 5].as_slice(), &[Edit::Unused, Edit::Renames]].concat();
    check_patches(USUAL, &edits, |playable, patched| {
        let Some(moment) = moments(playable, 2).into_iter().next() else { return Ok(()) };
        let (entities, mut old) = (Vec::from_iter(moment.world.entities()), moment.world);
        let Some((&source, &target)) = entities.first().zip(entities.last()) else { return Ok(()) };
        // A standing instance may gain a modifier, which would change what the spec reads.
        let handles =
            Vec::from_iter(entities.iter().flat_map(|&it| old.effects(it)).map(|it| it.handle));
        handles.into_iter().for_each(|handle| _ = old.run(Command::remove_instance(handle)));
        // A new snapshot may read data that a running ability lacks.
        let Ok((new, _)) = World::migrate(patched.rules(), &old.snapshot()) else { return Ok(()) };
        let now = fields(&new);
        if !fields(&old).iter().all(|field| now.contains(&patched.renamed(field))) {
            return Ok(());
        }
        let rules = &playable.rules;
        for effect in rules.ids::<EffectId>().filter(|&it| !rules.is_cooldown(it)) {
            let name = rules.name(effect);
            let bytes = postcard::to_allocvec(&spec(&old, name, source, str::to_owned)?);
            let stored = postcard::from_bytes(&bytes.map_err(text)?).map_err(text)?;
            let fresh = spec(&new, name, source, |name| patched.renamed(name))?;
            let [stored, fresh] = [stored, fresh].map(|spec| landed(new.clone(), spec, target));
            same(&format!("{name} as it was stored, then made anew"), &stored, &fresh)?;
            compared.set(compared.get() + 1);
        }
        Ok(())
    });
    println!("{} stored specs were compared", compared.get());
    assert!(compared.get() >= seeds(USUAL).count() || seeds(USUAL).count() < USUAL as usize);
}
