//! `Command`. Each option is a method, and a keyword of the constructors whose comments name it.

use super::{
    module_file, taken,
    text::{bracketed, docstring, identifier},
};
use crate::{
    Result,
    api::{Api, Call, Param, Type},
    write::emit,
};

fn packed(Param { name, r#type, .. }: &Param) -> String {
    let (how, value) = match r#type {
        Type::Id(_) => ("name", name.clone()),
        Type::Num => ("num", name.clone()),
        Type::Text => ("text", name.clone()),
        Type::Record(_) => ("handle", name.clone()),
        Type::List(_) if *r#type == Type::bytes() => ("bytes", name.clone()),
        Type::List(_) => ("entities", name.clone()),
        Type::Enum(it) => ("count", format!("check({name}, {it}, {name:?}).value")),
        _ => ("count", name.clone()),
    };
    format!("pack_{how}({value}, {name:?})")
}

/// Whether a constructor's comment names an option, or says that it is as one that does.
fn takes(api: &Api, constructor: &Call, option: &Call) -> bool {
    let is_model = |it: &&Call| constructor.doc.starts_with(&format!("As [`{}`]", it.name));
    constructor.doc.contains(&format!("[`{}`]", option.name))
        || api.calls.iter().find(is_model).is_some_and(|model| takes(api, model, option))
}

/// Its parameter, and the lines that apply it.
fn keyword(Call { name, params, .. }: &Call) -> (String, String) {
    let apply = format!("command = command.{name}");
    match &params[..] {
        [] => (format!("{name}: bool = False"), format!("if {name}:\n            {apply}()")),
        [it] => (
            format!("{name}: {} | None = None", taken(&it.r#type)),
            format!("if {name} is not None:\n            {apply}({name})"),
        ),
        [key, value] => {
            let (keys, values) = (taken(&key.r#type), taken(&value.r#type));
            let each = format!("for {name}_pair in ({name} or {{}}).items():");
            (
                format!("{name}: Mapping[{keys}, {values}] | None = None"),
                format!("{each}\n            {apply}(*{name}_pair)"),
            )
        }
        _ => panic!("teach python/commands.rs a keyword for {name}"),
    }
}

fn call(to: &mut String, api: &Api, call: &Call) {
    let is_keyword = |option: &&Call| {
        (option.is_option && !call.is_option && (option.name == "by" || takes(api, call, option)))
            && call.params.iter().all(|it| it.name != option.name)
    };
    let (keywords, lines): (Vec<_>, Vec<_>) =
        api.calls.iter().filter(is_keyword).map(keyword).unzip();
    let mut declared: Vec<_> = call.is_option.then(|| "self".to_owned()).into_iter().collect();
    declared.extend(call.params.iter().map(|it| format!("{}: {}", it.name, taken(&it.r#type))));
    declared.extend((!keywords.is_empty()).then(|| "*".into()).into_iter().chain(keywords));
    emit!(to, "{}", if call.is_option { "" } else { "\n    @staticmethod" });
    bracketed(to, 4, &format!("def {}(", identifier(&call.name)), &declared, ") -> Command:");
    docstring(to, 8, &call.doc);
    let before = if call.is_option { "self._calls" } else { "b\"\"" };
    let mut parts = vec![before.into(), format!("0x{:08X}", call.number)];
    parts.extend(call.params.iter().map(packed));
    if lines.is_empty() {
        return bracketed(to, 8, "return Command._of(", &parts, ")");
    }
    bracketed(to, 8, "command = Command._of(", &parts, ")");
    lines.iter().for_each(|it| emit!(to, "        {it}"));
    emit!(to, "        return command");
}

pub fn commands(api: &Api) -> Result<String> {
    let mut to = "\n\nclass Command(Calls):\n".to_owned();
    let doc = "One change to a world, as a value. Nothing happens until a world runs it.

        Make one with a static method. Its usual options are keywords, and every option is also a method
        that gives a new command: `Command.apply(effect, hero).stacks(2)`.";
    docstring(&mut to, 4, doc);
    emit!(to, "\n    __slots__ = ()");
    api.calls.iter().for_each(|it| call(&mut to, api, it));
    Ok(module_file(api, "commands", "Every action and option.", &to))
}
