//! The Python package. Its classes are Python, which calls one function of the extension module.
//!
//! Where the other languages have an id, Python has its name. The object that gives or takes it translates.

mod classes;
mod commands;
mod native;
mod text;
mod types;

pub use classes::classes;
pub use commands::commands;
pub use native::module;
pub use types::{arithmetic, enums, errors, records_and_events};

use self::text::{bracketed, file};
use crate::{
    Result,
    api::{Api, Class, Method, Record, Type},
};

/// The modules that are written by hand: what each has for users, and what for generated code.
const BY_HAND: [(&str, &str, &str); 10] = [
    ("._callbacks", "", "RulesBuilderByHand ServerByHand"),
    ("._columns", "attribute_columns event_columns", ""),
    (
        "._command",
        "",
        "Calls pack_bytes pack_count pack_entities pack_handle pack_name pack_num pack_text",
    ),
    ("._error", "TickwrightError", ""),
    ("._native", "", "call"),
    ("._num", "Num Number", "bits_of"),
    ("._object", "", "Native"),
    ("._simulation", "Report Simulation simulate", ""),
    ("._suite", "Scenario ScenarioResult Suite", ""),
    ("._values", "Entity Id", "Namer Serial check id_bits signed"),
];

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn symbol(method: &Method) -> &str {
    method.symbol.trim_start_matches("tw_")
}

/// Every function and method that needs no hand.
fn methods(api: &Api) -> impl Iterator<Item = (Option<&Class>, &Method)> {
    let of_classes =
        api.classes.iter().flat_map(|class| class.methods.iter().map(move |it| (Some(class), it)));
    api.functions.iter().map(|it| (None, it)).chain(of_classes).filter(|it| !it.1.is_by_hand())
}

/// Those that cross as tuples.
fn records(api: &Api) -> impl Iterator<Item = &Record> {
    api.records.iter().filter(|it| it.name != "Num")
}

/// The type of what a call gives.
fn given(r#type: &Type) -> String {
    match r#type {
        Type::Unit => "None".into(),
        Type::Plain(it) if it == "bool" => "bool".into(),
        Type::Plain(it) if it.starts_with('f') => "float".into(),
        Type::Plain(_) => "int".into(),
        Type::Id(_) => "Id".into(),
        Type::Newtype(it) if it == "AnyId" => "Id".into(),
        Type::Text => "str".into(),
        Type::Json => "Any".into(),
        Type::Command => "Command".into(),
        // A method or a parameter may be named `bytes`.
        Type::List(_) if *r#type == Type::bytes() => "builtins.bytes".into(),
        Type::List(it) => format!("list[{}]", given(it)),
        Type::Maybe(it) => format!("{} | None", given(it)),
        other => other.name().into(),
    }
}

/// The type of what a call takes.
fn taken(r#type: &Type) -> String {
    match r#type {
        Type::Id(_) => "str".into(),
        Type::Num => "Number".into(),
        Type::List(_) if *r#type == Type::bytes() => "builtins.bytes | bytearray".into(),
        Type::List(it) => format!("Iterable[{}]", taken(it)),
        other => given(other),
    }
}

/// An expression for the value that the extension module gave as `raw`. `name` gives an id's name.
fn decoded(r#type: &Type, raw: &str, name: &str) -> String {
    match r#type {
        Type::Num => format!("Num.from_bits({raw})"),
        Type::Id(_) | Type::Newtype(_) if given(r#type) == "Id" => format!("{name}({raw})"),
        Type::Newtype(it) | Type::Enum(it) => format!("{it}({raw})"),
        Type::Record(it) => format!("{it}._of({raw}, {name})"),
        Type::Object(it) => format!("{it}._of({raw})"),
        Type::Json => format!("json.loads({raw})"),
        Type::List(it) if decoded(it, "it", name) != "it" => {
            format!("[{} for it in {raw}]", decoded(it, "it", name))
        }
        Type::Maybe(it) if decoded(it, raw, name) != raw => {
            format!("None if {raw} is None else {}", decoded(it, raw, name))
        }
        _ => raw.into(),
    }
}

/// Each generated module's public names.
fn generated(api: &Api) -> [(&'static str, Vec<String>); 5] {
    let functions = api.functions.iter().filter(|it| !it.name.starts_with("num_"));
    let classes = api.classes.iter().map(|it| &it.name).chain(functions.map(|it| &it.name));
    let records = types::serials(api).map(|it| it.name.clone());
    let records = records.chain(types::values(api).map(|it| it.name.clone()));
    let events = api.events.iter().map(|it| format!("{}Event", it.name));
    [
        ("._generated.classes", classes.cloned().collect()),
        ("._generated.commands", words("Command")),
        ("._generated.enums", types::words_of(api).map(|it| it.name.clone()).collect()),
        (
            "._generated.errors",
            types::failures(api).map(|it| format!("{}Error", it.name)).collect(),
        ),
        ("._generated.records", records.chain(events).collect()),
    ]
}

/// One of the modules in `_generated`.
fn module_file(api: &Api, own: &str, doc: &str, body: &str) -> String {
    let standard = [
        ("builtins", ""),
        ("json", ""),
        ("os", ""),
        ("collections.abc", "Callable Iterable Mapping"),
        ("dataclasses", "dataclass"),
        ("enum", "Enum"),
        ("typing", "TYPE_CHECKING Any ClassVar"),
    ];
    let by_hand = BY_HAND.map(|it| (it.0, [words(it.1), words(it.2)].concat()));
    // `Num` is made of the arithmetic, which so cannot import it.
    let by_hand = by_hand.into_iter().filter(|_| own != "arithmetic");
    let by_hand = by_hand.map(|(module, names)| (format!(".{module}"), names));
    let siblings = generated(api).into_iter().filter(|it| !it.0.ends_with(own));
    let siblings = siblings.map(|(module, names)| (module.replace("._generated", ""), names));
    let standard = standard.map(|(module, names)| (module.to_owned(), words(names)));
    file(doc, &[standard.into(), by_hand.chain(siblings).collect()], body)
}

/// The package's `__init__.py`.
pub fn package(api: &Api) -> Result<String> {
    let mut offers: Vec<_> =
        BY_HAND.iter().map(|it| (it.0, words(it.1))).chain(generated(api)).collect();
    offers.sort();
    let mut names: Vec<_> = offers.iter().flat_map(|it| it.1.clone()).collect();
    names.sort();
    let (mut body, names) = ("\n".to_owned(), names.iter().map(|it| format!("{it:?}")));
    bracketed(&mut body, 0, "__all__ = [", &names.collect::<Vec<_>>(), "]");
    let doc = "Deterministic gameplay rules for lockstep and rollback games.

        Load [`Rules`], make a [`World`], run a [`Command`] in it, and step it. For analysis there are
        [`Suite`], [`simulate`], [`event_columns`] and [`attribute_columns`].";
    let offers = offers.into_iter().map(|(module, names)| (module.to_owned(), names));
    Ok(file(doc, &[offers.collect()], &body))
}
