//! The classes, and the functions of the module that they call.

use heck::ToLowerCamelCase;

use super::{
    declared, doc, emit, file, given, joined, local, number,
    records::{has_names, read, write},
};
use crate::{
    Result,
    api::{Api, Class, Method, Param, Receiver, Type, VIEW},
};

/// Methods that need what only JavaScript has, by their symbols: a signature and a body.
const BY_HAND: [(&str, &str, &str); 5] = [
    (
        "tw_rules_builder_function",
        "function(name: string, count: number, body: (...given: Num[]) => NumLike, version = 0): void",
        "host.addFunction(this, name, count, version, body);",
    ),
    (
        "tw_server_step_with",
        "stepWith(allows: (request: T.Request, details: T.Detail[]) => boolean): void",
        "host.stepWith(this, allows);",
    ),
    (
        "tw_server_new",
        "constructor(world: World, limits: T.ServerLimits = {})",
        "super(Server.withKey(world, crypto.getRandomValues(new Uint8Array(32)), limits)[STATE]);",
    ),
    (
        "tw_rules_builder_path",
        "path(path: string): void",
        "for (const [name, bytes] of filesAt(path)) this.file(name, bytes);",
    ),
    (
        "tw_rules_load",
        "static load(path: string): Rules",
        "const builder = new RulesBuilder();
    try {
      builder.path(path);
      return builder.build();
    } finally {
      builder.free();
    }",
    ),
];

fn by_hand(method: &Method) -> Option<(&str, &str)> {
    BY_HAND.iter().find(|it| it.0 == method.symbol).map(|it| (it.1, it.2))
}

/// The types of the module's parameters for an argument.
fn imported(api: &Api, r#type: &Type) -> &'static [&'static str] {
    match r#type {
        Type::List(_) => &["number", "number"],
        Type::Record(_) | Type::Text | Type::Command => &["number"],
        Type::Object(_) | Type::Taken(_) | Type::Maybe(_) => &["bigint"],
        Type::Plain(it) if it == "f64" => &["number"],
        other if api.size_of(other) == 8 => &["bigint"],
        _ => &["number"],
    }
}

