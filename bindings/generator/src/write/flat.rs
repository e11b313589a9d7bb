//! The parts of the flat layer that follow the kernel's tables.

use super::{NOTICE, comment, emit, joined, reworded};
use crate::{
    Result,
    api::{Action, Api, Enum, PLACES},
};

pub fn modules(api: &Api) -> Result<String> {
    let mut to = format!("// {NOTICE}\n\npub mod commands;\npub mod events;\npub mod names;\n\n");
    emit!(to, "// What `api.json` says of the records.");
    emit!(
        to,
        "#[cfg(any(target_pointer_width = \"64\", target_family = \"wasm\"))]\nconst _: () = {{"
    );
    for record in &api.records {
        let (name, size) = (&record.name, record.size);
        emit!(to, "    assert!(size_of::<crate::{name}>() == {size});");
        for field in &record.fields {
            let (field, offset) = (&field.name, field.offset);
            emit!(to, "    assert!(std::mem::offset_of!(crate::{name}, {field}) == {offset});");
        }
    }
    Ok(to + "};\n")
}

fn words(to: &mut String, Enum { name, doc, variants, .. }: &Enum) {
    comment(to, "///", doc);
    emit!(to, "#[repr(u8)]\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
    emit!(to, "pub enum {name} {{");
    for it in variants {
        let doc = if it.doc.is_empty() { format!("`{}`.", it.word) } else { it.doc.clone() };
        comment(to, "    ///", &reworded(&doc, |_, member| member.into()));
        emit!(to, "    {} = {},", it.name, it.number);
    }
    let all = joined(variants, |it| format!("Self::{}", it.name));
    let words = joined(variants, |it| format!("Self::{} => {:?}", it.name, it.word));
    emit!(
        to,
        "}}

impl {name} {{
    /// Every variant, by number.
    pub const ALL: &[Self] = &[{all}];

    /// The word for it in the rules and in reports.
    pub fn as_str(self) -> &'static str {{
        match self {{ {words} }}
    }}
}}
"
    );
}

pub fn names(api: &Api) -> Result<String> {
    let mut to = format!("// {NOTICE}\n\nuse tickwright::{{self as kernel, Lookup}};\n\n");
    emit!(to, "use crate::{{AnyId, Argument, Result, event::words, values::unknown}};\n");
    for it in api.enums.iter().filter(|it| it.is_generated) {
        words(&mut to, it);
        let name = &it.name;
        if !["IdKind", "ActionKind"].contains(&&name[..]) {
            emit!(
                to,
                "impl From<kernel::{name}> for {name} {{
    fn from(it: kernel::{name}) -> Self {{ Self::ALL[it as usize] }}
}}

words! {{ kernel::{name}: |it| it as u64; }}
"
            );
        }
    }
    for (id, _) in api.ids() {
        let name = &id.name;
        comment(&mut to, "///", &id.doc);
        emit!(
            to,
            "#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct {name}(pub u64);

impl {name} {{
    /// The kernel's id, if the rules have its name.
    #[inline]
    pub fn known(self, rules: &kernel::Rules) -> Result<kernel::{name}> {{
        let kind = <kernel::{name} as kernel::Id>::KIND;
        kernel::{name}::from_bits(self.0).lookup(rules).ok_or_else(|| unknown(kind, self.0))
    }}
}}

impl From<kernel::{name}> for {name} {{
    fn from(id: kernel::{name}) -> Self {{ Self(id.to_bits()) }}
}}

impl Argument for {name} {{
    #[inline]
    fn write(&self, to: &mut impl FnMut(&[u8])) {{ AnyId(self.0).write(to) }}
}}

words! {{ kernel::{name}: |it| it.to_bits(); }}
"
        );
    }
    emit!(to, "impl IdKind {{");
    emit!(
        to,
        "    pub(crate) fn require(self, rules: &kernel::Rules, name: &str) -> Result<AnyId> {{"
    );
    emit!(to, "        Ok(match self {{");
    for (id, kind) in api.ids() {
        emit!(
            to,
            "            Self::{kind} => AnyId::of(rules.require::<kernel::{}>(name)?),",
            id.name
        );
    }
    emit!(to, "        }})\n    }}\n");
    emit!(
        to,
        "    pub(crate) fn ids(self, rules: &kernel::Rules) -> Vec<AnyId> {{\n        match self {{"
    );
    for (id, kind) in api.ids() {
        let ids = format!("rules.ids::<kernel::{}>()", id.name);
        emit!(to, "            Self::{kind} => {ids}.map(AnyId::of).collect(),");
    }
    Ok(to + "        }\n    }\n}\n")
}

