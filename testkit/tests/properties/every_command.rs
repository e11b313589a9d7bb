//! The cases that the properties play hold every kind of command.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::value::{Error, U32Deserializer};
use tickwright::{Action, Instances};
use tickwright_testkit::Input;

use crate::cases::{check_all, generator, seeds};

const USUAL: u64 = 30;

/// The position of a value's variant in its enum.
fn variant(value: &impl serde::Serialize) -> u32 {
    postcard::to_allocvec(value).unwrap()[0].into()
}

/// The positions of an enum's variants, so that a new one is missed until it is generated.
fn variants<'de, T: Deserialize<'de>>() -> Vec<u32> {
    let exists = |at: &u32| {
        let error = T::deserialize(U32Deserializer::<Error>::new(*at)).err();
        !error.is_some_and(|error| error.to_string().contains("variant index"))
    };
    (0..128).take_while(exists).collect()
}

#[test]
fn every_kind_of_command_is_generated() {
    let (actions, removals) = (RefCell::new(BTreeSet::new()), RefCell::new(BTreeSet::new()));
    check_all(generator(), USUAL, |playable| {
        for input in playable.inputs() {
            let Input::Command(command) = input else { continue };
            actions.borrow_mut().insert(variant(command.action()));
            if let Action::Remove { instances, .. } = command.action() {
                removals.borrow_mut().insert(variant(instances));
            }
        }
        Ok(())
    });
    if seeds(USUAL).count() >= USUAL as usize {
        // This one is no command, and never enters a frame.
        let malformed = tickwright::Command::spawn_plain().stacks(1);
        actions.borrow_mut().insert(variant(malformed.action()));
        assert_eq!(Vec::from_iter(actions.take()), variants::<Action>(), "kinds of command");
        assert_eq!(Vec::from_iter(removals.take()), variants::<Instances>(), "kinds of removal");
    }
}
