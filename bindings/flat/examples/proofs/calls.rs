//! Takes a command apart, into the calls that build it.

use serde_json::{Map, Value, json};
use tickwright::{Action, Command, Rules};
use tickwright_flat::Argument;

use crate::{
    Result,
    description::{item, items, variant, word},
};

fn put(to: &mut Vec<u8>, argument: &(impl Argument + ?Sized)) {
    argument.write(&mut |bytes| to.extend(bytes));
}

fn put_value(to: &mut Vec<u8>, r#type: &Value, value: &Value) {
    match variant(r#type) {
        ("text", _) => put(to, value.as_str().unwrap()),
        ("list", item) if item["plain"] == "u8" => {
            put(to, &items(value).iter().map(|it| word(item, it) as u8).collect::<Vec<_>>()[..]);
        }
        ("list", item) => {
            put(to, &(items(value).len() as u32));
            items(value).iter().for_each(|it| put_value(to, item, it));
        }
        ("record", _) => {
            put(to, &value["serial"].as_u64().unwrap());
            put(to, &(value["entity"].as_u64().unwrap() as u32));
        }
        ("id" | "num", _) => put(to, &word(r#type, value)),
        _ => put(to, &(word(r#type, value) as u32)),
    }
}

/// `argument` is asked for each parameter in turn, by name.
fn call(to: &mut Vec<u8>, name: &str, mut argument: impl FnMut(&str) -> Value) {
    let call = item("calls", name);
    put(to, &(call["number"].as_u64().unwrap() as u32));
    for param in items(&call["params"]) {
        put_value(
            to,
            &param["type"],
            &argument(param["name"].as_str().unwrap().trim_end_matches('_')),
        );
    }
}

fn option(to: &mut Vec<u8>, name: &str, arguments: &[Value]) {
    let mut arguments = arguments.iter().cloned();
    call(to, name, |_| arguments.next().unwrap_or_default());
}

/// An action's constructor. Where that names its parameters otherwise than the fields, it renames those.
fn constructor(command: &Command, action: &str, fields: &mut Map<String, Value>) -> Result<String> {
    let (name, field, value) = match command.action() {
        Action::Spawn { archetype: None, .. } | Action::SpawnLinked { archetype: None, .. } => {
            return Ok("spawn_plain".into());
        }
        Action::SpawnLinked { .. } => return Ok("spawn".into()),
        Action::ApplyFor { .. } => return Ok("apply".into()),
        Action::CueWith { .. } => return Ok("cue".into()),
        Action::Feature { lowest, highest, .. } if lowest != highest => {
            return Ok("feature_within".into());
        }
        Action::Feature { .. } => {
            fields.remove("highest");
            ("feature", "to", fields.remove("lowest").unwrap())
        }
        Action::Remove { .. } => match variant(&fields.remove("instances").unwrap()) {
            ("Of", effect) => ("remove", "effect", effect.clone()),
            ("Matching", query) => ("remove_matching", "query", query.clone()),
            (_, handle) => ("remove_instance", "handle", handle.clone()),
        },
        Action::ApplySpec { spec, .. } => {
            ("apply_spec", "spec", json!(postcard::to_allocvec(spec)?))
        }
        Action::Import { .. } => ("import_entities", "bytes", fields.remove("export").unwrap()),
        Action::Reload { .. } | Action::KeyRolls { .. } => {
            fields.clear();
            ("from_bytes", "bytes", json!(command.to_bytes()))
        }
        _ => {
            let words = action
                .chars()
                .map(|it| if it.is_uppercase() { format!("_{it}") } else { it.into() });
            return Ok(words.collect::<String>()[1..].to_lowercase());
        }
    };
    fields.insert(field.into(), value);
    Ok(name.into())
}

fn options(to: &mut Vec<u8>, field: &str, value: &Value) {
    let one = std::slice::from_ref(value);
    match (field, value) {
        (_, Value::Null | Value::Bool(false)) | ("new_source", _) => {}
        ("data", _) => items(value).iter().for_each(|it| option(to, "data", items(it))),
        ("bases", _) => items(value).iter().for_each(|it| option(to, "base", items(it))),
        ("links", _) => items(value).iter().for_each(|it| option(to, "linked", items(it))),
        ("from", _) => option(to, "from_source", one),
        ("name", _) => option(to, "named", one),
        ("pick" | "duration", _) => match variant(value) {
            ("All", _) => {}
            ("Seconds", seconds) => option(to, "duration", std::slice::from_ref(seconds)),
            (name, count) => option(to, &name.to_lowercase(), std::slice::from_ref(count)),
        },
        _ => option(to, field, one),
    }
}

pub fn of(command: &Command, rules: &Rules) -> Result<Vec<u8>> {
    let serialised = serde_json::to_value(command.action())?;
    let (action, fields) = variant(&serialised);
    let mut fields = fields.as_object().cloned().unwrap_or_default();
    let (target, source) = (json!(command.target()), json!(command.source()));

    let (mut to, name) = (Vec::new(), constructor(command, action, &mut fields)?);
    call(&mut to, &name, |param| fields.remove(param).unwrap_or_else(|| target.clone()));
    fields.iter().for_each(|(field, value)| options(&mut to, field, value));
    let so_far = tickwright_flat::Command(&to).build(rules)?;
    if so_far.target() != command.target() {
        option(&mut to, "on", &[target]);
    }
    if so_far.source() != command.source() || fields.get("new_source") == Some(&json!(true)) {
        option(&mut to, "by", &[source]);
    }
    match tickwright_flat::Command(&to).build(rules)? {
        built if built == *command => Ok(to),
        built => Err(format!("{command:?} came back as {built:?}").into()),
    }
}

#[test]
fn options_that_no_golden_match_has_come_back_too() {
    use tickwright::{Entity, FeatureState};

    let rules = "attribute.Health = {}\neffect.Burn.duration = 1\nlink.Pet = {}\narchetype.Wolf = {}\nfeature.Mode = {}";
    let rules = Rules::parse(rules).unwrap();
    let [one, two] = [1, 2].map(Entity::from_bits);
    for command in [
        Command::apply("Burn", one).by(two).forever(),
        Command::apply("Burn", one).level(3).stacks(2).duration(4),
        Command::summon("Wolf", one).like(two).linked("Pet", one).base("Health", -3).named("Fang"),
        Command::spawn("Wolf").linked("Pet", two),
        Command::link("Pet", one, two).first(),
        Command::unlink("Pet", one),
        Command::shuffle("Pet", two),
        Command::copy("Debuff", one, two)
            .by(one)
            .moving()
            .max_duration(2)
            .newest(1)
            .from_source(two),
        Command::feature_within("Mode", FeatureState::Installed..=FeatureState::Active),
        Command::key_rolls([7; 32]),
    ] {
        of(&command.resolve(&rules).unwrap(), &rules).unwrap();
    }
}
