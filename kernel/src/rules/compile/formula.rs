//! Checks the formulas, each by itself. A call is compiled as its formula's body, where the call stands.

use alloc::{format, string::String, vec, vec::Vec};

use super::{
    Compiled,
    arguments::Arguments,
    functions::{BuiltIn, OverridableFunction, RuleFunction, ScenarioFunction, is_built_in},
    link::Linker,
    site::{Around, Binding, Namespace, NotAllowed},
};
use crate::{
    expr::{
        Load, Op, Who,
        parse::{Form, Syntax},
    },
    graph::Graph,
    place::Place,
    rules::{
        document::{Keyed, Named, Table, place_of},
        report::Report,
    },
};

/// The longest chain of formulas that call one another.
const DEEPEST: usize = 16;

#[derive(Debug)]
pub(crate) struct Formula {
    pub name: String,
    pub arguments: Vec<String>,
    /// How many parts its body has.
    pub size: usize,
    /// None until all formulas have been found sound.
    body: Option<Syntax>,
}

impl Formula {
    pub fn body(&self) -> Option<&Syntax> {
        self.body.as_ref()
    }

    pub fn argument(&self, syntax: &Syntax) -> Option<usize> {
        let Form::Word(word) = &syntax.form else { return None };
        self.arguments.iter().position(|it| it.eq_ignore_ascii_case(word))
    }

    /// Its body, as if all of that were written at this place.
    pub fn body_at(&self, at: Place) -> Option<Syntax> {
        fn place(syntax: &mut Syntax, at: Place) {
            syntax.at = at;
            syntax.each_part_mut(|part| place(part, at));
        }
        let mut body = self.body.clone()?;
        place(&mut body, at);
        Some(body)
    }
}

fn body(definition: &Named) -> Option<&Syntax> {
    definition.node.get("value")?.syntax()
}

impl Compiled {
    pub(super) fn compile_formulas(&mut self, document: &Table, report: &Report) {
        let (definitions, errors) = (document.map("formula"), report.error_count());
        let arguments: Vec<_> =
            definitions.iter().map(|it| Arguments::of(&it.node, report)).collect();
        let formula = |(definition, arguments): (&Named, &Arguments)| {
            let mut size = 0;
            body(definition).into_iter().for_each(|body| body.walk(&mut |_| size += 1));
            let arguments = arguments.names().iter().map(|&name| name.into()).collect();
            Formula { name: definition.name.clone(), arguments, size, body: None }
        };
        self.glossary.formulas = definitions.iter().zip(&arguments).map(formula).collect();
        for (definition, arguments) in definitions.iter().zip(&arguments) {
            check(definition, arguments, self.link(report));
        }
        check_calls(definitions, report);
        if report.error_count() == errors {
            for (formula, definition) in self.glossary.formulas.iter_mut().zip(definitions) {
                formula.body = body(definition).cloned();
            }
        }
    }
}

fn check(definition @ Named { name, at, .. }: &Named, arguments: &Arguments, link: Linker) {
    let is_the_languages = is_built_in(name)
        || OverridableFunction::named(name).is_some()
        || ScenarioFunction::named(name).is_some()
        || name.eq_ignore_ascii_case("exactly");
    if is_the_languages {
        link.report.error(*at, "the language has a function of this name");
    } else if link.defs.library.functions.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
        link.report.error(*at, "the game has a function of this name");
    }
    let Some(body) = body(definition) else { return };
    let (anywhere, bound) = (Anywhere(link), Binding::Bound);
    let around = Around { outer: bound, index: bound, ..Around::default() };
    arguments.over(&anywhere).site(around).compile(body);
    body.walk(&mut |part| {
        let Some([captured]) = part.arguments_of("snapshot") else { return };
        captured.walk(&mut |part| {
            if let Form::Word(word) = &part.form
                && arguments.names().iter().any(|it| it.eq_ignore_ascii_case(word))
            {
                let message = "a snapshot cannot read an argument; put `snapshot` round the call";
                link.report.error(part.at, message);
            }
        });
    });
}

fn check_calls(definitions: &[Named], report: &Report) {
    let mut graph = Graph::default();
    for definition in definitions {
        let mut called = Vec::new();
        body(definition).into_iter().for_each(|body| {
            body.walk(&mut |part| {
                if let Form::Call(name, _) = &part.form {
                    called.extend(place_of(definitions, name));
                }
            });
        });
        graph.push(called.into_iter().map(|place| place as u32));
    }
    let mut depths = vec![1; definitions.len()];
    // Callers come before those that they call.
    for component in graph.components().iter() {
        let (first, depth) = (&definitions[component[0] as usize], depths[component[0] as usize]);
        if graph.is_cycle(component) {
            report
                .error(first.at, format!("`{}` calls itself, which a formula cannot; add up with `sum`, or `repeat` an action", first.name));
        } else if depth == DEEPEST + 1 {
            report.error(
                first.at,
                format!("this is past the limit of {DEEPEST} formulas within one another"),
            );
        }
        for &callee in graph.successors(component[0]) {
            depths[callee as usize] = depths[callee as usize].max(depth + 1);
        }
    }
}

/// All that any caller can see, so that a formula that nothing calls is checked too.
struct Anywhere<'a>(Linker<'a>);

const ENTITIES: [&str; 5] = ["target", "source", "sender", "old", "new"];
const NUMBERS: [&str; 5] = ["level", "stacks", "time_left", "old", "new"];
const HEADS: [&str; 3] = ["data", "message", "incoming"];

fn among(words: &[&str], word: &str) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}

impl Namespace for Anywhere<'_> {
    type Function = RuleFunction;

    fn link(&self) -> Linker<'_> {
        self.0
    }

    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>> {
        among(&ENTITIES, word).then_some(Ok(Who::Target))
    }

    fn word(&self, word: &str, _: Place) -> Option<Result<Load, NotAllowed>> {
        let is_known = match word.split_once('.') {
            Some((head, _)) => among(&HEADS, head),
            None => among(&NUMBERS, word),
        };
        is_known.then_some(Ok(Load::Level))
    }

    fn targets(&self) -> Option<Result<(), NotAllowed>> {
        Some(Ok(()))
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        ENTITIES.into_iter().chain(NUMBERS).chain(HEADS)
    }

    fn call(&self, _: RuleFunction, _: &[Syntax], _: Place, _: Around) -> Option<Op> {
        None
    }

    fn offers(&self, _: RuleFunction) -> bool {
        true
    }

    fn rolls(&self, _: &str, _: Around) -> Result<(), NotAllowed> {
        Ok(())
    }

    fn qualifies(&self) -> Result<bool, NotAllowed> {
        Ok(false)
    }
}
