//! The C library's functions, in Rust. Each checks its arguments, and then calls the flat layer.

use heck::ToShoutySnakeCase;

use super::{NOTICE, c_prefix, comment, emit, joined, reworded};
use crate::{
    Result,
    api::{Api, Call, Class, Method, Param, Receiver, Type, VIEW},
};

fn doc(to: &mut String, class: &str, doc: &str) {
    let name = |owner: Option<&str>, member: &str| match owner {
        _ if member.starts_with(char::is_lowercase) => c_prefix(owner.unwrap_or(class)) + member,
        Some(owner) => format!("Tw{owner}{member}").to_shouty_snake_case(),
        None => format!("Tw{member}"),
    };
    comment(to, "///", &reworded(doc, name));
}

/// What one argument is in C, the statement that checks it, and what the flat layer is then given.
struct Crossing {
    declared: String,
    checked: Option<String>,
    passed: String,
}

fn crossing(Param { name, r#type, is_array, is_optional }: &Param) -> Crossing {
    let check = |how: &str| Some(format!("input::{how}({name}, {name:?})?"));
    let (declared, checked, passed) = match r#type {
        Type::Enum(it) => {
            ("u8".into(), Some(format!("input::variant({it}::ALL, {name}, {name:?})?")), None)
        }
        Type::Record(it) => {
            (format!("*const {it}"), check(if *is_optional { "options" } else { "record" }), None)
        }
        Type::Text => ("*const c_char".into(), check("text"), None),
        Type::List(item) => {
            let how = if *is_array { "array" } else { "list" };
            let checked = format!("input::{how}({name}, {name}_count, {name:?})?");
            (format!("*const {}, {name}_count: usize", item.name()), Some(checked), None)
        }
        Type::Command => ("*const Command".into(), Some(format!("command::read({name})?")), None),
        Type::Object(it) if it == VIEW => {
            (it.clone(), Some(format!("table::view({name})?")), Some(format!("{name}.view()")))
        }
        Type::Object(it) => {
            let checked = format!("table::read::<flat::{it}>({name})?");
            (it.clone(), Some(checked), Some(format!("&{name}")))
        }
        Type::Maybe(it) => {
            let checked = format!("table::read_if_given::<flat::{}>({name})?", it.name());
            (it.name().into(), Some(checked), Some(format!("{name}.as_deref()")))
        }
        // Only once every other argument has been checked.
        Type::Taken(it) => (it.clone(), None, Some(format!("table::take::<flat::{it}>({name})?"))),
        other => (other.name().into(), None, None),
    };
    let passed = passed.unwrap_or_else(|| name.clone());
    Crossing { declared: format!("{name}: {declared}"), checked, passed }
}

