//! Compiles an expression for the place where it stands.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::ops::RangeInclusive;

use super::{
    functions::{ANY, BuiltIn, GeneralFunction},
    known::Known,
    link::{Linker, position},
};
use crate::{
    aggregate::LAST_CHANNEL,
    expr::{
        Binary, Expr, Fact, Load, Op, Read, Scope, Unary, Who,
        parse::{Form, Place, Syntax},
    },
    id::{AttributeId, GlobalId},
    num::Num,
    rules::{
        defs::Names,
        document::{Node, Value},
        report::Report,
    },
};

/// Why something cannot stand here.
pub(crate) type NotAllowed = String;

/// What an expression may read in one place: a hook, a modifier, a scenario.
pub(crate) trait Namespace {
    fn link(&self) -> Linker<'_>;

    /// The entity that a word names; `None` if it names none.
    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>>;

    /// What a word of this namespace's own reads; `None` if it is no such word.
    fn word(&self, word: &str, at: Place) -> Option<Result<Load, NotAllowed>>;

    /// The words that can stand here, alone or before a dot, for suggestions.
    fn vocabulary(&self) -> impl Iterator<Item = &str>;

    /// The functions that it has beside the general ones.
    type Function: BuiltIn;

    /// Compiles a call of one of those, which has the right number of arguments; `None` after an error.
    fn call(&self, function: Self::Function, arguments: &[Syntax], at: Place) -> Option<Op>;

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

    fn value(&self, node: &Node) -> Expr {
        match &node.value {
            Value::Expression(syntax) | Value::Let(_, syntax) => self.compile(syntax),
            _ => Expr::Const(Num::ZERO),
        }
    }

    fn optional(&self, node: Option<&Node>) -> Option<Expr> {
        node.map(|node| self.value(node))
    }

    fn compile(&self, syntax: &Syntax) -> Expr {
        let mut code = Code { namespace: self, link: self.link(), ops: Vec::new() };
        code.push(syntax);
        match code.ops[..] {
            [Op::Const(value)] => Expr::Const(value),
            _ => Expr::new(code.ops.into(), syntax.at),
        }
    }

    /// The entities that can be named here.
    fn entities(&self) -> impl Iterator<Item = &str> {
        self.vocabulary().filter(|word| self.entity(word).is_some())
    }

    /// The entity that a word must name; `None` after an error.
    fn who(&self, word: &str, at: Place) -> Option<Who> {
        let report = self.link().report;
        let Some(found) = self.entity(word) else {
            report.unknown(at, "entity", word, self.entities());
            return None;
        };
        found.map_err(|reason| report.error(at, reason)).ok()
    }

    fn who_argument(&self, syntax: &Syntax) -> Option<Who> {
        let Some(word) = syntax.word() else {
            let example = self.entities().next().map(|it| format!(", such as `{it}`"));
            let message = format!("expected an entity{}", example.unwrap_or_default());
            self.link().report.error(syntax.at, message);
            return None;
        };
        self.who(&word, syntax.at)
    }
}

struct Code<'a, S: ?Sized> {
    namespace: &'a S,
    link: Linker<'a>,
    ops: Vec<Op>,
}

