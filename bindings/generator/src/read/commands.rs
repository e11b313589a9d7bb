//! The constructors and options of the kernel's `Command`: those of its table of actions, and the rest.

use syn::{
    Attribute, Ident, ImplItem, Item, LitInt, Token, Visibility, braced, parenthesized,
    parse::ParseStream,
};

use super::{
    source::{
        doc, each, field, has, is_public, items, parameters, portable, rows, skip_statement, within,
    },
    words::numbered,
};
use crate::{
    Result,
    api::{Action, Api, Call, Param, Type},
};

/// A public function of `Command`.
struct Function {
    name: String,
    doc: String,
    is_option: bool,
    parameters: Vec<(String, String)>,
}

fn row(input: ParseStream) -> syn::Result<(Action, String, Option<Function>)> {
    let about = doc(&input.call(Attribute::parse_outer)?);
    let (_, action): (LitInt, Ident) = (input.parse()?, input.parse()?);
    let (fields, arguments);
    braced!(fields in input);
    let fields = each(&fields, field)?;
    skip_statement(input)?;
    skip_statement(input)?;
    let attributes = input.call(Attribute::parse_outer)?;
    let (doc, is_hidden) = (doc(&attributes), has(&attributes, "doc", "hidden"));
    let (visibility, _, name): (Visibility, Token![fn], Ident) =
        (input.parse()?, input.parse()?, input.parse()?);
    parenthesized!(arguments in input);
    let parameters = each(&arguments, field)?;
    skip_statement(input)?;
    let action = Action { name: action.to_string(), kind: action.to_string(), fields };
    let function = Function { name: name.to_string(), doc, is_option: false, parameters };
    Ok((action, about, (is_public(&visibility) && !is_hidden).then_some(function)))
}

/// What stands for one of the kernel's parameters, and how the flat layer reads it.
fn argument(name: &str, r#type: &str) -> Option<(Vec<Param>, String)> {
    let one = |r#type, read: &str| Some((vec![Param::new(&portable(name), r#type)], read.into()));
    let (entity, state) = (Type::Newtype("Entity".into()), Type::Enum("FeatureState".into()));
    if let Some(id) = within(r#type, "implInto<Name<", ">>") {
        return one(Type::Id(id.into()), &format!("name(kernel::{id}::from_bits)"));
    }
    match r#type {
        "Entity" => one(entity, "entity()"),
        "implIntoIterator<Item=Entity>" => one(Type::List(entity.into()), "entities()"),
        "Handle" => one(Type::Record("Handle".into()), "handle()"),
        "implInto<Num>" => one(Type::Num, "num()"),
        "u32" => one(Type::plain("u32"), "count()"),
        "implInto<String>" | "&str" => one(Type::Text, "text()"),
        "&[u8]" => one(Type::bytes(), "bytes()"),
        "Spec" => one(Type::bytes(), "spec()"),
        "FeatureState" => one(state, "state()"),
        "RangeInclusive<FeatureState>" => {
            let ends = ["lowest", "highest"].map(|name| Param::new(name, state.clone()));
            Some((ends.into(), "states()".into()))
        }
        _ => None,
    }
}

fn call(Function { name, doc, is_option, parameters }: Function) -> Result<Call> {
    let (mut params, mut reads) = (Vec::new(), Vec::new());
    for (parameter, r#type) in &parameters {
        let unknown = || format!("`Command::{name}` takes a {type}: teach it to read/commands.rs");
        let (more, read) = argument(parameter, r#type).ok_or_else(unknown)?;
        params.extend(more);
        reads.push(format!("from.{read}?"));
    }
    let on = if is_option { "command." } else { "kernel::Command::" };
    let body = format!("{on}{name}({})", reads.join(", "));
    // FNV-1a.
    let number = name
        .bytes()
        .fold(0x811c_9dc5, |it: u32, byte| (it ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    Ok(Call { name, number, doc, is_option, params, body })
}

pub fn read(api: &mut Api) -> Result<()> {
    let (mut functions, mut kinds) = (Vec::new(), Vec::new());
    for (mut action, about, function) in rows("../kernel/src/action/table.rs", "actions", row)? {
        // A twin has no constructor, and its name begins with that of the row which it widens.
        let shorter = api.actions.iter().find(|it| action.name.starts_with(&it.name));
        if let Some(shorter) = shorter.filter(|_| function.is_none()) {
            action.kind.clone_from(&shorter.name);
        } else {
            let made_by = function.as_ref().map(|it| format!("What `{}` makes.", it.name));
            kinds.push((action.name.clone(), made_by.unwrap_or(about)));
        }
        api.actions.push(action);
        functions.extend(function);
    }
    api.enums.push(numbered("ActionKind", "What a command does.", kinds));

    for item in items("../kernel/src/command/build.rs")? {
        let Item::Impl(block) = item else { continue };
        functions.extend(block.items.iter().filter_map(|item| match item {
            ImplItem::Fn(it) if is_public(&it.vis) => Some(Function {
                name: it.sig.ident.to_string(),
                doc: doc(&it.attrs),
                is_option: it.sig.receiver().is_some(),
                parameters: parameters(&it.sig),
            }),
            _ => None,
        }));
    }
    let mut portable = call(Function {
        name: "from_bytes".into(),
        doc: "The command that [`Rules::command_bytes`] wrote.".into(),
        is_option: false,
        parameters: vec![("bytes".into(), "&[u8]".into())],
    })?;
    portable.body.push('?');
    api.calls = functions.into_iter().map(call).chain([Ok(portable)]).collect::<Result<_>>()?;
    api.calls.sort_by_key(|call| call.is_option);
    Ok(())
}
