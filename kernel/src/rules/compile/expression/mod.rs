//! Compiles an expression for the place where it stands.

mod calls;
mod parties;

use alloc::{format, string::String, vec::Vec};

use super::{
    known::Known,
    link::Linker,
    site::{Namespace, NotAllowed, Site},
};
use crate::{
    expr::{
        Binary, Expr, Fact, Load, Op, Scope, Unary,
        parse::{Form, Syntax},
    },
    id::{AttributeId, GlobalId, LinkId},
    num::Num,
    place::Place,
};

/// The most instructions in one expression, with the formulas that it calls.
const MOST_OPS: usize = 20_000;

pub(super) struct Code<'a, S> {
    site: Site<'a, S>,
    link: Linker<'a>,
    ops: Vec<Op>,
    locals: u16,
    /// Within a formula: its arguments, each with what reads it.
    arguments: Option<Vec<(&'a str, Op)>>,
}

impl<'a, S: Namespace> Code<'a, S> {
    pub fn new(site: Site<'a, S>) -> Self {
        Self { site, link: site.namespace.link(), ops: Vec::new(), locals: 0, arguments: None }
    }

    pub fn finish(self, at: Place) -> Expr {
        match self.ops[..] {
            [Op::Const(value)] => Expr::Const(value),
            _ if self.ops.len() > MOST_OPS => {
                let message = "with its formulas, this is past the limit of 20,000 operations";
                self.link.report.error(at, message);
                Expr::new([Op::Load(Load::Level)].into(), at)
            }
            _ => Expr::new(self.ops.into(), at),
        }
    }

    /// Adds code that leaves one number on the stack.
    pub fn push(&mut self, syntax: &Syntax) {
        let start = self.ops.len();
        if start > MOST_OPS {
            return self.push_or_stand_in(None);
        }
        match &syntax.form {
            Form::Number { value, .. } => self.ops.push(Op::Const(*value)),
            Form::Word(word) => {
                let op = self.word(word, syntax);
                self.push_or_stand_in(op);
            }
            Form::Dotted(..) => self.push_attribute(syntax, Fact::Current),
            Form::Call(name, arguments) => self.call(name, arguments, syntax.at),
            Form::Negate(operand) => self.apply(Op::Unary(Unary::Negate), [&**operand]),
            Form::Not(operand) => self.apply(Op::Unary(Unary::Not), [&**operand]),
            Form::Chain(first, rest) => match &rest[..] {
                [((_, test @ (Binary::Equal | Binary::NotEqual)), second)]
                    if self.is_entity(first) || self.is_entity(second) =>
                {
                    let pair = [first, second].map(|side| self.party(side));
                    let same = pair[0].zip(pair[1]).map(|(a, b)| Op::Load(Load::Same(a, b)));
                    self.push_or_stand_in(same);
                    self.ops.extend((*test == Binary::NotEqual).then_some(Op::Unary(Unary::Not)));
                }
                _ => self.chain(first, rest.iter().map(|((_, binary), part)| (*binary, part))),
            },
            Form::All(parts) => self.short_circuit(parts, false),
            Form::Any(parts) => self.short_circuit(parts, true),
        }
        if let [Op::Read(read)] = &self.ops[start..] {
            self.site.namespace.note_read(read, syntax);
        }
        self.fold(start);
    }

    /// After an error, anything will do that is not a constant.
    fn push_or_stand_in(&mut self, op: Option<Op>) {
        self.ops.push(op.unwrap_or(Op::Load(Load::Level)));
    }

