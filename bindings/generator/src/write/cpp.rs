//! The C++ header. `tickwright/core.hpp` and `tickwright/by_hand.hpp` hold what is not generated.

use heck::ToSnakeCase;

use super::{NOTICE, comment, emit, header::c_type, joined, reworded};
use crate::{
    Result,
    api::{Api, Call, Class, EventType, Method, Newtype, Param, Receiver, Record, Type, VIEW},
};

fn doc(to: &mut String, indent: &str, doc: &str) {
    let name = |class: Option<&str>, member: &str| match class {
        _ if member == "NOBODY" => "nobody".into(),
        Some(class) => format!("{class}::{member}"),
        None => member.into(),
    };
    comment(to, &format!("{indent}///"), &reworded(doc, name));
}

fn value_type(r#type: &Type) -> String {
    match r#type {
        Type::Unit => "void".into(),
        Type::Plain(_) => c_type(r#type),
        Type::Text | Type::Json => "std::string".into(),
        Type::List(item) => format!("std::vector<{}>", value_type(item)),
        Type::Maybe(it) => format!("std::optional<{}>", value_type(it)),
        _ => r#type.name().into(),
    }
}

fn param_type(r#type: &Type) -> String {
    match r#type {
        Type::Id(id) => format!("Name<{id}>"),
        Type::Text => "Text".into(),
        Type::List(item) => format!("Span<{}>", value_type(item)),
        Type::Command => "const Command &".into(),
        Type::Record(it) | Type::Object(it) => format!("const {it} &"),
        Type::Maybe(it) => format!("const {} *", it.name()),
        Type::Taken(it) => format!("{it} &&"),
        Type::Callback(it) => it.clone(),
        _ => value_type(r#type),
    }
}

