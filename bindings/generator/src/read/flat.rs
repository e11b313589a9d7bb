//! The flat layer's records, and the signatures of its classes and functions.

use heck::ToSnakeCase;
use syn::{Attribute, ImplItem, Item, ItemEnum, ItemStruct, ReturnType, Signature};

use super::source::{doc, has, is_public, items, parameters, text, within};
use crate::{
    Result,
    api::{Api, Class, Enum, Field, Method, Newtype, Param, Receiver, Record, Type, VIEW, Variant},
    write::c_prefix,
};

/// The files that hold classes.
const CLASSES: [&str; 8] =
    ["rules", "view", "world", "showing", "feed", "replay", "client", "server"];

fn file(name: &str) -> Result<Vec<Item>> {
    items(&format!("flat/src/{name}.rs"))
}

fn class_name(rust: &str) -> &str {
    if rust == "View" { VIEW } else { rust }
}

fn resolve(api: &Api, rust: &str) -> Result<Type> {
    let lists = [("implIterator<Item=", ">"), ("Vec<", ">"), ("&[", ";32]"), ("&[", "]")];
    if let Some(item) = lists.iter().find_map(|(begin, end)| within(rust, begin, end)) {
        return Ok(Type::List(resolve(api, item)?.into()));
    }
    if let Some(inner) = within(rust, "Option<", ">") {
        return Ok(Type::Maybe(resolve(api, inner)?.into()));
    }
    let name = class_name(rust.trim_start_matches('&')).to_owned();
    Ok(match &name[..] {
        "()" => Type::Unit,
        "bool" | "u8" | "u16" | "u32" | "u64" | "i64" | "f32" | "f64" => Type::Plain(name),
        "Num" => Type::Num,
        "str" | "String" => Type::Text,
        "Json" => Type::Json,
        "Command" => Type::Command,
        "Function" | "Permission" => Type::Callback(name),
        _ if api.ids().any(|it| it.0.name == name) => Type::Id(name),
        _ if api.newtypes.iter().any(|it| it.name == name) => Type::Newtype(name),
        _ if api.enums.iter().any(|it| it.name == name) => Type::Enum(name),
        _ if api.records.iter().any(|it| it.name == name) => Type::Record(name),
        _ if api.classes.iter().any(|it| it.name == name) => Type::Object(name),
        _ => return Err(format!("{rust} cannot cross the border: see bindings/README.md").into()),
    })
}

