//! What an expression may name: the namespace of its place, and the lists, groups and sums around it.

use alloc::{format, string::String};

use super::{expression::Code, functions::BuiltIn, link::Linker};
use crate::{
    action::On,
    expr::{
        Expr, Load, Op, Read, Who, Whom,
        parse::{Form, Syntax},
    },
    num::Num,
    place::Place,
    rules::document::{Node, Value},
};

/// Why something cannot stand here.
pub(crate) type NotAllowed = String;

/// What an expression may read in one place: a hook, a modifier, a scenario.
pub(crate) trait Namespace: Sized {
    fn link(&self) -> Linker<'_>;

    /// The entity that a word names; `None` if it names none.
    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>>;

    /// What a word of this namespace's own reads; `None` if it is no such word.
    fn word(&self, word: &str, at: Place) -> Option<Result<Load, NotAllowed>>;

    /// Whether `targets` may stand here; `None` if it is a name like any other.
    fn targets(&self) -> Option<Result<(), NotAllowed>> {
        None
    }

    /// The words that can stand here, alone or before a dot, for suggestions.
    fn vocabulary(&self) -> impl Iterator<Item = &str>;

    /// The functions that it has beside the general ones.
    type Function: BuiltIn;

    /// Compiles a call of one of those, which has the right number of arguments; `None` after an error.
    fn call(
        &self,
        function: Self::Function,
        arguments: &[Syntax],
        at: Place,
        around: Around,
    ) -> Option<Op>;

    /// Whether one of those can be called here, for suggestions.
    fn offers(&self, function: Self::Function) -> bool;

    /// Is told of each read that was compiled.
    fn note_read(&self, _read: &Read, _written: &Syntax) {}

    /// May bar a read.
    fn read(&self, _read: &Read) -> Result<(), NotAllowed> {
        Ok(())
    }

    /// May bar the game's functions.
    fn calls_game(&self) -> Result<(), NotAllowed> {
        Ok(())
    }

    /// May bar a function that a live expression could not follow.
    fn once(&self, _function: &str) -> Result<(), NotAllowed> {
        Ok(())
    }

    /// May allow a function that rolls.
    fn rolls(&self, function: &str, _around: Around) -> Result<(), NotAllowed> {
        Err(format!("`{function}` can be used only in the rules"))
    }

    /// Whether `qualified` differs from a plain read here, if it may stand here at all.
    fn qualifies(&self) -> Result<bool, NotAllowed> {
        Err("`qualified` can be used only in an effect or an ability".into())
    }

    fn site(&self, around: Around) -> Site<'_, Self> {
        Site { namespace: self, around }
    }

    fn value(&self, node: &Node) -> Expr {
        self.site(Around::default()).value(node)
    }

    fn optional(&self, node: Option<&Node>) -> Option<Expr> {
        node.map(|node| self.value(node))
    }
}

/// Whether something around an expression gives a word its meaning.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Binding {
    #[default]
    None,
    Bound,
    /// It does, but a snapshot lies between.
    Barred,
}

/// The lists, groups and sums around an expression.
#[derive(Clone, Copy, Default)]
pub(crate) struct Around {
    pub target: Binding,
    pub outer: Binding,
    pub index: Binding,
    /// Whether a group gives it a `source`.
    pub source: bool,
    /// How many there are of each.
    pub groups: u8,
    pub sums: u8,
}

impl Around {
    /// The same, as a snapshot sees it. Stored rules may read their own `target` there.
    pub fn in_snapshot(self, is_checked: bool) -> Self {
        let bar = |binding| if binding == Binding::None { binding } else { Binding::Barred };
        let target = if is_checked { bar(self.target) } else { Binding::None };
        Self { target, outer: bar(self.outer), index: bar(self.index), ..Self::default() }
    }
}

pub(super) fn barred(word: &str) -> NotAllowed {
    format!(
        "a snapshot is taken once, at the start, so its `{word}` is not that of the list, group or \
         sum around it; read it outside `snapshot`"
    )
}

pub(crate) struct Site<'a, N> {
    pub namespace: &'a N,
    pub around: Around,
}

impl<N> Clone for Site<'_, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N> Copy for Site<'_, N> {}

impl<'a, N: Namespace> Site<'a, N> {
    /// The site that has another entity as `target`, and this one's as `outer`.
    pub fn moved(self) -> Self {
        let outer = match self.around.target {
            Binding::None if self.namespace.entity("target") == Some(Ok(Who::Target)) => {
                Binding::Bound
            }
            binding => binding,
        };
        Self { around: Around { target: Binding::Bound, outer, ..self.around }, ..self }
    }

    pub fn indexed(self) -> Self {
        Self { around: Around { index: Binding::Bound, ..self.around }, ..self }
    }

    pub fn value(self, node: &Node) -> Expr {
        node.syntax().map_or(Expr::Const(Num::ZERO), |syntax| self.compile(syntax))
    }

    pub fn optional(self, node: Option<&Node>) -> Option<Expr> {
        node.map(|node| self.value(node))
    }

    pub fn compile(self, syntax: &Syntax) -> Expr {
        let mut code = Code::new(self);
        code.push(syntax);
        code.finish(syntax.at)
    }

    /// The one entity that a key names; `None` after an error.
    pub fn whom(self, node: &Node) -> Option<Whom> {
        as_syntax(node, |syntax| self.whom_argument(syntax))
    }

    pub fn whom_argument(self, syntax: &Syntax) -> Option<Whom> {
        Code::new(self).whom(syntax)
    }

    /// The entity or the list that a key names; `None` after an error.
    pub fn on(self, node: &Node) -> Option<On> {
        as_syntax(node, |syntax| Code::new(self).on(syntax))
    }

    /// The entity that a word names; `None` if it names none.
    pub(super) fn entity(self, word: &str) -> Option<Result<Who, NotAllowed>> {
        let (binding, who) = match word.to_ascii_lowercase().as_str() {
            "target" => (self.around.target, Who::Target),
            "source" if self.around.source => (Binding::Bound, Who::Source),
            "outer" if self.namespace.word(word, Place::default()).is_some() => return None,
            "outer" => (self.around.outer, Who::Outer),
            _ => return self.namespace.entity(word),
        };
        match binding {
            Binding::None => self.namespace.entity(word),
            Binding::Bound => Some(Ok(who)),
            Binding::Barred => Some(Err(barred(word))),
        }
    }

    /// What `index` reads.
    pub(super) fn index(self) -> Result<Load, NotAllowed> {
        match self.around.index {
            Binding::None => {
                Err("`index` can be used only in an action on a list, or in a `repeat`".into())
            }
            Binding::Bound => Ok(Load::Index),
            Binding::Barred => Err(barred("index")),
        }
    }

    pub(super) fn vocabulary(self) -> impl Iterator<Item = &'a str> {
        let Around { target, outer, index, source, .. } = self.around;
        let bound = [("target", target), ("outer", outer), ("index", index)];
        let bound = bound.into_iter().filter(|it| it.1 == Binding::Bound).map(|it| it.0);
        self.namespace.vocabulary().chain(bound).chain(source.then_some("source"))
    }
}

fn as_syntax<T>(node: &Node, compile: impl FnOnce(&Syntax) -> Option<T>) -> Option<T> {
    match &node.value {
        Value::Expression(syntax) => compile(syntax),
        _ => compile(&Syntax { at: node.at, form: Form::Word(node.text()?.into()) }),
    }
}
