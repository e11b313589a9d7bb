//! A command that a game has stored means under new rules what it meant, or is refused.

use std::cell::Cell;

use tickwright::{Action, Command, DataId, Reason, Rules};
use tickwright_testkit::{Edit, Input};

use super::{check_patches, text};
use crate::cases::{same, seeds};

const USUAL: u64 = 20;

/// The words of a command, sorted, since its data stands in the order of names.
fn words(description: &str) -> Vec<&str> {
    let mut words: Vec<_> = description.split([' ', ',', '(', ')', '{', '}']).collect();
    words.sort_unstable();
    words
}

#[test]
fn a_stored_command_names_the_same_things_or_is_refused() {
    let (translated, refused) = (Cell::new(0), Cell::new(0));
    let edits = [Edit::Unused, Edit::Removal, Edit::Removal, Edit::Renames];
    check_patches(USUAL, &edits, |playable, patched| {
        let (old, new) = (&playable.rules, patched.rules());
        let describe =
            |command: &Command, rules: &Rules| command.describe(rules, |it| it.to_string());
        let patch = patched.text();
        let defined = patch.lines().filter(|line| !line.starts_with("removed"));
        let known: Vec<_> =
            defined.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).collect();
        for input in playable.inputs() {
            let Input::Command(command) = input else { continue };
            let meant = patched.renamed(&describe(command, old));
            let mut names = meant
                .split(|it: char| !it.is_alphanumeric())
                .filter(|it| it.starts_with(char::is_uppercase));
            // A description leaves out the data of a spec.
            let is_spec = matches!(command.action(), Action::ApplySpec { .. });
            let mut data =
                old.ids::<DataId>().filter(|_| is_spec).map(|id| patched.renamed(old.name(id)));
            let is_whole =
                names.all(|name| known.contains(&name)) && data.all(|name| known.contains(&&*name));
            match Command::from_bytes(&command.to_bytes()).map_err(text)?.resolve(new) {
                Ok(command) => {
                    // A query stays as it was written, and follows `was` as it runs.
                    let means = patched.renamed(&describe(&command, new));
                    let (meant, means) = (words(&meant), words(&means));
                    // Numbers under a name that is `removed` are left out.
                    if is_whole || !means.iter().all(|word| meant.contains(word)) {
                        same("what it meant, then what it means", &meant, &means)?;
                    }
                    translated.set(translated.get() + 1);
                }
                Err(refusal) if !is_whole && refusal.reason() == Reason::UnknownName => {
                    refused.set(refused.get() + 1);
                }
                Err(refusal) => return Err(format!("{meant}: {refusal}")),
            }
        }
        Ok(())
    });
    println!("{} stored commands were translated, and {} refused", translated.get(), refused.get());
    assert!(refused.get() > 0 || seeds(USUAL).count() < USUAL as usize, "none was refused");
}
