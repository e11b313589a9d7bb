//! Joins the functions that the game registered with those that the rules declare, and decides what
//! answers each.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use super::{
    Compiled,
    arguments::Arguments,
    functions::{RuleFunction, is_built_in},
    link::Linker,
    site::{Around, Namespace, NotAllowed},
};
use crate::{
    expr::{
        Expr, Function, FunctionBody, Load, Op, StandIn, Who,
        parse::{Form, Syntax},
    },
    num::Num,
    place::Place,
    rules::{
        canonical::Canonical,
        defs::Names,
        document::{Keyed, Named, Table},
        report::{MAX_DEFINITIONS, Report},
    },
};

/// What becomes of a declared function that the game has not registered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Unregistered {
    /// A call of it is an error.
    #[default]
    Refuse,
    /// Its stand-in answers; without one, a call is an error.
    StandIn,
    /// It has no body.
    Allow,
}

impl Unregistered {
    /// Whether the rules may call this function.
    pub(super) fn admits(self, function: &Function) -> Result<(), NotAllowed> {
        let advice = match (self, &function.body) {
            (Self::Refuse, FunctionBody::Absent) if function.stand_in.is_some() => {
                "register it with `RulesBuilder::function`; its `stand_in` serves only in tests \
                 that ask for `RulesBuilder::stand_ins`"
            }
            (Self::Refuse, FunctionBody::Absent) => "register it with `RulesBuilder::function`",
            (Self::StandIn, FunctionBody::Absent) => {
                "to play without the game, give its declaration a `stand_in`"
            }
            _ => return Ok(()),
        };
        Err(format!("nothing answers the game's function `{}`: {advice}", function.name))
    }

    /// Reports a call of none of the `valid` functions. Away from the game, it may be one of the game's.
    pub(super) fn unknown<'a>(
        self,
        name: &str,
        at: Place,
        valid: impl Iterator<Item = &'a str> + Clone,
        report: &Report,
    ) {
        if self == Self::Refuse
            || is_built_in(name)
            || report.nearest(name, valid.clone()).is_some()
        {
            return report.unknown(at, "function", name, valid);
        }
        let advice = format!("if it is the game's, declare it as `[function.{name}]`");
        report.error(at, format!("unknown function `{name}`; {advice}"));
    }
}

/// All the functions, by name, as `registered` are. Their stand-ins are yet to be compiled.
///
/// Rules that `are_stored` in a replay or a message say how they were played: a stand-in is there only
/// if it served, and a function that they call without declaring it had no version.
pub(crate) fn join_functions(
    document: &Table,
    mut registered: Vec<Function>,
    unregistered: Unregistered,
    are_stored: bool,
    report: &Report,
) -> Vec<Function> {
    let declarations = document.map("function");
    if registered.is_empty() && declarations.is_empty() {
        return registered;
    }
    let called = called_in(document);
    let is_called = |name: &str| called.contains(&name.to_ascii_lowercase());
    let mut all = Vec::new();
    for declaration in declarations {
        let mut function = declared(declaration, report);
        let place = registered.binary_search_by(|it| Names::compare(&it.name, &function.name));
        let has_stand_in = function.stand_in.is_some();
        match place.map(|place| &registered[place]) {
            _ if has_stand_in && are_stored => function.body = FunctionBody::StandIn,
            Ok(game) => match disagreement(&function, game) {
                None => (function.name, function.body) = (game.name.clone(), game.body.clone()),
                Some(_) if unregistered == Unregistered::Allow => {}
                Some(message) => {
                    report.error(declaration.at, message);
                    function.body = game.body.clone();
                }
            },
            Err(_) if has_stand_in && unregistered == Unregistered::StandIn => {
                function.body = FunctionBody::StandIn;
            }
            Err(_) => {}
        }
        all.push(function);
    }
    registered
        .retain(|game| all.binary_search_by(|it| Names::compare(&it.name, &game.name)).is_err());
    for game in registered.iter_mut().filter(|game| are_stored && is_called(&game.name)) {
        game.version = 0;
    }
    all.extend(registered);
    all.sort_by(|a, b| Names::compare(&a.name, &b.name));
    all.iter_mut().for_each(|function| function.is_called = is_called(&function.name));
    if let Some(last) = declarations.last().filter(|_| all.len() > MAX_DEFINITIONS) {
        report.too_many(last.at, "functions");
        all.truncate(MAX_DEFINITIONS);
    }
    all
}

fn declared(Named { name, at, node }: &Named, report: &Report) -> Function {
    if is_built_in(name) {
        report.error(*at, "the language has a function of this name");
    }
    let stand_in = node.get("stand_in").map(|value| {
        let mut form = Canonical::default();
        node.list("args").iter().chain([value]).for_each(|node| form.node(node));
        StandIn { form: form.hash(), value: Expr::Const(Num::ZERO) }
    });
    let version = node.whole("version").unwrap_or(0) as u32;
    Function {
        version,
        stand_in,
        ..Function::new(name, Arguments::count(node), FunctionBody::Absent)
    }
}

fn disagreement(declared: &Function, game: &Function) -> Option<String> {
    let (what, here, there, advice) = if declared.arguments != game.arguments {
        let advice = "list each in `args`";
        ("number of arguments", declared.arguments.into(), game.arguments.into(), advice)
    } else if declared.version != game.version {
        let advice = "`version` must be what it gives to `RulesBuilder::function_version`";
        ("version", declared.version, game.version, advice)
    } else {
        return None;
    };
    Some(format!("the {what} of `{}` is {here} here, and {there} in the game; {advice}", game.name))
}

/// Lowercased.
fn called_in(document: &Table) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut note = |part: &Syntax| {
        if let Form::Call(name, _) = &part.form {
            names.insert(name.to_ascii_lowercase());
        }
    };
    for field in &document.fields {
        field.node.each_expression(|syntax| syntax.walk(&mut note));
    }
    names
}

impl Compiled {
    /// Those that do not serve too, so that every way of loading finds the same errors.
    pub(super) fn compile_stand_ins(&mut self, document: &Table, report: &Report) {
        for Named { name, node, .. } in document.map("function") {
            let (arguments, outer) = (Arguments::of(node, report), NoWorld(self.link(report)));
            let value = arguments.over(&outer).optional(node.get("stand_in"));
            let functions = &mut self.defs.library.functions;
            if let Ok(place) = functions.binary_search_by(|it| Names::compare(&it.name, name))
                && let Some((stand_in, value)) = functions[place].stand_in.as_mut().zip(value)
            {
                stand_in.value = value;
            }
        }
    }
}

/// What a stand-in sees beside its arguments, which is no more than the game's function does.
struct NoWorld<'a>(Linker<'a>);

const PURE: &str = "a `stand_in` can use only its `args`, arithmetic and curves";

impl Namespace for NoWorld<'_> {
    type Function = RuleFunction;

    fn link(&self) -> Linker<'_> {
        self.0
    }

    fn entity(&self, _: &str) -> Option<Result<Who, NotAllowed>> {
        None
    }

    fn word(&self, word: &str, _: Place) -> Option<Result<Load, NotAllowed>> {
        word.contains('.').then(|| Err(PURE.into()))
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        [].into_iter()
    }

    fn call(&self, _: RuleFunction, _: &[Syntax], at: Place, _: Around) -> Option<Op> {
        self.0.report.error(at, PURE);
        None
    }

    fn offers(&self, _: RuleFunction) -> bool {
        false
    }

    fn calls_game(&self) -> Result<(), NotAllowed> {
        Err(PURE.into())
    }
}