/// The fields of an action that a request shows, each with its place in an `Outline`.
fn shown(fields: &[(String, String)]) -> Vec<(&str, String)> {
    let names = ["Name<", "Option<Name<", "Instances", "Box<Spec>"];
    let subject = fields.iter().find(|it| names.iter().any(|name| it.1.starts_with(name)));
    let subject = subject.map(|it| (&it.0[..], format!("subject: {}.subject()", it.0)));
    let others = fields.iter().filter_map(|(name, r#type)| {
        let value = match (&name[..], &r#type[..]) {
            ("stacks", "u32") => "stacks: Some(*stacks)".into(),
            ("level" | "stacks", _) => format!("{name}: *{name}"),
            ("data" | "targets", _) => name.clone(),
            _ => return None,
        };
        Some((&name[..], value))
    });
    subject.into_iter().chain(others).collect()
}

pub fn commands(api: &Api) -> Result<String> {
    let mut to = format!(
        "// {NOTICE}\n\n#![deny(unreachable_patterns, reason = \"two calls may not share a number\")]\n\n"
    );
    emit!(to, "use tickwright as kernel;\n");
    emit!(
        to,
        "use crate::{{ActionKind, Result, command::{{Reader, bad}}, request::{{Outline, Subject}}}};\n"
    );
    for (is_option, head, otherwise) in [
        (false, "construct(", "it does not begin with a constructor"),
        (true, "add_option(command: kernel::Command, ", "it has an unknown option"),
    ] {
        emit!(to, "#[inline]\npub fn {head}from: &mut Reader<'_>) -> Result<kernel::Command> {{");
        emit!(to, "    Ok(match from.count()? {{");
        for call in api.calls.iter().filter(|it| it.is_option == is_option) {
            emit!(to, "        {:#010x} => {},", call.number, call.body);
        }
        emit!(to, "        _ => return Err(bad({otherwise:?})),\n    }})\n}}\n");
    }
    emit!(to, "pub fn outline(action: &kernel::Action) -> Outline<'_> {{\n    match action {{");
    for Action { name, kind, fields } in &api.actions {
        let shown = shown(fields);
        let pattern = joined(shown.iter().map(|it| it.0).chain([".."]), Into::into);
        let mut outline = format!("Outline::of(ActionKind::{kind})");
        if !shown.is_empty() {
            outline = format!("Outline {{ {}, ..{outline} }}", joined(shown, |it| it.1));
        }
        emit!(to, "        kernel::Action::{name} {{ {pattern} }} => {outline},");
    }
    Ok(to + "        _ => unreachable!(\"the bindings are stale\"),\n    }\n}\n")
}

pub fn events(api: &Api) -> Result<String> {
    let mut to = format!("// {NOTICE}\n\n");
    emit!(to, "#![allow(unused_variables, reason = \"every field is bound\")]\n");
    emit!(
        to,
        "use tickwright as kernel;\n\nuse crate::{{Detail, EventKind, event::{{Lists, Row, Word}}}};\n"
    );
    emit!(to, "const NOBODY: u64 = kernel::Entity::NONE;\n");
    emit!(to, "#[inline(always)]\npub fn row(event: &kernel::Event) -> Row {{\n    match event {{");
    for event in &api.events {
        let words = joined(event.row.iter().zip(PLACES), |word| match word {
            (Some(value), _) => format!("{value}.word()"),
            (None, "entity" | "source") => "NOBODY".into(),
            (None, _) => "0".into(),
        });
        emit!(
            to,
            "        kernel::Event::{} => (EventKind::{}, [{words}]),",
            event.pattern,
            event.name
        );
    }
    emit!(to, "        _ => unreachable!(\"the bindings are stale\"),\n    }}\n}}\n");
    emit!(to, "pub fn list(event: &kernel::Event, to: &mut Vec<Detail>) {{\n    match event {{");
    for event in api.events.iter().filter(|it| !it.lists.is_empty()) {
        let lists: String = event.lists.iter().map(|it| format!("{it}.list(to); ")).collect();
        emit!(to, "        kernel::Event::{} => {{ {lists}}}", event.pattern);
    }
    Ok(to + "        _ => {}\n    }\n}\n")
}
