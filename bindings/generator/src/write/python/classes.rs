//! The classes and the functions.

use heck::ToShoutySnakeCase;

use super::{
    decoded, given, module_file, symbol, taken,
    text::{bracketed, docstring, identifier},
};
use crate::{
    Result,
    api::{Api, Class, Method, Param, Receiver, Record, Type, VIEW},
    write::{emit, joined},
};

/// Words the arguments of one method.
struct Arguments<'a> {
    api: &'a Api,
    /// The object that knows the ids of names.
    namer: &'a str,
}

impl Arguments<'_> {
    fn record(&self, r#type: &Type) -> Option<&Record> {
        self.api.records.iter().find(|it| *r#type == Type::Record(it.name.clone()))
    }

    /// A list of names with a value for each is a mapping. Gives those two types.
    fn pairs(&self, r#type: &Type) -> Option<[&Type; 2]> {
        let Type::List(item) = r#type else { return None };
        match &self.record(item)?.fields[..] {
            [key, value] if matches!(key.r#type, Type::Id(_)) => Some([&key.r#type, &value.r#type]),
            _ => None,
        }
    }

    /// Its parameters: one, or a keyword for each field of options.
    fn declared(&self, Param { name, r#type, is_optional, .. }: &Param) -> Vec<String> {
        let default = |r#type: &Type| match r#type {
            Type::List(_) => "()",
            Type::Maybe(_) => "None",
            _ if *r#type == Type::plain("bool") => "False",
            _ => "0",
        };
        if let Some(options) = self.record(r#type).filter(|it| it.is_options) {
            let fields = options.fields.iter();
            return fields
                .map(|it| format!("{}: {} = {}", it.name, taken(&it.r#type), default(&it.r#type)))
                .collect();
        }
        vec![match self.pairs(r#type) {
            Some(pair) => format!("{name}: Mapping[{}] | None = None", joined(pair, taken)),
            None if is_path(name, r#type) => format!("{name}: str | os.PathLike[str]"),
            None if *is_optional => format!("{name}: {} = {}", taken(r#type), default(r#type)),
            None => format!("{name}: {}", taken(r#type)),
        }]
    }

    /// An expression for what the extension module takes. Errors tell of it as `name`.
    fn encoded(&self, r#type: &Type, value: &str, name: &str) -> String {
        let checked = |class: &str| format!("check({value}, {class}, {name:?})");
        if let Some([key, item]) = self.pairs(r#type) {
            let (key, item) = (self.encoded(key, "k", name), self.encoded(item, "v", name));
            return format!("[({key}, {item}) for k, v in ({value} or {{}}).items()]");
        }
        if let Some(Record { name: class, fields, is_options, .. }) = self.record(r#type) {
            let fields = joined(fields, |it| match is_options {
                true => self.encoded(&it.r#type, &it.name, &it.name),
                false if it.offset == 0 => {
                    self.encoded(&it.r#type, &format!("{}.{}", checked(class), it.name), name)
                }
                false => self.encoded(&it.r#type, &format!("{value}.{}", it.name), name),
            });
            return format!("({fields})");
        }
        match r#type {
            Type::Num => format!("bits_of({value}, {name:?})"),
            Type::Id(it) => {
                let kind = self.api.kind_of(it).to_shouty_snake_case();
                format!("{}._id(IdKind.{kind}, {value})", self.namer)
            }
            Type::Newtype(it) if it == "AnyId" => format!("id_bits({value}, {name:?})"),
            Type::Enum(it) => checked(it) + ".value",
            Type::Command => checked("Command") + "._calls",
            Type::Object(it) | Type::Taken(it) => checked(it) + "._object",
            Type::Text if is_path(name, r#type) => format!("os.fspath({value})"),
            Type::Maybe(it) => {
                format!("None if {value} is None else {}", self.encoded(it, value, name))
            }
            Type::List(it) if self.encoded(it, "it", name) != "it" => {
                format!("[{} for it in {value}]", self.encoded(it, "it", name))
            }
            _ => value.into(),
        }
    }

    /// A method's comment, and what its keywords mean.
    fn doc(&self, method: &Method) -> String {
        let options = method.params.iter().filter_map(|it| self.record(&it.r#type));
        let fields = options.filter(|it| it.is_options).flat_map(|it| &it.fields);
        fields.fold(method.doc.clone(), |doc, it| format!("{doc}\n\n`{}`: {}", it.name, it.doc))
    }
}

fn is_path(name: &str, r#type: &Type) -> bool {
    name == "path" && *r#type == Type::Text
}

/// Only what is cheap, and cannot fail, is a property.
fn is_property(method: &Method) -> bool {
    (method.receiver == Receiver::Reads && method.params.is_empty() && !method.can_fail)
        && matches!(method.result, Type::Plain(_) | Type::Num)
}

fn method(to: &mut String, api: &Api, indent: usize, method: &Method) {
    let (margin, has_receiver) = (" ".repeat(indent), method.receiver != Receiver::None);
    let is_constructor = !has_receiver && method.name == "new";
    let arguments = Arguments { api, namer: if has_receiver { "self" } else { "rules" } };
    let mut declared: Vec<_> =
        (has_receiver || is_constructor).then(|| "self".into()).into_iter().collect();
    let mut are_keywords = false;
    for it in &method.params {
        if it.is_optional && !std::mem::replace(&mut are_keywords, true) {
            declared.push("*".into());
        }
        declared.extend(arguments.declared(it));
    }
    let (name, result) = match is_constructor {
        true => ("__init__".into(), "None".into()),
        false => (identifier(&method.name), given(&method.result)),
    };
    if is_property(method) {
        emit!(to, "{margin}@property");
    } else if indent > 0 && !has_receiver && !is_constructor {
        emit!(to, "{margin}@staticmethod");
    }
    bracketed(to, indent, &format!("def {name}("), &declared, &format!(") -> {result}:"));
    docstring(to, indent + 4, &arguments.doc(method));

    let mut passed = vec![format!("{:?}", symbol(method))];
    passed.extend(has_receiver.then(|| "self._object".into()));
    passed.extend(method.params.iter().map(|it| arguments.encoded(&it.r#type, &it.name, &it.name)));
    let value = decoded(&method.result, "raw", &format!("{}._name", arguments.namer));
    let open = match method.result {
        _ if is_constructor => "self._object = call(".into(),
        Type::Unit => "call(".into(),
        _ if value == "raw" => format!("raw: {result} = call("),
        _ => "raw = call(".into(),
    };
    bracketed(to, indent + 4, &open, &passed, ")");
    if open.starts_with("raw") {
        emit!(to, "{margin}    return {value}");
    }
}

fn class(to: &mut String, api: &Api, class: &Class) {
    let name = &class.name;
    let base = match &name[..] {
        "World" => VIEW.into(),
        _ if class.methods.iter().any(Method::is_by_hand) => format!("{name}ByHand"),
        _ => "Native".into(),
    };
    emit!(to, "\n\nclass {name}({base}):");
    docstring(to, 4, &class.doc);
    emit!(to, "\n    __slots__ = ()");
    if class.has_world && base != VIEW {
        emit!(to, "\n    @property\n    def world(self) -> {VIEW}:");
        docstring(to, 8, "Its world, to read. It always shows the present.");
        emit!(to, "        return {VIEW}._of(self._object)");
    }
    for it in class.methods.iter().filter(|it| !it.is_by_hand()) {
        emit!(to);
        method(to, api, 4, it);
    }
}

pub fn classes(api: &Api) -> Result<String> {
    let mut to = String::new();
    api.classes.iter().for_each(|it| class(&mut to, api, it));
    for it in api.functions.iter().filter(|it| !it.name.starts_with("num_")) {
        emit!(to, "\n");
        method(&mut to, api, 0, it);
    }
    Ok(module_file(api, "classes", "The classes.", &to))
}