fn declared(params: &[Param], with_defaults: bool) -> String {
    joined(params, |it| {
        let default = if it.is_optional && with_defaults { " = {}" } else { "" };
        format!("{} {}{default}", param_type(&it.r#type), it.name)
            .replace("& ", "&")
            .replace("* ", "*")
    })
}

fn newtype(to: &mut String, Newtype { name, doc: about, holds, kind }: &Newtype) {
    let bits = c_type(holds);
    doc(to, "", about);
    emit!(to, "struct {name} {{");
    emit!(to, "  {bits} bits = {};", if name == "Entity" { "TW_NOBODY" } else { "0" });
    if let Some(kind) = kind {
        emit!(to, "  static constexpr IdKind kind = IdKind::{kind};");
        emit!(to, "  constexpr operator AnyId() const {{ return {{bits}}; }}");
    }
    emit!(to, "}};");
    for operator in ["==", "!=", "<"] {
        let body = format!("return a.bits {operator} b.bits;");
        emit!(to, "constexpr bool operator{operator}({name} a, {name} b) {{ {body} }}");
    }
    emit!(to);
}

fn record(to: &mut String, Record { name, doc: about, fields, is_key, .. }: &Record) {
    doc(to, "", about);
    emit!(to, "struct {name} {{");
    for field in fields {
        doc(to, "  ", &field.doc);
        emit!(to, "  {} {}{{}};", value_type(&field.r#type), field.name);
    }
    if let Some(no) = fields.iter().find(|it| ["refused", "rejected"].contains(&&it.name[..])) {
        emit!(to, "  /// Whether it was not {}.", no.name);
        emit!(to, "  explicit operator bool() const {{ return !{}; }}", no.name);
    }
    if name == "Event" {
        emit!(to, "  /// Its fields by name, if it is of this kind: `event.as<TagAddedEvent>()`.");
        emit!(to, "  template <class Kind> std::optional<Kind> as() const {{");
        emit!(
            to,
            "    return kind == Kind::kind ? std::optional<Kind>(Kind::of(*this)) : std::nullopt;\n  }}"
        );
    }
    emit!(to, "}};\nstatic_assert(sizeof({name}) == sizeof(Tw{name}));");
    if *is_key {
        let same = fields.iter().map(|it| format!("a.{0} == b.{0}", it.name));
        let (same, both) =
            (same.collect::<Vec<_>>().join(" && "), format!("const {name} &a, const {name} &b"));
        emit!(to, "constexpr bool operator==({both}) {{ return {same}; }}");
        emit!(to, "constexpr bool operator!=({both}) {{ return !(a == b); }}");
    }
    emit!(to);
}

fn event(to: &mut String, api: &Api, EventType { name, doc: about, fields, .. }: &EventType) {
    doc(to, "", about);
    emit!(to, "struct {name}Event {{\n  static constexpr EventKind kind = EventKind::{name};");
    fields.iter().for_each(|it| emit!(to, "  {} {};", value_type(&it.r#type), it.name));
    let values = joined(fields, |field| {
        let word = format!(
            "event.{}{}",
            field.place,
            if field.place.starts_with("word") { "" } else { ".bits" }
        );
        match &field.r#type {
            Type::Num => format!("Num::from_bits(static_cast<int64_t>({word}))"),
            Type::Record(_) => format!("{{{word}, event.entity}}"),
            Type::Newtype(it) | Type::Id(it) => {
                format!("{{static_cast<{}>({word})}}", c_type(api.held_by(it)))
            }
            other => format!("static_cast<{}>({word})", value_type(other)),
        }
    });
    let event = if fields.is_empty() { "" } else { "event" };
    emit!(to, "  static {name}Event of(const Event &{event}) {{ return {{{values}}}; }}\n}};\n");
}

fn call(to: &mut String, Call { name, number, doc: about, is_option, params, .. }: &Call) {
    let (before, after, start) =
        if *is_option { ("", " const", " = *this") } else { ("static ", "", "") };
    let arguments: String = params.iter().map(|it| format!(", {}", it.name)).collect();
    doc(to, "  ", about);
    emit!(to, "  [[nodiscard]] {before}Command {name}({}){after} {{", declared(params, false));
    emit!(to, "    Command command{start};\n    command.add_call({number:#010x}u{arguments});");
    emit!(to, "    return command;\n  }}");
}

fn passed(api: &Api, Param { name, r#type, .. }: &Param) -> String {
    match r#type {
        Type::Num => format!("TwNum{{{name}.bits()}}"),
        Type::Id(_) => format!("{name}_id->bits"),
        Type::Newtype(_) => format!("{name}.bits"),
        Type::Enum(_) => format!("static_cast<uint8_t>({name})"),
        Type::Record(it) => format!("reinterpret_cast<const Tw{it} *>(&{name})"),
        Type::Text => format!("{name}.c_str()"),
        Type::List(item) => {
            let held = api
                .newtypes
                .iter()
                .find(|it| it.name == item.name())
                .map_or(&**item, |it| &it.holds);
            format!("reinterpret_cast<const {} *>({name}.data()), {name}.size()", c_type(held))
        }
        Type::Command => format!("&{name}_raw"),
        Type::Object(_) | Type::Taken(_) => format!("{name}.handle()"),
        Type::Maybe(_) => format!("{name} ? {name}->handle() : 0"),
        _ => name.clone(),
    }
}

/// One of a method's forms: one that gives a list has a second, which reuses a vector.
struct Form<'a> {
    method: &'a Method,
    reuses: bool,
}

impl<'a> Form<'a> {
    fn all(method: &'a Method) -> impl Iterator<Item = Self> {
        let count = if matches!(method.result, Type::List(_)) { 2 } else { 1 };
        [false, true].into_iter().take(count).map(move |reuses| Self { method, reuses })
    }

    /// A declaration has no `scope`.
    fn signature(&self, scope: Option<&str>) -> String {
        let Method { name, params, result, receiver, .. } = self.method;
        let (mut params, mut result) = (declared(params, scope.is_none()), value_type(result));
        if self.reuses {
            params += &format!("{}{result} &into", if params.is_empty() { "" } else { ", " });
            result = "void".into();
        }
        let name = if name == "new" { "create" } else { name };
        let constant = if *receiver == Receiver::Reads { " const" } else { "" };
        format!("Result<{result}> {}{name}({params}){constant}", scope.unwrap_or(""))
    }

    fn define(&self, to: &mut String, api: &Api, scope: &str) {
        let Method { symbol, params, result, receiver, .. } = self.method;
        emit!(to, "inline {} {{", self.signature(Some(scope)));
        for Param { name, r#type, .. } in params {
            match r#type {
                Type::Id(_) => {
                    emit!(to, "  auto {name}_id = {name}.resolve(*this);");
                    emit!(to, "  if (!{name}_id) return {name}_id.error();");
                }
                Type::Command => emit!(to, "  const TwCommand {name}_raw = {name}.raw();"),
                _ => {}
            }
        }
        let this = (*receiver != Receiver::None).then(|| "handle()".to_owned());
        let given = this.into_iter().chain(params.iter().map(|it| passed(api, it)));
        let call = |out: &[&str]| {
            format!(
                "{symbol}({})",
                joined(given.clone().chain(out.iter().map(|&it| it.into())), |it| it)
            )
        };
        let one = |how: &str, it: &Type| {
            format!(
                "{how}<{}, {}>([&](auto out) {{ return {}; }})",
                value_type(it),
                c_type(it),
                call(&["out"])
            )
        };
        let many = format!(
            "[&](auto out, size_t room, size_t *count) {{ return {}; }}",
            call(&["out", "room", "count"])
        );
        let body = match result {
            Type::Unit => format!("done({})", call(&[])),
            Type::Maybe(it) => one("maybe", it),
            Type::Object(_) => one("object", result),
            Type::Text | Type::Json => format!("text({many})"),
            Type::List(it) if self.reuses => format!("fill<{}>(into, {many})", c_type(it)),
            Type::List(it) => format!("list<{}, {}>({many})", value_type(it), c_type(it)),
            _ => one("value", result),
        };
        emit!(to, "  return detail::{body};\n}}\n");
    }
}

fn class(to: &mut String, Class { name, doc: about, has_world, methods }: &Class) {
    doc(to, "", about);
    let base = if name == "World" { VIEW } else { "detail::Object" };
    emit!(to, "class {name} : public {base} {{\n public:");
    if name == VIEW {
        emit!(to, "  /// Reads the world behind a handle of the C library's, without owning it.");
        emit!(to, "  explicit {name}(uint64_t lent) : Object(lent, false) {{}}");
    } else {
        emit!(to, "  /// Holds nothing, until one is moved into it.\n  {name}() = default;");
        emit!(to, "  /// Takes over a handle of the C library's.");
        emit!(
            to,
            "  explicit {name}(uint64_t owned) : {}(owned, true) {{}}",
            base.trim_start_matches("detail::")
        );
    }
    if *has_world && name != "World" {
        emit!(to, "  /// Its world, to read for as long as this lives.");
        emit!(to, "  {VIEW} world() const {{ return {VIEW}(handle()); }}");
    }
    for form in methods.iter().flat_map(Form::all) {
        doc(
            to,
            "  ",
            if form.reuses {
                "The same, in a vector that is used again."
            } else {
                &form.method.doc
            },
        );
        let before = if form.method.receiver == Receiver::None { "static " } else { "" };
        emit!(to, "  {before}{};", form.signature(None));
    }
    if name == VIEW {
        emit!(to, "\n protected:\n  using Object::Object;\n  {name}() = default;");
    }
    emit!(to, "}};\n");
}

pub fn header(api: &Api) -> Result<String> {
    let mut to = format!(
        "// Tickwright for C++17. Every call gives a `Result`, so none needs exceptions.
// {NOTICE}

#ifndef TICKWRIGHT_HPP
#define TICKWRIGHT_HPP

#include \"tickwright/core.hpp\"

namespace tickwright {{

"
    );
    for it in &api.enums {
        doc(&mut to, "", &it.doc);
        emit!(to, "enum class {} : uint8_t {{", it.name);
        for variant in &it.variants {
            doc(&mut to, "  ", &variant.doc);
            emit!(to, "  {} = {},", variant.name, variant.number);
        }
        emit!(to, "}};\n");
    }
    let (ids, others): (Vec<_>, Vec<_>) = api.newtypes.iter().partition(|it| it.kind.is_some());
    others.iter().chain(&ids).for_each(|it| newtype(&mut to, it));
    emit!(
        to,
        "/// The entity that stands wherever there is none.\ninline constexpr Entity nobody{{}};\n"
    );
    api.records.iter().filter(|it| it.name != "Num").for_each(|it| record(&mut to, it));
    api.events.iter().for_each(|it| event(&mut to, api, it));

    emit!(
        to,
        "/// One change to a world. Start from a constructor, and add options. It is a plain value."
    );
    emit!(to, "class Command : public detail::Calls {{\n public:");
    api.calls.iter().for_each(|it| call(&mut to, it));
    emit!(to, "}};\n");

    api.classes.iter().for_each(|it| emit!(to, "class {};", it.name));
    emit!(to);
    api.classes.iter().for_each(|it| class(&mut to, it));
    for (id, kind) in api.ids() {
        let (name, function) = (&id.name, kind.to_snake_case());
        emit!(
            to,
            "/// The id for a name, from rules or a world. The error gives the nearest valid name."
        );
        emit!(
            to,
            "template <class From> Result<{name}> {function}_id(const From &from, Text name) {{"
        );
        emit!(to, "  return Name<{name}>(name.c_str()).resolve(from);\n}}\n");
    }
    for function in &api.functions {
        doc(&mut to, "", &function.doc);
        Form::all(function).for_each(|it| it.define(&mut to, api, ""));
    }
    for class in &api.classes {
        let forms = class.methods.iter().filter(|it| !it.is_by_hand()).flat_map(Form::all);
        forms.for_each(|it| it.define(&mut to, api, &format!("{}::", class.name)));
    }
    emit!(to, "}}  // namespace tickwright\n");
    for it in &api.newtypes {
        let (name, bits) = (&it.name, c_type(&it.holds));
        emit!(to, "template <> struct std::hash<tickwright::{name}> {{");
        emit!(
            to,
            "  size_t operator()(tickwright::{name} it) const noexcept {{ return std::hash<{bits}>()(it.bits); }}\n}};"
        );
    }
    Ok(to + "\n#include \"tickwright/by_hand.hpp\"\n\n#endif\n")
}
