//! Commands and events are stored by position, so every variant and field must be in some frame.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tickwright::{
    Action, AnyId, Cause, Command, Event, EventKind, FeatureState, Instances, Lasting, Pick,
    Reason, Rejection,
};
use tickwright_golden::verify;

use crate::variety::Variety;

fn position(variant: &impl Serialize) -> u8 {
    postcard::to_allocvec(variant).unwrap()[0]
}

/// The positions of an enum's variants, found by asking its decoder.
fn positions<T: DeserializeOwned>() -> impl Iterator<Item = u8> {
    (0..128).take_while(|&position| {
        postcard::from_bytes::<T>(&[position]).err() != Some(postcard::Error::SerdeDeCustom)
    })
}

/// Notes each field by its path, as used if it holds anything but 0, nothing or false.
fn note_fields(variety: &mut Variety, path: &str, value: &Value) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| note_fields(variety, &format!("{path}.{key}"), it));
        }
        Value::Array(items) => {
            items.iter().for_each(|item| note_fields(variety, &format!("{path}[]"), item));
        }
        _ => {}
    }
    let is_empty = value.as_array().is_some_and(Vec::is_empty);
    variety.note(path, !(is_empty || value.is_null() || *value == 0 || *value == false));
}

fn note_command(variety: &mut Variety, command: &Command) {
    variety.note(format!("action {}", position(command.action())), true);
    if let Action::Remove { instances, .. } = command.action() {
        variety.note(format!("instances {}", position(instances)), true);
    }
    if let Action::ApplyFor { duration: Some(duration), .. } = command.action() {
        variety.note(format!("lasting {}", position(duration)), true);
    }
    if let Action::Remove { pick, .. } | Action::Adjust { pick, .. } = command.action() {
        variety.note(format!("pick {}", position(pick)), true);
    }
    note_fields(variety, "command", &serde_json::to_value(command).unwrap());
}

fn note_event(variety: &mut Variety, event: &Event) {
    variety.note(format!("event {}", event.kind()), true);
    match event {
        Event::Refused { reason, .. } => variety.note(format!("reason {reason}"), true),
        Event::FeatureState { state, .. } => variety.note(format!("state {state}"), true),
        Event::FeatureRequestEnded { ending, .. } => {
            variety.note(format!("ending {}", position(ending)), true);
        }
        _ => {}
    }
    // The rules that it holds are not stored.
    if event.kind() != EventKind::Reloaded {
        note_fields(variety, "event", &serde_json::to_value(event).unwrap());
    }
}

#[test]
fn the_matches_verify_and_hold_every_command_and_event() {
    let mut variety = Variety::default();
    positions::<Action>().for_each(|it| variety.expect(format!("action {it}")));
    positions::<Instances>().for_each(|it| variety.expect(format!("instances {it}")));
    positions::<Pick>().for_each(|it| variety.expect(format!("pick {it}")));
    positions::<Lasting>().for_each(|it| variety.expect(format!("lasting {it}")));
    positions::<Cause>().for_each(|it| variety.expect(format!("cause {it}")));
    EventKind::ALL.iter().for_each(|it| variety.expect(format!("event {it}")));
    FeatureState::ALL.iter().for_each(|it| variety.expect(format!("state {it}")));
    (0..3).for_each(|it| variety.expect(format!("ending {it}")));
    // Commands that make no sense under the rules never reach a frame.
    let reasons =
        Reason::ALL.iter().filter(|it| !matches!(it, Reason::UnknownName | Reason::Invalid));
    reasons.for_each(|it| variety.expect(format!("reason {it}")));
    let verified = verify(|frame| {
        // Long matches would only cost time here.
        if frame.tick() <= 200 {
            let by_name = Command::from_bytes(frame.attachment()).ok();
            frame.commands().iter().chain(&by_name).for_each(|it| note_command(&mut variety, it));
            for (event, cause) in frame.events_with_causes() {
                note_event(&mut variety, event);
                variety.note(format!("cause {}", position(&cause)), true);
            }
        }
    });
    assert_eq!(verified, Ok(()));
    variety.assert_all_used(300);
}

#[test]
fn variants_that_no_frame_holds_keep_their_positions() {
    use Rejection::{Malformed, NotAllowed, Parent, Refused, TooEarly, TooLarge, TooMany};
    let rejections =
        [NotAllowed, Refused(Reason::Cost), Parent, TooEarly, TooLarge, TooMany, Malformed];
    assert_eq!(rejections.each_ref().map(position), [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!([Reason::UnknownName, Reason::Invalid].each_ref().map(position), [19, 20]);

    let kinds = "Attribute Effect Ability Tag Data Global Archetype Component Feature Link";
    for (kind, position) in kinds.split(' ').zip(0..) {
        let id: AnyId = postcard::from_bytes(&[position, 0]).unwrap();
        assert!(format!("{id:?}").starts_with(kind), "{id:?} is at {position}");
    }
}
