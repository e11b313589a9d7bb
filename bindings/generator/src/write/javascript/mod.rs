//! The TypeScript files. The files beside their folder hold what is not generated.

mod classes;
mod command;
mod records;

use heck::ToLowerCamelCase;

pub use self::{
    classes::{classes, exports, tools},
    command::command,
    records::{records, types},
};
use super::{NOTICE, emit, joined, reworded};
use crate::{
    Result,
    api::{Param, Type},
};

/// The numbers that take all of their 64 bits, and so are a `bigint`.
const WIDE: [&str; 3] = ["seed", "checksum", "fingerprint"];

fn file(imports: &str, body: &str) -> Result<String> {
    Ok(format!("// {NOTICE}\n\n{imports}\n\n{}\n", body.trim_end()).replace("\n\n\n\n", "\n\n"))
}

fn doc(to: &mut String, indent: &str, doc: &str) {
    let name = |class: Option<&str>, member: &str| match class {
        _ if member.starts_with(char::is_uppercase) => member.into(),
        Some(class) => format!("{class}.{}", member.to_lower_camel_case()),
        None => member.to_lower_camel_case(),
    };
    if !doc.is_empty() {
        emit!(
            to,
            "{indent}/** {} */",
            reworded(doc, name).replace('\n', &format!("\n{indent} * "))
        );
    }
}

/// One that ends with `_` is a keyword in some language.
fn local(name: &str) -> String {
    let is_reserved = ["arguments", "default_", "delete_", "in_", "new_"].contains(&name);
    name.to_lower_camel_case() + if is_reserved { "_" } else { "" }
}

/// The type of a value of this name that a call gives.
fn given(r#type: &Type, name: &str) -> String {
    match r#type {
        Type::Unit => "void".into(),
        Type::Plain(it) if it == "bool" => "boolean".into(),
        Type::Plain(_) if WIDE.contains(&name) => "bigint".into(),
        Type::Plain(_) => "number".into(),
        Type::Num | Type::Command => format!("{type:?}"),
        Type::Text | Type::Id(_) => "string".into(),
        Type::Json => format!("Reading<{name:?}>"),
        Type::Newtype(it) if it == "AnyId" => "T.AnyId | undefined".into(),
        Type::List(_) if *r#type == Type::bytes() => "Uint8Array<ArrayBuffer>".into(),
        Type::List(it) => format!("{}[]", given(it, name).trim_end_matches(" | undefined")),
        Type::Maybe(it) => format!("{} | undefined", given(it, name)),
        Type::Object(it) | Type::Taken(it) => it.clone(),
        other => format!("T.{}", other.name()),
    }
}

/// The type of a value of this name that a call takes.
fn taken(r#type: &Type, name: &str) -> String {
    match r#type {
        Type::Num => "NumLike".into(),
        Type::Plain(_) if WIDE.contains(&name) => "bigint | number".into(),
        Type::List(_) if *r#type == Type::bytes() => "Bytes".into(),
        Type::List(it) if it.name() == "DataValue" => "readonly T.Loose<T.DataValue>[]".into(),
        Type::List(it) => format!("readonly {}[]", taken(it, name)),
        other => given(other, name).trim_end_matches(" | undefined").into(),
    }
}

fn declared(params: &[Param]) -> String {
    joined(params, |it| {
        let (name, r#type) = (local(&it.name), taken(&it.r#type, &it.name));
        match &it.r#type {
            _ if !it.is_optional => format!("{name}: {type}"),
            Type::Record(_) => format!("{name}: {type} = {{}}"),
            Type::List(_) => format!("{name}: {type} = []"),
            _ => format!("{name}?: {type}"),
        }
    })
}

/// A value that has been checked, as the number that the module takes. An id is looked up by `owner`.
fn number(api: &crate::api::Api, r#type: &Type, value: &str, name: &str, owner: &str) -> String {
    let label = name.to_lower_camel_case();
    match r#type {
        Type::Num => format!("Num.from({value}).bits"),
        Type::Enum(it) => format!("check.word(T.{it}Words, {value}, {label:?})"),
        Type::Id(it) => format!("idOf({owner}, {:?}, {value})", api.kind_of(it).to_lowercase()),
        Type::Newtype(it) if it == "AnyId" => format!("check.wide({value}?.bits, {label:?})"),
        Type::Newtype(it) => number(api, api.held_by(it), value, name, owner),
        Type::Plain(it) => match &it[..] {
            "bool" => format!("check.flag({value}, {label:?})"),
            "u64" => format!("check.wide({value}, {label:?})"),
            _ => format!("check.whole({value}, {label:?}, {})", &it[1..]),
        },
        other => panic!("{other:?} is no number: teach javascript/mod.rs"),
    }
}