    fn apply<'s>(&mut self, op: Op, operands: impl IntoIterator<Item = &'s Syntax>) {
        operands.into_iter().for_each(|operand| self.push(operand));
        self.ops.push(op);
    }

    fn chain<'s>(&mut self, first: &Syntax, rest: impl Iterator<Item = (Binary, &'s Syntax)>) {
        let start = self.ops.len();
        self.push(first);
        for (binary, part) in rest {
            self.apply(Op::Binary(binary), [part]);
            if self.ops.len() == start + 3 {
                self.fold(start);
            }
        }
    }

    /// `or` stops at the first part that is true, `and` at the first that is false.
    fn short_circuit(&mut self, parts: &[Syntax], stop_at: bool) {
        let Some((last, others)) = parts.split_last() else { return };
        let mut exits = Vec::new();
        for part in others {
            self.push(part);
            if stop_at {
                self.ops.extend([Op::SkipUnless(2), Op::Const(Num::ONE)]);
            }
            exits.push(self.ops.len());
            self.ops.push(if stop_at { Op::Skip(0) } else { Op::SkipUnless(0) });
        }
        self.apply(Op::Unary(Unary::Truth), [last]);
        self.ops.extend((!stop_at).then_some(Op::Skip(1)));
        exits.into_iter().for_each(|exit| self.land(exit));
        self.ops.extend((!stop_at).then_some(Op::Const(Num::ZERO)));
    }

    /// `push` adds the code of either branch.
    fn choose(
        &mut self,
        condition: &Syntax,
        [yes, no]: [&Syntax; 2],
        push: fn(&mut Self, &Syntax),
    ) {
        self.apply(Op::SkipUnless(0), [condition]);
        let to_no = self.ops.len() - 1;
        push(self, yes);
        self.ops.push(Op::Skip(0));
        let to_end = self.ops.len() - 1;
        self.land(to_no);
        push(self, no);
        self.land(to_end);
    }

    /// Pops the latest value into a new local.
    fn bind(&mut self) -> u16 {
        self.ops.push(Op::Bind(self.locals));
        self.locals = self.locals.saturating_add(1);
        self.locals - 1
    }

    /// Makes the skip at `from` reach the next instruction. The limit on size keeps that in range.
    fn land(&mut self, from: usize) {
        let distance = (self.ops.len() - from - 1) as u16;
        if let Op::Skip(count) | Op::SkipUnless(count) = &mut self.ops[from] {
            *count = distance;
        }
    }

    /// Replaces the code from `start` on with its result, if it reads nothing and reports nothing.
    ///
    /// What is constant has no magnitude or snapshot in the state, so folding more or less changes checksums.
    fn fold(&mut self, start: usize) {
        let code = &self.ops[start..];
        if code.len() == 1 || code.iter().rev().any(Op::needs_scope) {
            return;
        }
        let scope = Known::new(&self.link.defs.library, None);
        let value = Expr::new(code.into(), Place::default()).evaluate(&scope);
        if !scope.math().has_fault() {
            self.ops.truncate(start);
            self.ops.push(Op::Const(value));
        }
    }

    /// What a word reads that names no entity; `None` if it is no such word.
    fn number(&self, word: &str, at: Place) -> Option<Result<Op, NotAllowed>> {
        let mut arguments = self.arguments.iter().flatten();
        if let Some((_, op)) = arguments.find(|it| it.0.eq_ignore_ascii_case(word)) {
            return Some(Ok(op.clone()));
        }
        let is_hidden = |found: &_| self.arguments.is_some() && matches!(found, Ok(Load::Let(_)));
        let found = self.site.namespace.word(word, at).filter(|found| !is_hidden(found));
        let is_index = word.eq_ignore_ascii_case("index") && self.site.entity(word).is_none();
        found.or_else(|| is_index.then(|| self.site.index())).map(|found| found.map(Op::Load))
    }

    fn word(&mut self, word: &str, syntax: &Syntax) -> Option<Op> {
        let (report, at) = (self.link.report, syntax.at);
        if let Some(found) = self.number(word, at) {
            return found.map_err(|reason| report.error(at, reason)).ok();
        }
        match word.split_once('.') {
            Some((head, name)) if head.eq_ignore_ascii_case("global") => {
                Some(Op::Load(Load::Global(self.link.find(name, at)?)))
            }
            Some((head, _)) if self.site.entity(head).is_none() => {
                if let Some(advice) = self.advice_for_entity(head) {
                    report.error(at, advice);
                    return None;
                }
                let heads = self.site.vocabulary().filter(|it| !self.is_number(it));
                let has_globals = !self.link.defs.names.all::<GlobalId>().is_empty();
                let valid = heads.chain(has_globals.then_some("global"));
                report.unknown(at, "name", head, valid);
                None
            }
            Some(_) => self.attribute(syntax, Fact::Current),
            None => {
                self.refuse_bare(word, at);
                None
            }
        }
    }

    fn is_number(&self, word: &str) -> bool {
        self.number(word, Place::default()).is_some()
    }

    /// Says what is wrong with a word without a dot.
    fn refuse_bare(&self, word: &str, at: Place) {
        let (names, mut entities) = (&self.link.defs.names, self.entities());
        let is_of_entity =
            names.find::<AttributeId>(word).is_some() || names.find::<LinkId>(word).is_some();
        let message = if let Some(entity) = self.site.entity(word) {
            entity.err().unwrap_or_else(|| self.not_a_number(word))
        } else if names.find::<GlobalId>(word).is_some() {
            format!("`{word}` is a global; write `global.{word}`")
        } else if let Some(whose) = entities.next().filter(|_| is_of_entity) {
            format!("say whose `{word}` this is, as in `{whose}.{word}`")
        } else if word.eq_ignore_ascii_case("infinite") {
            "`infinite` is no number, and can only stand alone as a `duration`".into()
        } else if word.eq_ignore_ascii_case("targets") {
            "`targets` is a list, not a number; count it with `size(targets)`".into()
        } else if let Some((dice, sides)) = word.split_once(['d', 'D'])
            && [dice, sides].iter().all(|it| it.parse::<u32>().is_ok())
        {
            format!("write `{word}` as `roll({dice}, {sides})`")
        } else if let Some(formula) = self.link.formula(word) {
            format!("`{word}` is a formula; call it, as `{word}({})`", formula.arguments.join(", "))
        } else {
            // An entity can stand alone too, in a comparison.
            let stands_alone = |it: &&str| self.is_number(it) || self.site.entity(it).is_some();
            let arguments = self.arguments.iter().flatten().map(|it| it.0);
            let valid = self.site.vocabulary().chain(arguments).filter(stands_alone);
            return self.link.report.unknown(at, "name", word, valid.chain(["true", "false"]));
        };
        self.link.report.error(at, message);
    }

    fn not_a_number(&self, entity: &str) -> String {
        let example = self.link.defs.names.all::<AttributeId>().first();
        let example = example.map(|it| format!(", as in `{entity}.{it}`")).unwrap_or_default();
        format!("`{entity}` is an entity, not a number; name one of its attributes{example}")
    }
}