pub fn exports(api: &Api) -> Result<String> {
    let mut to = "export interface Functions {\n".to_owned();
    for Method { symbol, receiver, params, result, .. } in
        api.methods().filter(|it| by_hand(it).is_none())
    {
        let this = (*receiver != Receiver::None).then_some(&"bigint");
        let out: &[_] = match result {
            Type::Unit => &[],
            Type::List(_) | Type::Text | Type::Json => &["number"; 3],
            _ => &["number"],
        };
        let all = this.into_iter().chain(params.iter().flat_map(|it| imported(api, &it.r#type)));
        let all = joined(all.chain(out).zip('a'..), |(it, name)| format!("{name}: {it}"));
        emit!(to, "  {symbol}({all}): number;");
    }
    file("", &(to + "}"))
}

/// Adds the statements that prepare an argument, and gives what is passed.
fn argument(to: &mut String, api: &Api, Param { name, r#type, .. }: &Param, owner: &str) -> String {
    let (it, label) = (local(name), name.to_lower_camel_case());
    let (place, mut count) = (format!("{label}Arg"), None);
    let value = match r#type {
        Type::Text => format!("putText(check.text({it}, {label:?}))"),
        Type::Command => format!("putCommand({it})"),
        Type::Object(_) | Type::Taken(_) => format!("handleOf({it}, {label:?})"),
        Type::Maybe(_) => format!("{it} === undefined ? 0n : handleOf({it}, {label:?})"),
        Type::Record(_) => {
            emit!(to, "      const {place} = room({});", api.size_of(r#type));
            emit!(to, "      R.{};", write(api, r#type, &it, name, &place, owner));
            return place;
        }
        Type::List(_) if *r#type == Type::bytes() => {
            emit!(to, "      const {label}Bytes = check.bytes({it}, {label:?});");
            count = Some(format!(", {label}Bytes.length"));
            format!("putBytes({label}Bytes)")
        }
        Type::List(item) => {
            let (size, each) = (api.size_of(item), write(api, item, "it", name, "at", owner));
            let module = if each.starts_with("write") { "R." } else { "" };
            count = Some(format!(", {it}.length"));
            format!("putList(check.list({it}, {label:?}), {size}, (at, it) => {module}{each})")
        }
        other => number(api, other, &it, name, owner),
    };
    emit!(to, "      const {place} = {value};");
    place + &count.unwrap_or_default()
}

/// A closure that makes the call.
fn body(api: &Api, method: &Method) -> String {
    let Method { name, symbol, params, result, receiver, .. } = method;
    let is_object = |it: &&Param| matches!(it.r#type, Type::Object(_) | Type::Taken(_));
    let lent = params.iter().find(is_object).map(|it| local(&it.name));
    let this = (*receiver != Receiver::None).then_some("this");
    let owner = this.or(lent.as_deref()).unwrap_or("undefined");

    let mut to = format!(
        "call({}, {}, () => {{\n",
        this.unwrap_or("undefined"),
        *receiver == Receiver::Changes
    );
    let mut passed: Vec<_> = this.map(|_| "handleOf(this, \"this\")".into()).into_iter().collect();
    passed.extend(params.iter().map(|it| argument(&mut to, api, it, owner)));
    let call = |out: &[&str]| {
        format!(
            "wasm.{symbol}({})",
            joined(passed.iter().map(|it| &it[..]).chain(out.iter().copied()), Into::into)
        )
    };
    let many = format!("(out, capacity, count) => {}", call(&["out", "capacity", "count"]));
    let value = |r#type: &Type, at| {
        let module = if matches!(r#type, Type::Record(_)) { "R." } else { "" };
        format!("{module}{}", read(api, r#type, name, at))
    };
    let last = match result {
        Type::Unit => format!("succeeds({});", call(&[])),
        Type::Text => format!("return takeText({many});"),
        Type::Json => format!("return JSON.parse(takeText({many}));"),
        Type::List(_) if *result == Type::bytes() => format!("return takeBytes({many});"),
        Type::List(item) => {
            let names =
                if has_names(api, item) { "const names = namesOf(this);\n      " } else { "" };
            let each = value(item, "at") + if item.name() == "AnyId" { " as T.AnyId" } else { "" };
            format!("{names}return takeList({}, {many}, (at) => {each});", api.size_of(item))
        }
        Type::Object(_) => format!(
            "const out = room(8);\n      succeeds({});\n      return adopt(out, {:?}, {owner});",
            call(&["out"]),
            holding(api, result.name()),
        ),
        _ => {
            let (r#type, test) = match result {
                Type::Maybe(it) => {
                    (&**it, format!("if (!succeeds({})) return undefined", call(&["out"])))
                }
                other => (other, format!("succeeds({})", call(&["out"]))),
            };
            let names = if has_names(api, r#type) {
                "const names = namesWhenNeeded(this);\n      "
            } else {
                ""
            };
            format!(
                "const out = room({});\n      {test};\n      {names}return {};",
                api.size_of(r#type),
                value(r#type, "out")
            )
        }
    };
    emit!(to, "      {last}");
    if let (Some(lent), Type::Unit, Receiver::Changes) = (lent, result, receiver) {
        emit!(to, "      learnNames(this, {lent});");
    }
    to + "    })"
}

/// Where an object of a class finds the names of its ids.
fn holding(api: &Api, class: &str) -> &'static str {
    match api.classes.iter().find(|it| it.name == class) {
        _ if class == "Rules" => "rules",
        Some(class) if class.has_world => "world",
        _ => "other",
    }
}

fn method(to: &mut String, api: &Api, class: &str, method: &Method) {
    let Method { result, receiver, .. } = method;
    doc(to, "  ", &method.doc);
    if let Some((signature, body)) = by_hand(method) {
        return emit!(to, "  {signature} {{\n    {body}\n  }}\n");
    }
    let (name, params) = (method.name.to_lower_camel_case(), declared(&method.params));
    let (returned, body) = (given(result, &method.name), body(api, method));
    let kind = match result {
        Type::Plain(_) if *receiver == Receiver::Reads && params.is_empty() => "get ",
        _ if *receiver == Receiver::None => "static ",
        _ => "",
    };
    let (signature, statement) = match result {
        Type::Object(it) if name == "new" && it == class => {
            (format!("constructor({params})"), format!("super({body})"))
        }
        Type::Object(it) => {
            (format!("{kind}{name}({params}): {it}"), format!("return wrap({it}, {body})"))
        }
        Type::Unit => (format!("{kind}{name}({params}): void"), body),
        _ => (format!("{kind}{name}({params}): {returned}"), format!("return {body}")),
    };
    emit!(to, "  {signature} {{\n    {statement};\n  }}\n");
}

fn class(to: &mut String, api: &Api, Class { name, doc: about, has_world, methods }: &Class) {
    doc(to, "", about);
    emit!(to, "export class {name} extends {} {{", if name == "World" { VIEW } else { "Native" });
    if *has_world && name != "World" {
        doc(to, "  ", "Its world, to read. The two are freed together.");
        emit!(to, "  get world(): {VIEW} {{\n    return wrap({VIEW}, this[STATE]);\n  }}\n");
    }
    methods.iter().for_each(|it| method(to, api, name, it));
    to.pop();
    emit!(to, "}}\n");
}

/// Each import is kept only if the body uses it.
const IMPORTS: [(&str, &str); 11] = [
    ("../arguments", "type Bytes"),
    ("../border", "call, succeeds, takeBytes, takeList, takeText"),
    ("../draft", "putCommand"),
    ("../files", "filesAt"),
    ("../module", "memory, put32, put64, readCount, wasm"),
    (
        "../native",
        "adopt, handleOf, idOf, learnNames, namesOf, namesWhenNeeded, Native, STATE, wrap",
    ),
    ("../num", "Num, type NumLike"),
    ("../readings", "type Reading"),
    ("../scratch", "putBytes, putList, putText, room"),
    ("./command", "type Command"),
    ("./classes", "Rules, type RulesBuilder"),
];
const NAMESPACES: [(&str, &str); 4] =
    [("../arguments", "check"), ("../host", "host"), ("./records", "R"), ("./types", "T")];

fn classes_file(api: &Api, classes: &[Class]) -> Result<String> {
    let mut body = String::new();
    classes.iter().for_each(|it| class(&mut body, api, it));
    let code = body.lines().filter(|it| !it.trim_start().starts_with(['/', '*']));
    let words: Vec<_> = code.flat_map(|it| it.split(|c: char| !c.is_alphanumeric())).collect();
    let is_used = |name: &&str| {
        let name = name.trim_start_matches("type ");
        words.contains(&name) && classes.iter().all(|it| it.name != name)
    };
    let mut imports = String::new();
    for (module, names) in IMPORTS {
        let names = joined(names.split(", ").filter(is_used), Into::into);
        if !names.is_empty() {
            emit!(imports, "import {{ {names} }} from \"{module}.js\";");
        }
    }
    for (module, name) in NAMESPACES.into_iter().filter(|it| is_used(&it.1)) {
        emit!(imports, "import * as {name} from \"{module}.js\";");
    }
    file(imports.trim_end(), &body)
}

pub fn classes(api: &Api) -> Result<String> {
    classes_file(api, &api.classes)
}

pub fn tools(api: &Api) -> Result<String> {
    classes_file(api, &api.tools)
}
