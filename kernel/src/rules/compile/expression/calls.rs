//! Compiles calls: of the language's functions, the game's, and formulas.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::{mem, ops::RangeInclusive};

use super::Code;
use crate::{
    aggregate::LAST_CHANNEL,
    expr::{
        Binary, Fact, List, Load, MOST_DICE, Op, Read, Unary,
        parse::{Form, Syntax},
    },
    place::Place,
    rules::{
        compile::{
            formula::Formula,
            functions::{ANY, BuiltIn, GeneralFunction, OverridableFunction},
            link::position,
            site::Namespace,
        },
        defs::Names,
    },
};

/// The most sums within one another, since each multiplies the work.
const MOST_SUMS: u8 = 3;
/// The most instructions that all calls of formulas in a rule set may come to.
const MOST_EXPANDED: usize = 2_000_000;

/// What to write for a call that the language says otherwise, and that cannot be one of the game's.
fn habit(name: &str, arguments: &[Syntax]) -> Option<&'static str> {
    let is_list = |it: &Syntax| {
        it.arguments_of("linked").is_some() || it.word().is_some_and(|it| it == "targets")
    };
    match &*name.to_ascii_lowercase() {
        "exactly" => Some("it stands only in a query, as in `has(target, exactly(Tag))`"),
        _ if arguments.first().is_some_and(is_list) => {
            Some("a list has `size`, `sum`, `first`, `last` and `nth`")
        }
        _ => None,
    }
}

impl<'a, S: Namespace> Code<'a, S> {
    fn games(&self, name: &str) -> Option<usize> {
        self.link.defs.library.functions.binary_search_by(|it| Names::compare(&it.name, name)).ok()
    }

    /// Whether a call is of the game's function, which takes no entity.
    pub(super) fn is_the_games(&self, name: &str, arguments: &[Syntax]) -> bool {
        self.games(name).is_some() && !arguments.first().is_some_and(|it| self.is_entity(it))
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[Syntax], at: Place) {
        let (link, namespace) = (self.link, self.site.namespace);
        let (games, formulas) = (&link.defs.library.functions, &link.glossary.formulas);
        let overridable =
            OverridableFunction::named(name).filter(|_| !self.is_the_games(name, arguments));
        if let Some(function) = GeneralFunction::named(name) {
            if self.takes(function.name(), function.arguments(), arguments, at) {
                return self.general(function, arguments, at);
            }
        } else if let Some(function) = S::Function::named(name) {
            if self.takes(function.name(), function.arguments(), arguments, at) {
                return self.push_or_stand_in(namespace.call(
                    function,
                    arguments,
                    at,
                    self.site.around,
                ));
            }
        } else if let Some(function) = overridable {
            if self.takes(function.name(), function.arguments(), arguments, at) {
                return self.overridable(function, arguments, at);
            }
        } else if let Some(index) = self.games(name) {
            let count = games[index].arguments;
            let admitted = link.glossary.unregistered.admits(&games[index]);
            if let Err(reason) = namespace.calls_game().and(admitted) {
                link.report.error(at, reason);
            }
            if self.takes(name, count.into()..=count.into(), arguments, at) {
                return self
                    .apply(Op::Call { function: index as u16, arguments: count }, arguments);
            }
        } else if let Some(formula) = link.formula(name) {
            let count = formula.arguments.len();
            if self.takes(name, count..=count, arguments, at) {
                return self.expand(formula, arguments, at);
            }
        } else if let Some(advice) = habit(name, arguments) {
            link.report.error(at, format!("unknown function `{name}`; {advice}"));
        } else {
            let own = S::Function::ALL.iter().filter(|&&each| namespace.offers(each));
            let valid = (GeneralFunction::ALL.iter().map(|each| each.name()))
                .chain(own.map(|each| each.name()))
                .chain(games.iter().map(|each| each.name.as_str()))
                .chain(formulas.iter().map(|each| each.name.as_str()))
                .chain(OverridableFunction::ALL.iter().map(|each| each.name()));
            self.link.glossary.unregistered.unknown(name, at, valid, self.link.report);
        }
        self.push_or_stand_in(None);
    }

