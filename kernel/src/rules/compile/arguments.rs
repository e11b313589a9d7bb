//! Compiles a body over named arguments, such as a function's `stand_in`.

use alloc::{format, vec::Vec};

use super::{
    link::Linker,
    site::{Around, Namespace, NotAllowed},
};
use crate::{
    expr::{
        Load, Op, Read, Who,
        parse::{Form, Syntax, is_name, parse},
    },
    place::Place,
    rules::{
        document::{Keyed, Node},
        report::Report,
    },
};

const MOST: usize = u8::MAX as usize;

/// The names in a definition's `args`.
pub(super) struct Arguments<'a>(Vec<&'a str>);

impl<'a> Arguments<'a> {
    /// How many a definition has, whatever is wrong with their names.
    pub fn count(definition: &Node) -> u8 {
        definition.list("args").len().min(MOST) as u8
    }

    pub fn of(definition: &'a Node, report: &Report) -> Self {
        let (mut arguments, nodes) = (Self(Vec::new()), definition.list("args"));
        if let Some(node) = nodes.get(MOST) {
            report.error(node.at, format!("this is past the limit of {MOST} arguments"));
        }
        for (name, at) in nodes.iter().take(MOST).filter_map(|it| Some((it.text()?, it.at))) {
            let reads_as = || parse(name, &|_| at).ok().map(|syntax| syntax.form);
            if !is_name(name) {
                report.error(at, format!("`{name}` is no name; use only letters, digits and `_`"));
            } else if !matches!(reads_as(), Some(Form::Word(_))) {
                report.error(at, format!("`{name}` has a meaning already; use another name"));
            } else if arguments.place(name).is_some() {
                report.error(at, format!("`{name}` is defined twice"));
            }
            arguments.0.push(name);
        }
        arguments
    }

    pub fn names(&self) -> &[&str] {
        &self.0
    }

    fn place(&self, word: &str) -> Option<usize> {
        self.0.iter().position(|name| name.eq_ignore_ascii_case(word))
    }

    /// The namespace of the body: these, as `let` names in their order, and behind them `outer`.
    pub fn over<N: Namespace>(&'a self, outer: &'a N) -> impl Namespace {
        Body { arguments: self, outer }
    }
}

struct Body<'a, N> {
    arguments: &'a Arguments<'a>,
    outer: &'a N,
}

impl<N: Namespace> Namespace for Body<'_, N> {
    type Function = N::Function;

    fn link(&self) -> Linker<'_> {
        self.outer.link()
    }

    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>> {
        self.outer.entity(word).filter(|_| self.arguments.place(word).is_none())
    }

    fn word(&self, word: &str, at: Place) -> Option<Result<Load, NotAllowed>> {
        let argument = self.arguments.place(word).map(|place| Ok(Load::Let(place as u16)));
        argument.or_else(|| self.outer.word(word, at))
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        self.arguments.0.iter().map(|name| &**name).chain(self.outer.vocabulary())
    }

    fn call(
        &self,
        function: N::Function,
        arguments: &[Syntax],
        at: Place,
        around: Around,
    ) -> Option<Op> {
        self.outer.call(function, arguments, at, around)
    }

    fn offers(&self, function: N::Function) -> bool {
        self.outer.offers(function)
    }

    fn note_read(&self, read: &Read, written: &Syntax) {
        self.outer.note_read(read, written);
    }

    fn read(&self, read: &Read) -> Result<(), NotAllowed> {
        self.outer.read(read)
    }

    fn targets(&self) -> Option<Result<(), NotAllowed>> {
        self.outer.targets()
    }

    fn rolls(&self, function: &str, around: Around) -> Result<(), NotAllowed> {
        self.outer.rolls(function, around)
    }

    fn qualifies(&self) -> Result<bool, NotAllowed> {
        self.outer.qualifies()
    }

    fn calls_game(&self) -> Result<(), NotAllowed> {
        self.outer.calls_game()
    }
}
