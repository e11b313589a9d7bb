//! `api.json`, and how a value that the kernel has serialised becomes the words that it describes.

use std::sync::LazyLock;

use serde_json::Value;

static API: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../api.json")).unwrap());

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = items(list).iter().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("api.json has no {name}"))
}

/// An item of one of its lists.
pub fn item(list: &str, name: &str) -> &'static Value {
    named(&API[list], name)
}

pub fn number(of: &str, variant: &str) -> u64 {
    named(&item("enums", of)["variants"], variant)["number"].as_u64().unwrap()
}

/// The name and the contents of an enum's variant.
pub fn variant(value: &Value) -> (&str, &Value) {
    let with_contents = value.as_object().and_then(|it| it.iter().next());
    with_contents.map_or_else(|| (value.as_str().unwrap(), &Value::Null), |it| (&it.0[..], it.1))
}

/// The kernel stores the name's stamp above a place of 16 bits.
fn id(kind: &str, stored: &Value) -> u64 {
    (number("IdKind", kind) + 1) << 48 | stored.as_u64().unwrap() >> 16
}

/// A value of any type that fits in one word.
pub fn word(r#type: &Value, value: &Value) -> u64 {
    match (variant(r#type), value) {
        (("newtype", name), Value::Null) if name == "Entity" => u32::MAX.into(),
        (_, Value::Null) => 0,
        (("newtype", name), _) if name == "AnyId" => id(variant(value).0, variant(value).1),
        (("id", name), _) => {
            let kind = item("newtypes", name.as_str().unwrap())["kind"].as_str().unwrap();
            id(kind, value.get("Id").unwrap_or(value))
        }
        (("enum", name), _) => number(name.as_str().unwrap(), value.as_str().unwrap()),
        (_, Value::Bool(flag)) => (*flag).into(),
        _ => value.as_u64().unwrap_or_else(|| value.as_i64().unwrap() as u64),
    }
}