impl<S: Namespace + ?Sized> Code<'_, S> {
    /// Adds code that leaves one number on the stack.
    fn push(&mut self, syntax: &Syntax) {
        let start = self.ops.len();
        match &syntax.form {
            Form::Number { value, .. } => self.ops.push(Op::Const(*value)),
            Form::Word(word) => self.push_or_stand_in(self.word(word, syntax.at)),
            Form::Call(name, arguments) => self.call(name, arguments, syntax.at),
            Form::Negate(operand) => self.apply(Op::Unary(Unary::Negate), [&**operand]),
            Form::Not(operand) => self.apply(Op::Unary(Unary::Not), [&**operand]),
            Form::Chain(first, rest) => match &rest[..] {
                [((_, test @ (Binary::Equal | Binary::NotEqual)), second)]
                    if self.is_entity(first) || self.is_entity(second) =>
                {
                    let pair = [first, second].map(|side| self.namespace.who_argument(side));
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
            self.namespace.note_read(read, syntax);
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

    fn choose(&mut self, condition: &Syntax, yes: &Syntax, no: &Syntax) {
        self.apply(Op::SkipUnless(0), [condition]);
        let to_no = self.ops.len() - 1;
        self.apply(Op::Skip(0), [yes]);
        let to_end = self.ops.len() - 1;
        self.land(to_no);
        self.push(no);
        self.land(to_end);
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
        let reads = |op: &Op| matches!(op, Op::Load(_) | Op::Read(_) | Op::Call { .. });
        if code.len() == 1 || code.iter().any(reads) {
            return;
        }
        let scope = Known::new(&self.link.defs.library, None);
        let value = Expr::new(code.into(), Place::default()).evaluate(&scope);
        if !scope.math().has_fault() {
            self.ops.truncate(start);
            self.ops.push(Op::Const(value));
        }
    }

    fn is_entity(&self, syntax: &Syntax) -> bool {
        matches!(&syntax.form, Form::Word(word) if self.namespace.entity(word).is_some())
    }

    fn word(&self, word: &str, at: Place) -> Option<Op> {
        let report = self.link.report;
        if let Some(found) = self.namespace.word(word, at) {
            return found.map(Op::Load).map_err(|reason| report.error(at, reason)).ok();
        }
        match word.split_once('.') {
            Some((head, name)) if head.eq_ignore_ascii_case("global") => {
                Some(Op::Load(Load::Global(self.link.find(name, at)?)))
            }
            Some((head, _)) if self.namespace.entity(head).is_none() => {
                let heads = self.namespace.vocabulary().filter(|it| !self.is_number(it));
                let has_globals = !self.link.defs.names.all::<GlobalId>().is_empty();
                let valid = heads.chain(has_globals.then_some("global"));
                report.unknown(at, "name", head, valid);
                None
            }
            Some(_) => self.attribute(word, at, Fact::Current),
            None => {
                self.refuse_bare(word, at);
                None
            }
        }
    }

    fn is_number(&self, word: &str) -> bool {
        self.namespace.word(word, Place::default()).is_some()
    }

    /// Says what is wrong with a word without a dot.
    fn refuse_bare(&self, word: &str, at: Place) {
        let (names, mut entities) = (&self.link.defs.names, self.namespace.entities());
        let message = if let Some(entity) = self.namespace.entity(word) {
            let example =
                names.all::<AttributeId>().first().map(|it| format!(", as in `{word}.{it}`"));
            let advice = format!("name one of its attributes{}", example.unwrap_or_default());
            entity.err().unwrap_or_else(|| format!("`{word}` is an entity, not a number; {advice}"))
        } else if names.find::<GlobalId>(word).is_some() {
            format!("`{word}` is a global; write `global.{word}`")
        } else if let Some(whose) = names.find::<AttributeId>(word).and_then(|_| entities.next()) {
            format!("say whose `{word}` this is, as in `{whose}.{word}`")
        } else if word.eq_ignore_ascii_case("infinite") {
            "`infinite` is no number, and can only stand alone as an effect's `duration`".into()
        } else {
            // An entity can stand alone too, in a comparison.
            let stands_alone =
                |it: &&str| self.is_number(it) || self.namespace.entity(it).is_some();
            let valid = self.namespace.vocabulary().filter(stands_alone).chain(["true", "false"]);
            return self.link.report.unknown(at, "name", word, valid);
        };
        self.link.report.error(at, message);
    }

    fn attribute(&self, word: &str, at: Place, fact: impl Fn(AttributeId) -> Fact) -> Option<Op> {
        let Some((entity, name)) = word.split_once('.') else {
            let attribute =
                self.link.defs.names.find(word).map(|id: AttributeId| self.link.name(id));
            let whose = self.namespace.entities().next().unwrap_or("Entity");
            let example = format!("`{whose}.{}`", attribute.unwrap_or("Name"));
            self.link.report.error(at, format!("expected an entity's attribute, as in {example}"));
            return None;
        };
        self.read(self.namespace.who(entity, at), self.link.find(name, at).map(fact), at)
    }

    fn read(&self, who: Option<Who>, fact: Option<Fact>, at: Place) -> Option<Op> {
        let read = Read { who: who?, fact: fact? };
        self.namespace.read(&read).map_err(|reason| self.link.report.error(at, reason)).ok()?;
        Some(Op::Read(read))
    }

    fn call(&mut self, name: &str, arguments: &[Syntax], at: Place) {
        let (report, games) = (self.link.report, &self.link.defs.library.functions);
        let takes = |name, wanted| check_arguments(name, wanted, arguments.len(), at, report);
        if let Some(function) = GeneralFunction::named(name) {
            if takes(function.name(), function.arguments()) {
                return self.general(function, arguments, at);
            }
        } else if let Some(function) = S::Function::named(name) {
            if takes(function.name(), function.arguments()) {
                return self.push_or_stand_in(self.namespace.call(function, arguments, at));
            }
        } else if let Ok(index) = games.binary_search_by(|each| Names::compare(&each.name, name)) {
            let count = games[index].arguments;
            let admitted = self.link.glossary.unregistered.admits(&games[index]);
            if let Err(reason) = self.namespace.calls_game().and(admitted) {
                report.error(at, reason);
            }
            if takes(name, count.into()..=count.into()) {
                return self
                    .apply(Op::Call { function: index as u16, arguments: count }, arguments);
            }
        } else {
            let own = S::Function::ALL.iter().filter(|&&each| self.namespace.offers(each));
            let valid = GeneralFunction::ALL.iter().map(|each| each.name());
            let valid = valid.chain(own.map(|each| each.name()));
            let valid = valid.chain(games.iter().map(|each| each.name.as_str()));
            self.link.glossary.unregistered.unknown(name, at, valid, report);
        }
        self.push_or_stand_in(None);
    }

    /// It has the right number of arguments, which is at least one.
    fn general(&mut self, function: GeneralFunction, arguments: &[Syntax], at: Place) {
        use GeneralFunction::*;
        let (link, first) = (self.link, &arguments[0]);
        let rest = |binary| arguments[1..].iter().map(move |part| (binary, part));
        let from = || arguments.get(2).and_then(|source| self.namespace.who_argument(source));
        let query = || Box::new(link.tags(&arguments[1]));
        match function {
            Min => self.chain(first, rest(Binary::Min)),
            Max => self.chain(first, rest(Binary::Max)),
            Clamp => self.apply(Op::Clamp, arguments),
            Abs => self.apply(Op::Unary(Unary::Abs), arguments),
            Floor => self.apply(Op::Unary(Unary::Floor), arguments),
            Ceil => self.apply(Op::Unary(Unary::Ceil), arguments),
            Round => self.apply(Op::Unary(Unary::Round), arguments),
            Sqrt => self.apply(Op::Unary(Unary::Sqrt), arguments),
            Pow => self.apply(Op::Binary(Binary::Pow), arguments),
            If => self.choose(first, &arguments[1], &arguments[2]),
            Ticks => self.apply(Op::Unary(Unary::Ticks), arguments),
            Curve => self.curve(first, &arguments[1]),
            Base => self.push_attribute(first, Fact::Base),
            Bonus => self.push_attribute(first, Fact::Bonus),
            Upto => {
                let channel = self.channel(&arguments[1]);
                self.push_attribute(first, |id| Fact::Upto(id, channel));
            }
            Has => self.push_fact(first, Some(Fact::Has(query())), at),
            Count => self.push_fact(first, link.argument(&arguments[1]).map(Fact::Count), at),
            Stacks => {
                let (from, effect) = (from(), link.argument(&arguments[1]));
                self.push_fact(first, effect.map(|effect| Fact::Stacks(effect, from)), at);
            }
            Remaining => self.push_fact(first, Some(Fact::Remaining(query(), from())), at),
        }
    }

    fn curve(&mut self, curve: &Syntax, x: &Syntax) {
        let curves = &self.link.glossary.curves;
        let found = self.link.name_in(curve, "curve").and_then(|word| {
            position(curves, &word).or_else(|| {
                let valid = curves.iter().map(String::as_str);
                self.link.report.unknown(curve.at, "curve", &word, valid);
                None
            })
        });
        self.push(x);
        self.push_or_stand_in(found.map(|index| Op::Curve(index as u16)));
    }

    /// The channel of modifiers that an argument names; 0 after an error.
    fn channel(&self, syntax: &Syntax) -> u8 {
        let found = (0..=LAST_CHANNEL).find(
            |&it| matches!(syntax.form, Form::Number { value, .. } if value == i32::from(it)),
        );
        if found.is_none() {
            self.link.report.error(syntax.at, "expected a channel, from 0 to 9");
        }
        found.unwrap_or_default()
    }

    fn push_attribute(&mut self, of: &Syntax, fact: impl Fn(AttributeId) -> Fact) {
        self.push_or_stand_in(self.attribute(&of.word().unwrap_or_default(), of.at, fact));
    }

    fn push_fact(&mut self, entity: &Syntax, fact: Option<Fact>, at: Place) {
        self.push_or_stand_in(self.read(self.namespace.who_argument(entity), fact, at));
    }
}

/// Whether a call has as many arguments as its function takes. If not, it says so.
fn check_arguments(
    name: &str,
    wanted: RangeInclusive<usize>,
    given: usize,
    at: Place,
    report: &Report,
) -> bool {
    if wanted.contains(&given) {
        return true;
    }
    let wanted = match wanted.into_inner() {
        (_, 1) => "1 argument".into(),
        (least, ANY) => format!("{least} or more arguments"),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} or {most} arguments"),
    };
    report.error(at, format!("`{name}` takes {wanted}, not {given}"));
    false
}
