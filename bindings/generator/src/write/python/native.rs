//! The extension module's side of each method, in Rust.

use super::symbol;
use crate::{
    Result,
    api::{Api, Class, Method, Param, Receiver, Type, VIEW},
    write::{NOTICE, emit, joined},
};

/// What an argument is read as.
fn read_as(r#type: &Type) -> String {
    match r#type {
        Type::Text => "String".into(),
        Type::Command => "PyBackedBytes".into(),
        Type::List(_) if *r#type == Type::bytes() => "PyBackedBytes".into(),
        Type::List(it) => format!("Vec<{}>", read_as(it)),
        Type::Maybe(it) => format!("Option<{}>", read_as(it)),
        Type::Object(_) | Type::Taken(_) => "Py<Object>".into(),
        other => other.name().into(),
    }
}

/// The statement that makes an argument ready, and what the flat layer is then given.
fn passed(Param { name, r#type, is_array, .. }: &Param) -> (Option<String>, String) {
    match r#type {
        Type::List(_) if *is_array => (Some(format!("array(&{name}, {name:?})?")), name.clone()),
        Type::Text | Type::List(_) => (None, format!("&{name}")),
        Type::Command => (None, format!("Command(&{name})")),
        Type::Object(it) if it != VIEW => {
            (Some(format!("{name}.get().read::<{it}>()?")), format!("&{name}"))
        }
        Type::Maybe(it) => {
            let read = format!("{name}.as_ref().map(|it| it.get().read::<{}>())", it.name());
            (Some(read + ".transpose()?"), format!("{name}.as_deref()"))
        }
        // Only once every other argument has been checked.
        Type::Taken(it) => (None, format!("{name}.get().take::<{it}>()?")),
        _ => (None, name.clone()),
    }
}

fn method(to: &mut String, class: Option<&Class>, method: &Method) {
    let (name, has_receiver) = (class.map_or("", |it| &it.name), method.receiver != Receiver::None);
    emit!(to, "fn {}<'py>(given: &Value<'py>) -> Result<Value<'py>> {{", symbol(method));
    let this = has_receiver.then(|| Param::new("this", Type::Object(name.into())));
    for (place, it) in this.iter().chain(&method.params).enumerate() {
        let (name, read_as) = (&it.name, read_as(&it.r#type));
        emit!(to, "    let {name}: {read_as} = item(given, {place}, {name:?})?;");
    }
    for it in &method.params {
        passed(it).0.iter().for_each(|value| emit!(to, "    let {} = {value};", it.name));
    }
    let views = method.params.iter().filter(|it| it.r#type == Type::Object(VIEW.into()));
    let mut open = views.clone().count();
    for Param { name, .. } in views {
        emit!(to, "    {name}.get().view(|{name}| {{");
        // Such an object, as a feed is, tells of the worlds that it was given.
        if method.receiver == Receiver::Changes && class.is_some_and(|it| !it.has_world) {
            emit!(to, "    this.get().follow({name}.0.rules());");
        }
    }
    match method.receiver {
        Receiver::None => {}
        _ if name == VIEW => {
            emit!(to, "    this.get().view(|held| {{");
            open += 1;
        }
        Receiver::Reads => emit!(to, "    let held = this.get().read::<{name}>()?;"),
        Receiver::Changes => emit!(to, "    let mut held = this.get().write::<{name}>()?;"),
    }
    let (callee, maker) = match class {
        _ if has_receiver => ("held.".into(), "Some(this.get())"),
        Some(_) => (format!("{name}::"), "None"),
        None => ("tickwright_flat::".into(), "None"),
    };
    let (arguments, question) =
        (joined(&method.params, |it| passed(it).1), if method.can_fail { "?" } else { "" });
    emit!(to, "    let result = {callee}{}({arguments}){question};", method.name);
    match &method.result {
        Type::List(_) if method.result == Type::bytes() => {
            emit!(to, "    binary(given.py(), result)")
        }
        Type::List(_) => emit!(to, "    list(given.py(), result)"),
        Type::Object(_) => emit!(to, "    Object::new(result, {maker}).give(given.py())"),
        _ => emit!(to, "    result.give(given.py())"),
    }
    (0..open).for_each(|_| emit!(to, "    }})"));
    emit!(to, "}}\n");
}

fn crossing(to: &mut String, name: &str, read: Option<&str>, give: &str) {
    if let Some(read) = read {
        emit!(to, "impl In for {name} {{");
        emit!(to, "    fn read(value: &Value<'_>, name: &str) -> Result<Self> {{ {read} }}\n}}\n");
    }
    emit!(to, "impl Out for {name} {{");
    emit!(to, "    fn give(self, py: Python<'_>) -> Result<Value<'_>> {{ {give} }}\n}}\n");
}

pub fn module(api: &Api) -> Result<String> {
    let mut to = format!(
        "// {NOTICE}

#![allow(unused_variables, clippy::let_unit_value, reason = \"every function has one shape\")]

use pyo3::{{prelude::*, pybacked::PyBackedBytes}};
use tickwright_flat::*;

use crate::{{fault::Result, object::{{Held, Object}}, values::{{In, Out, Value, array, binary, item, list, tuple, variant}}}};

"
    );
    let params = || super::methods(api).flat_map(|it| &it.1.params);
    let is_taken = |name: &str| params().any(|it| read_as(&it.r#type).contains(name));
    for it in &api.enums {
        let read = is_taken(&it.name).then_some("variant(Self::ALL, value, name)");
        crossing(&mut to, &it.name, read, "(self as u8).give(py)");
    }
    for it in &api.newtypes {
        crossing(&mut to, &it.name, Some("In::read(value, name).map(Self)"), "self.0.give(py)");
    }
    for it in super::records(api) {
        let read = joined(it.fields.iter().enumerate(), |(place, field)| {
            format!("{0}: item(value, {place}, {0:?})?", field.name)
        });
        let give = joined(&it.fields, |field| format!("self.{}.give(py)?", field.name));
        let read = is_taken(&it.name).then(|| format!("Ok(Self {{ {read} }})"));
        crossing(&mut to, &it.name, read.as_deref(), &format!("tuple(py, &[{give}])"));
    }
    for class in api.classes.iter().filter(|it| it.name != VIEW) {
        let body = match &class.name[..] {
            "Rules" => " fn rules(&self) -> Option<&tickwright::Rules> { Some(&self.0) } ",
            _ if class.has_world => " fn world(&self) -> Option<View<'_>> { Some(self.view()) } ",
            _ => "",
        };
        emit!(to, "impl Held for {} {{{body}}}", class.name);
    }
    emit!(to);
    super::methods(api).for_each(|(class, it)| method(&mut to, class, it));
    emit!(to, "type Method = for<'py> fn(&Value<'py>) -> Result<Value<'py>>;\n");
    emit!(to, "pub fn method(symbol: &str) -> Option<Method> {{\n    Some(match symbol {{");
    super::methods(api).for_each(|it| emit!(to, "        {0:?} => {0},", symbol(it.1)));
    Ok(to + "        _ => return None,\n    })\n}\n")
}
