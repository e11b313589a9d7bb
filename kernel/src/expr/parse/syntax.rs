//! An expression as it was written, before its names mean anything.

use alloc::{borrow::Cow, boxed::Box, string::String, string::ToString, vec::Vec};

use crate::{expr::Binary, num::Num, place::Place};

/// A tree that the limit on nesting keeps shallow.
#[derive(Clone, Debug)]
pub(crate) struct Syntax {
    pub at: Place,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// It can stand for a name only if it is written as it prints: `007` and `true` do not name `7` and `1`.
    Number {
        value: Num,
        is_name: bool,
    },
    /// A name, with its dots.
    Word(String),
    Call(String, Vec<Syntax>),
    /// A call, and the names after its dot: `first(list).Owner.Attack`.
    Dotted(Box<Syntax>, String),
    Negate(Box<Syntax>),
    Not(Box<Syntax>),
    /// Operators of one precedence, which run left to right.
    Chain(Box<Syntax>, Vec<(Operator, Syntax)>),
    All(Vec<Syntax>),
    Any(Vec<Syntax>),
}

/// How an operator is written, and what it does.
pub(crate) type Operator = (&'static str, Binary);

impl Form {
    pub fn literal(value: Num) -> Self {
        Self::Number { value, is_name: false }
    }
}

impl Syntax {
    /// This as a name, which may be all digits.
    pub fn word(&self) -> Option<Cow<'_, str>> {
        match &self.form {
            Form::Word(word) => Some(word.into()),
            Form::Number { value, is_name: true } => Some(value.to_string().into()),
            _ => None,
        }
    }

    /// Its arguments, if it is a call of this function.
    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        match &self.form {
            Form::Call(name, arguments) if name.eq_ignore_ascii_case(function) => Some(arguments),
            _ => None,
        }
    }

    /// Visits it and all within it, each before its parts and those from left to right.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.each_part(|part| part.walk(visit));
    }

    pub fn each_part_mut(&mut self, mut visit: impl FnMut(&mut Self)) {
        match &mut self.form {
            Form::Number { .. } | Form::Word(_) => {}
            Form::Dotted(part, _) | Form::Negate(part) | Form::Not(part) => visit(part),
            Form::Call(_, parts) | Form::All(parts) | Form::Any(parts) => {
                parts.iter_mut().for_each(visit);
            }
            Form::Chain(first, rest) => {
                visit(first);
                rest.iter_mut().for_each(|(_, part)| visit(part));
            }
        }
    }

    pub fn each_part<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match &self.form {
            Form::Number { .. } | Form::Word(_) => {}
            Form::Dotted(part, _) | Form::Negate(part) | Form::Not(part) => visit(part),
            Form::Call(_, parts) | Form::All(parts) | Form::Any(parts) => {
                parts.iter().for_each(visit);
            }
            Form::Chain(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, part)| visit(part));
            }
        }
    }
}

/// Whether a name can hold this: a letter of any script with its marks, a digit, or `_`.
pub(crate) fn is_name_part(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_part)
}