/// The parameters that take a result, what checks them, and what fills them.
fn output(result: &Type) -> (Option<String>, Option<&'static str>, &'static str) {
    let one = |r#type: &Type, fill| {
        (Some(format!("out: *mut {}", r#type.name())), Some("Out::new(out)?"), fill)
    };
    let many = |item: &str, fill| {
        let declared = format!("out: *mut {item}, capacity: usize, count: *mut usize");
        (Some(declared), Some("Buffer::new(out, capacity, count)?"), fill)
    };
    match result {
        Type::Unit => (None, None, "Status::Ok"),
        Type::Maybe(it) => one(it, "out.put_some(result)"),
        Type::Object(_) => one(result, "out.put(table::insert(result)?)"),
        Type::Text => many("c_char", "out.text(&result)"),
        Type::Json => many("c_char", "out.text(&result.to_string())"),
        Type::List(_) if *result == Type::bytes() => many("u8", "out.bytes(result)"),
        Type::List(it) => many(it.name(), "out.fill(result)"),
        _ => one(result, "out.put(result)"),
    }
}

fn open(to: &mut String, symbol: &str, declared: &str) {
    emit!(to, "#[unsafe(no_mangle)]\npub unsafe extern \"C\" fn {symbol}({declared}) -> Status {{");
}

fn checks(to: &mut String, params: &[Param]) {
    for it in params {
        crossing(it)
            .checked
            .iter()
            .for_each(|value| emit!(to, "        let {} = {value};", it.name));
    }
}

fn method(to: &mut String, class: &str, method: &Method) {
    let this = &c_prefix(class)[3..].trim_end_matches('_').to_owned();
    let receiver = (method.receiver != Receiver::None).then(|| format!("{this}: {class}"));
    let (out, out_checked, fill) = output(&method.result);
    let params = method.params.iter().map(|it| crossing(it).declared);
    doc(to, class, &method.doc);
    if method.is_native_only {
        emit!(to, "#[cfg(not(all(target_family = \"wasm\", target_os = \"unknown\")))]");
    }
    open(to, &method.symbol, &joined(receiver.into_iter().chain(params).chain(out), |it| it));
    emit!(to, "    guard(|| unsafe {{");
    out_checked.iter().for_each(|value| emit!(to, "        let out = {value};"));
    checks(to, &method.params);
    let (held, callee) = match (method.receiver, class) {
        (Receiver::None, "") => (None, "flat::".into()),
        (Receiver::None, _) => (None, format!("flat::{class}::")),
        (_, VIEW) => {
            let held =
                format!("{this} = table::view({this})?;\n        let {this} = {this}.view()");
            (Some(held), format!("{this}."))
        }
        (Receiver::Reads, _) => {
            (Some(format!("{this} = table::read::<flat::{class}>({this})?")), format!("{this}."))
        }
        (Receiver::Changes, _) => (
            Some(format!("mut {this} = table::write::<flat::{class}>({this})?")),
            format!("{this}."),
        ),
    };
    held.iter().for_each(|it| emit!(to, "        let {it};"));
    let arguments = joined(&method.params, |it| crossing(it).passed);
    let binding = if method.result == Type::Unit { "" } else { "let result = " };
    let question = if method.can_fail { "?" } else { "" };
    emit!(to, "        {binding}{callee}{}({arguments}){question};", method.name);
    emit!(to, "        Ok({fill})\n    }})\n}}\n");
}

fn call(to: &mut String, Call { name, number, doc: about, is_option, params, .. }: &Call) {
    doc(to, "Command", about);
    let declared = params.iter().map(|it| crossing(it).declared);
    let declared = joined(["command: *mut Command".into()].into_iter().chain(declared), |it| it);
    open(to, &format!("tw_command_{name}"), &declared);
    let how = if *is_option { "extend" } else { "begin" };
    emit!(
        to,
        "    guard(|| unsafe {{\n        let mut writer = Writer::{how}(command, {number:#010x})?;"
    );
    checks(to, params);
    for Param { name, r#type, .. } in params {
        match r#type {
            Type::Enum(_) => emit!(to, "        writer.put(&({name} as u32));"),
            Type::Text | Type::List(_) => emit!(to, "        writer.put({name});"),
            _ => emit!(to, "        writer.put(&{name});"),
        }
    }
    emit!(to, "        Ok(writer.finish())\n    }})\n}}\n");
}

fn objects(api: &Api) -> impl Iterator<Item = &Class> {
    api.classes.iter().chain(&api.tools).filter(|it| it.name != VIEW)
}

fn classes(to: &mut String, api: &Api, classes: &[Class]) {
    for Class { name, doc: about, methods, .. } in classes {
        doc(to, name, about);
        emit!(to, "pub type {name} = u64;\n");
        if let Some(kind) = objects(api).position(|it| it.name == *name) {
            emit!(to, "impl table::Object for flat::{name} {{ const KIND: usize = {kind}; }}\n");
        }
        methods.iter().filter(|it| !it.is_by_hand()).for_each(|it| method(to, name, it));
    }
}

fn file(imports: &str, body: &str) -> Result<String> {
    Ok(format!(
        "// {NOTICE}

#![allow(unused_mut, unused_unsafe, clippy::too_many_arguments, reason = \"every function has one shape\")]

{imports}

{}
",
        body.trim_end()
    ))
}

pub fn functions(api: &Api) -> Result<String> {
    let imports = "use std::{any::Any, ffi::c_char};

use tickwright_flat::{self as flat, *};

use crate::{command::{self, Command, Writer}, errors::guard, input, output::{Buffer, Out}, table};";
    let names = joined(objects(api), |it| format!("{:?}", it.name));
    let mut to = format!("/// By kind.\npub(crate) const CLASSES: &[&str] = &[{names}];\n");
    emit!(to, "\npub(crate) fn view_of(object: &dyn Any) -> Option<View<'_>> {{\n    None");
    for class in objects(api).filter(|it| it.has_world) {
        emit!(to, "        .or_else(|| object.downcast_ref().map(flat::{}::view))", class.name);
    }
    emit!(to, "}}\n");
    api.functions.iter().for_each(|it| method(&mut to, "", it));
    api.calls.iter().for_each(|it| call(&mut to, it));
    classes(&mut to, api, &api.classes);
    file(imports, &to)
}

pub fn tools(api: &Api) -> Result<String> {
    let imports = "use std::ffi::c_char;

use tickwright_flat::{self as flat, Status};

use crate::{errors::guard, generated::*, input, output::{Buffer, Out}, table};";
    let mut to = String::new();
    classes(&mut to, api, &api.tools);
    file(imports, &to)
}
