//! The constructors and options of a command.

use heck::ToLowerCamelCase;

use super::{declared, doc, emit, file, local, number};
use crate::{
    Result,
    api::{Api, Call, Param, Type},
};

fn call(to: &mut String, api: &Api, call: &Call) {
    let Call { name, number: code, doc: about, is_option, params, .. } = call;
    let (kind, before) = match &name[..] {
        _ if *is_option => ("", "this"),
        // Every class has one, as a function.
        "apply" => ("static override ", "undefined"),
        _ => ("static ", "undefined"),
    };
    doc(to, "  ", about);
    emit!(to, "  {kind}{}({}): Command {{", name.to_lower_camel_case(), declared(params));
    let mut parts = format!("draft.count({code:#010x});");
    for Param { name, r#type, .. } in params {
        let (it, label) = (local(name), name.to_lower_camel_case());
        let (checked, part) = match r#type {
            Type::Id(_) => (format!("check.text({it}, {label:?})"), "name"),
            Type::Text => (format!("check.text({it}, {label:?})"), "text"),
            Type::Num => (format!("Num.from({it})"), "num"),
            Type::Record(_) => (format!("check.handle({it})"), "handle"),
            Type::List(_) if *r#type == Type::bytes() => {
                (format!("Uint8Array.from(check.bytes({it}, {label:?}))"), "bytes")
            }
            Type::List(item) => {
                let item = number(api, item, "it", name, "");
                (format!("Array.from(check.list({it}, {label:?}), (it) => {item})"), "counts")
            }
            other => (number(api, other, &it, name, ""), "count"),
        };
        emit!(to, "    const {label}Part = {checked};");
        parts += &format!(" draft.{part}({label}Part);");
    }
    emit!(to, "    return new Command({before}, () => {{ {parts} }});\n  }}\n");
}

pub fn command(api: &Api) -> Result<String> {
    let mut to = r#"/**
 * One change to a world. Start from a static method, and add options, each of which gives a new command:
 * `Command.apply("Frostbite", hero).by(witch).stacks(2)`.
 */
export class Command extends draft.Calls {
"#
    .to_owned();
    api.calls.iter().for_each(|it| call(&mut to, api, it));
    to.pop();
    let imports = r#"import type { Bytes } from "../arguments.js";
import * as check from "../arguments.js";
import * as draft from "../draft.js";
import { Num, type NumLike } from "../num.js";
import * as T from "./types.js";"#;
    file(imports, &(to + "}"))
}
