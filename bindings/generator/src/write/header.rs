//! The C header: what cbindgen makes of the library, and a struct for each kind of event.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use super::{NOTICE, comment, emit, reworded};
use crate::{
    Result,
    api::{Api, EventType, Type},
    bindings,
};

const SOURCES: [&str; 4] =
    ["flat/src/values.rs", "flat/src/records.rs", "flat/src/generated/names.rs", "c/src/lib.rs"];

pub fn c_type(r#type: &Type) -> String {
    match r#type {
        Type::Plain(name) => match name.split_at(1) {
            ("u", bits) => format!("uint{bits}_t"),
            ("i", bits) => format!("int{bits}_t"),
            ("f", "32") => "float".into(),
            ("f", _) => "double".into(),
            _ => name.clone(),
        },
        _ => format!("Tw{}", r#type.name()),
    }
}

fn event(to: &mut String, EventType { name, doc, fields, .. }: &EventType) {
    comment(to, "//", &reworded(doc, |_, member| format!("TW_{member}")));
    emit!(to, "typedef struct Tw{name}Event {{");
    fields.iter().for_each(|it| emit!(to, "  {} {};", c_type(&it.r#type), it.name));
    emit!(to, "}} Tw{name}Event;\n");
    emit!(to, "// Whether the event is of that kind. If it is, `out` gets its fields.");
    let (function, kind) = (name.to_snake_case(), name.to_shouty_snake_case());
    emit!(to, "static inline bool tw_as_{function}(const TwEvent *event, Tw{name}Event *out) {{");
    emit!(to, "  if (!event || !out || event->kind != TW_EVENT_KIND_{kind}) return false;");
    for field in fields {
        let (name, word) = (&field.name, format!("event->{}", field.place));
        match &field.r#type {
            Type::Num => emit!(to, "  out->{name}.bits = (int64_t){word};"),
            Type::Record(_) => {
                emit!(to, "  out->{name}.serial = {word};\n  out->{name}.entity = event->entity;");
            }
            other => emit!(to, "  out->{name} = ({}){word};", c_type(other)),
        }
    }
    emit!(to, "  return true;\n}}\n");
}

pub fn header(api: &Api) -> Result<String> {
    let mut config = cbindgen::Config::from_file(bindings().join("c/cbindgen.toml"))?;
    config.autogen_warning = Some(format!("// {NOTICE}"));
    let enums = api.enums.iter().map(|it| it.name.clone());
    config.export.include = enums.chain(api.newtypes.iter().map(|it| it.name.clone())).collect();
    let mut trailer = config.trailer.take().unwrap_or_default() + "\n";
    api.events.iter().filter(|it| !it.fields.is_empty()).for_each(|it| event(&mut trailer, it));
    config.trailer = Some(trailer + "#endif");
    let builder = cbindgen::Builder::new().with_config(config);
    let builder = SOURCES.iter().fold(builder, |it, path| it.with_src(bindings().join(path)));
    let mut bytes = Vec::new();
    builder.generate()?.write(&mut bytes);
    Ok(String::from_utf8(bytes)?)
}