fn record(api: &Api, item: &ItemStruct) -> Result<Record> {
    let (mut fields, mut end, mut alignment) = (Vec::new(), 0_usize, 1);
    for field in &item.fields {
        let r#type = resolve(api, &text(&field.ty))?;
        let (size, aligned) = api.layout(&r#type);
        let offset = end.next_multiple_of(aligned);
        (end, alignment) = (offset + size, alignment.max(aligned));
        fields.push(Field { name: text(&field.ident), doc: doc(&field.attrs), r#type, offset });
    }
    let is_key = has(&item.attrs, "derive", "Hash");
    Ok(Record {
        name: item.ident.to_string(),
        doc: doc(&item.attrs),
        size: end.next_multiple_of(alignment),
        alignment,
        fields,
        is_key,
        is_options: !is_key && has(&item.attrs, "derive", "Default"),
    })
}

fn words(item: &ItemEnum) -> Result<Enum> {
    let variant = |it: &syn::Variant| {
        let name = it.ident.to_string();
        let number = it.discriminant.as_ref().ok_or_else(|| format!("{name} needs a number"))?;
        let number = text(&number.1).parse()?;
        Ok(Variant { word: name.to_snake_case(), name, number, doc: doc(&it.attrs) })
    };
    let variants = item.variants.iter().map(variant).collect::<Result<_>>()?;
    Ok(Enum { name: item.ident.to_string(), doc: doc(&item.attrs), variants, is_generated: false })
}

fn params(api: &Api, signature: &Signature) -> Result<Vec<Param>> {
    let (mut params, mut are_optional) = (Vec::new(), false);
    for (name, rust) in parameters(signature) {
        let r#type = match resolve(api, &rust)? {
            Type::Object(class) if class == rust => Type::Taken(class),
            other => other,
        };
        are_optional |= matches!(r#type, Type::Maybe(_))
            || api.records.iter().any(|it| it.is_options && it.name == rust);
        params.push(Param {
            name,
            r#type,
            is_optional: are_optional,
            is_array: rust.contains(';'),
        });
    }
    Ok(params)
}

fn method(api: &Api, class: &str, attributes: &[Attribute], from: &Signature) -> Result<Method> {
    let name = from.ident.to_string();
    let result = match &from.output {
        ReturnType::Default => "()".into(),
        ReturnType::Type(_, it) => text(it).replace("Self", class),
    };
    let inner = within(&result, "Result<", ">");
    let method = Method {
        symbol: format!("{}{name}", c_prefix(class)),
        name,
        doc: doc(attributes),
        receiver: match from.receiver() {
            None => Receiver::None,
            Some(it) if it.mutability.is_some() => Receiver::Changes,
            Some(_) => Receiver::Reads,
        },
        params: params(api, from)?,
        result: resolve(api, inner.unwrap_or(&result))?,
        can_fail: inner.is_some(),
        is_native_only: has(attributes, "cfg", "wasm"),
    };
    if method.receiver == Receiver::Changes
        && matches!(method.result, Type::List(_) | Type::Text | Type::Json)
    {
        let symbol = method.symbol;
        return Err(format!("a short buffer would lose what {symbol} gives: split it").into());
    }
    Ok(method)
}

fn read_types(api: &mut Api, items: &[Item]) -> Result<()> {
    for item in items {
        match item {
            Item::Enum(it) => api.enums.push(words(it)?),
            Item::Struct(it) if has(&it.attrs, "repr", "transparent") => {
                let holds = Type::Plain(it.fields.iter().map(|it| text(&it.ty)).collect());
                let (name, doc) = (it.ident.to_string(), doc(&it.attrs));
                api.newtypes.push(Newtype { name, doc, holds, kind: None });
            }
            Item::Struct(it) => api.records.push(record(api, it)?),
            _ => {}
        }
    }
    Ok(())
}

fn read_classes(api: &mut Api, items: &[Item]) -> Result<()> {
    api.classes.extend(items.iter().filter_map(|item| match item {
        Item::Struct(it) if is_public(&it.vis) => {
            let name = class_name(&it.ident.to_string()).into();
            Some(Class { name, doc: doc(&it.attrs), has_world: false, methods: Vec::new() })
        }
        _ => None,
    }));
    for item in items {
        let Item::Impl(block) = item else { continue };
        let name = class_name(&text(&block.self_ty)).to_owned();
        let Some(place) = api.classes.iter().position(|it| it.name == name) else { continue };
        for item in &block.items {
            match item {
                ImplItem::Fn(it) if it.sig.ident == "view" => api.classes[place].has_world = true,
                ImplItem::Fn(it) if is_public(&it.vis) => {
                    let method = method(api, &name, &it.attrs, &it.sig)?;
                    api.classes[place].methods.push(method);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

pub fn read(api: &mut Api) -> Result<()> {
    read_types(api, &[file("values")?, file("records")?].concat())?;
    read_classes(api, &CLASSES.into_iter().map(file).collect::<Result<Vec<_>>>()?.concat())?;
    let common = api.classes.len();
    read_classes(api, &file("tools")?)?;
    api.tools = api.classes.split_off(common);
    for item in file("library")? {
        if let Item::Fn(it) = item
            && is_public(&it.vis)
        {
            api.functions.push(method(api, "", &it.attrs, &it.sig)?);
        }
    }
    Ok(())
}