    /// Puts a formula's body in the place of its call, where any error in it is then reported.
    fn expand(&mut self, formula: &'a Formula, given: &[Syntax], at: Place) {
        let (report, mut arguments) = (self.link.report, Vec::new());
        for (name, value) in formula.arguments.iter().zip(given) {
            let start = self.ops.len();
            self.push(value);
            let is_constant = matches!(self.ops[start..], [Op::Const(_)]);
            let constant = self.ops.pop_if(|_| is_constant);
            arguments.push((name.as_str(), constant.unwrap_or_else(|| Op::Local(self.bind()))));
        }
        let before = report.expanded.replace(report.expanded.get() + formula.size);
        if before <= MOST_EXPANDED && report.expanded.get() > MOST_EXPANDED {
            report.error(
                at,
                "the calls of formulas are past the limit of 2,000,000 operations in all",
            );
        }
        let Some(body) = formula.body_at(at).filter(|_| before <= MOST_EXPANDED) else {
            return self.push_or_stand_in(None);
        };
        let outer = self.arguments.replace(arguments);
        self.push(&body);
        self.arguments = outer;
    }

    /// It has the right number of arguments, which is at least one.
    fn overridable(&mut self, function: OverridableFunction, arguments: &[Syntax], at: Place) {
        use OverridableFunction::*;
        let (report, namespace, first) = (self.link.report, self.site.namespace, &arguments[0]);
        let op = match function {
            Mod => return self.apply(Op::Binary(Binary::Mod), arguments),
            Exp => return self.apply(Op::Unary(Unary::Exp), arguments),
            Ln => return self.apply(Op::Unary(Unary::Ln), arguments),
            Roll => {
                _ = namespace.rolls("roll", self.site.around).map_err(|it| report.error(at, it));
                if matches!(first.form, Form::Number { value, .. } if value.to_count() > MOST_DICE)
                {
                    report.error(first.at, "this is past the limit of 1,000 dice");
                }
                return self.apply(Op::Dice, arguments);
            }
            Qualified => match namespace.qualifies().map_err(|it| report.error(at, it)) {
                Ok(true) => self.attribute(first, Fact::Qualified),
                _ => self.attribute(first, Fact::Current),
            },
            Exists => self.party(first).map(|party| Op::Load(Load::Exists(party))),
            Size => self.list(first).map(|list| match list {
                List::Targets => Op::Load(Load::TargetCount),
                List::Linked(party, link) => Op::Read(Read::of(party, Fact::Size(link))),
            }),
            Sum => return self.sum(first, &arguments[1], at),
            Linked => {
                report.error(
                    at,
                    "`linked` is a list, not a number; use it in `size`, `sum` or `first`",
                );
                None
            }
            Nth | First | Last => {
                report.error(at, self.not_a_number(&format!("{}(…)", function.name())));
                None
            }
        };
        self.push_or_stand_in(op);
    }

    fn sum(&mut self, list: &Syntax, term: &Syntax, at: Place) {
        let mut inner = self.site.moved();
        inner.around.sums += 1;
        let allowed = match inner.around.sums {
            ..=MOST_SUMS => self.site.namespace.once("sum"),
            _ => Err(format!("this is past the limit of {MOST_SUMS} sums within one another")),
        };
        let allowed = allowed.map_err(|reason| self.link.report.error(at, reason)).ok();
        let Some(list) = allowed.and_then(|()| self.list(list)) else {
            return self.push_or_stand_in(None);
        };
        let (start, outer) = (self.ops.len(), mem::replace(&mut self.site, inner));
        self.ops.push(Op::Sum(list, 0));
        self.push(term);
        self.ops[start] = Op::Sum(list, (self.ops.len() - start - 1) as u16);
        self.site = outer;
    }

    /// It has the right number of arguments, which is at least one.
    fn general(&mut self, function: GeneralFunction, arguments: &[Syntax], at: Place) {
        use GeneralFunction::*;
        let (link, first) = (self.link, &arguments[0]);
        let rest = |binary| arguments[1..].iter().map(move |part| (binary, part));
        let from = arguments.get(2).filter(|_| matches!(function, Stacks | Remaining));
        let from = from.and_then(|source| self.party(source));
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
            If => self.choose(first, [&arguments[1], &arguments[2]], Self::push),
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
                let effect = link.argument(&arguments[1]);
                self.push_fact(first, effect.map(|effect| Fact::Stacks(effect, from)), at);
            }
            Remaining => self.push_fact(first, Some(Fact::Remaining(query(), from)), at),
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

    /// Whether a call has as many arguments as its function takes. If not, it says so.
    pub(super) fn takes(
        &self,
        name: &str,
        wanted: RangeInclusive<usize>,
        given: &[Syntax],
        at: Place,
    ) -> bool {
        let given = given.len();
        if wanted.contains(&given) {
            return true;
        }
        let wanted = match wanted.into_inner() {
            (_, 1) => "1 argument".into(),
            (least, ANY) => format!("{least} or more arguments"),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        self.link.report.error(at, format!("`{name}` takes {wanted}, not {given}"));
        false
    }
}
