//! A scenario's `balance`: conditions on what many plays of it measured.
//!
//! Such a condition is an ordinary expression. Before it is compiled, each call like `mean(Win)` is
//! replaced by a word that nobody can write, which the namespace reads as a probe.

use alloc::{format, string::String, vec::Vec};

use super::{Scenario, failure::written, namespace::Slots};
use crate::{
    expr::{
        Expr, Library, Load, Op, Read, Scope, Who,
        parse::{Form, Syntax},
    },
    keyword::keywords,
    num::{Arithmetic, Num},
    place::Place,
    rules::{
        Diagnostic,
        compile::{Around, Linker, Namespace, NotAllowed, ScenarioFunction},
        document::{Keyed, Node, Value},
        report::diagnose,
    },
};

keywords! {
    /// What a `balance` condition can ask about a measure.
    pub Statistic {
        /// Its mean.
        Mean "mean",
        /// The lower end of the mean's interval.
        Low "low",
        /// The upper end of the mean's interval.
        High "high",
        /// Its least value.
        Min "min",
        /// Its first quartile.
        Q1 "q1",
        /// Its median.
        Median "median",
        /// Its third quartile.
        Q3 "q3",
        /// Its greatest value.
        Max "max",
    }
}

/// Something that a `balance` condition reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::exhaustive_enums, reason = "the simulator must answer every one")]
pub enum Figure {
    /// Of the measure at this place.
    Of(Statistic, usize),
    /// How many runs there were.
    Runs,
    /// How many of them timed out.
    Timeouts,
}

const WORDS: [(&str, Figure); 2] = [("runs", Figure::Runs), ("timeouts", Figure::Timeouts)];

/// How a `balance` condition came out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Balance {
    /// As it is written.
    pub condition: String,
    /// Why it does not hold, at its place.
    pub failure: Option<Diagnostic>,
    /// What it reads, as in `mean(Win)`, with the value if there is one.
    pub readings: Vec<(String, Option<Num>)>,
}

pub(super) struct Condition {
    at: Place,
    holds: Expr,
    figures: Vec<Figure>,
}

pub(super) fn compile(scenario: &Node, measures: &Slots, link: Linker) -> Vec<Condition> {
    let condition = |node: &Node| {
        let Value::Expression(syntax) = &node.value else { return None };
        let mut namespace = BalanceNamespace { link, measures, figures: Vec::new() };
        let mut syntax = syntax.clone();
        namespace.take_figures(&mut syntax);
        let holds = namespace.site(Around::default()).compile(&syntax);
        Some(Condition { at: node.at, holds, figures: namespace.figures })
    };
    scenario.list("balance").iter().filter_map(condition).collect()
}

const NO_WORLD: &str =
    "`balance` is about all runs, and cannot read a world; `measure` this, and use its `mean`";

struct BalanceNamespace<'a> {
    link: Linker<'a>,
    measures: &'a Slots,
    figures: Vec<Figure>,
}

impl BalanceNamespace<'_> {
    /// The limit on nesting bounds the depth.
    fn take_figures(&mut self, syntax: &mut Syntax) {
        let Some(figure) = self.figure(syntax) else {
            return syntax.each_part_mut(|part| self.take_figures(part));
        };
        let place = self.figures.iter().position(|&it| it == figure).unwrap_or_else(|| {
            self.figures.push(figure);
            self.figures.len() - 1
        });
        syntax.form = Form::Word(format!("#{place}"));
    }

    /// After an error, any figure will do.
    fn figure(&self, syntax: &Syntax) -> Option<Figure> {
        let report = self.link.report;
        let (function, arguments) = match &syntax.form {
            Form::Call(function, arguments) => (function, arguments),
            Form::Word(word) => {
                return WORDS.iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1);
            }
            _ => return None,
        };
        let is_measure =
            |it: &Syntax| it.word().is_some_and(|it| self.measures.find(&it).is_some());
        match (Statistic::from_name(function), &arguments[..]) {
            (Some(statistic), [measure]) if measure.word().is_some() => {
                let name = measure.word()?;
                if let Some(place) = self.measures.find(&name) {
                    return Some(Figure::Of(statistic, place));
                }
                let valid = self.measures.names.iter().map(String::as_str);
                report.unknown(measure.at, "measure", &name, valid);
            }
            (Some(Statistic::Min | Statistic::Max), [_, _, ..]) => return None,
            (Some(statistic), _) => {
                report.error(syntax.at, format!("`{statistic}` takes the name of one measure"));
            }
            (None, [measure]) if is_measure(measure) => {
                let valid = Statistic::ALL.iter().map(|it| it.as_str());
                let all = valid.clone().collect::<Vec<_>>().join(", ");
                let message = format!("a measure has no `{function}`; it has {all}");
                report.misspelt(syntax.at, message, function, valid);
            }
            (None, _) => return None,
        }
        Some(Figure::Runs)
    }
}

impl Namespace for BalanceNamespace<'_> {
    type Function = ScenarioFunction;

    fn link(&self) -> Linker<'_> {
        self.link
    }

    fn entity(&self, _: &str) -> Option<Result<Who, NotAllowed>> {
        None
    }

    fn word(&self, word: &str, _: Place) -> Option<Result<Load, NotAllowed>> {
        if let Some(place) = word.strip_prefix('#') {
            return place.parse().ok().map(|place| Ok(Load::Probe(place)));
        }
        if self.measures.find(word).is_some() {
            return Some(Err(format!("`{word}` differs from run to run; write `mean({word})`")));
        }
        word.contains('.').then(|| Err(NO_WORLD.into()))
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        [].into_iter()
    }

    fn offers(&self, _: ScenarioFunction) -> bool {
        false
    }

    fn call(&self, _: ScenarioFunction, _: &[Syntax], at: Place, _: Around) -> Option<Op> {
        self.link.report.error(at, NO_WORLD);
        None
    }
}

struct BalanceScope<'a> {
    library: &'a Library,
    values: &'a [Option<Num>],
    math: Arithmetic,
}

impl Scope for BalanceScope<'_> {
    fn library(&self) -> &Library {
        self.library
    }

    fn math(&self) -> &Arithmetic {
        &self.math
    }

    fn load(&self, load: &Load) -> Num {
        let Load::Probe(place) = *load else { return Num::ZERO };
        self.values[usize::from(place)].unwrap_or_else(|| self.math.lack_answer())
    }

    fn read(&self, _: &Read) -> Num {
        Num::ZERO
    }
}

impl Scenario {
    /// For the simulator: tests each `balance` condition. One that needs a figure which is lacking, or
    /// that divides by zero or saturates, does not hold.
    #[doc(hidden)]
    pub fn balance(&self, figure: impl Fn(Figure) -> Option<Num>) -> Vec<Balance> {
        let (sources, library) = (&self.script.sources, &self.rules.defs().library);
        let text = |figure: &Figure| match *figure {
            Figure::Of(statistic, place) => format!("{statistic}({})", self.measures()[place]),
            _ => WORDS.iter().filter(|it| it.1 == *figure).map(|it| it.0).collect(),
        };
        let test = |Condition { at, holds, figures }: &Condition| {
            let values: Vec<_> = figures.iter().map(|&it| figure(it)).collect();
            let scope = BalanceScope { library, values: &values, math: Arithmetic::default() };
            let (holds, condition) = (holds.holds(&scope), written(sources, *at));
            let message = if scope.math.lacks_answer() {
                Some(format!("too few runs measured what `{condition}` reads"))
            } else if scope.math.has_fault() {
                Some(format!("`{condition}` divides by zero or saturates, so it shows nothing"))
            } else {
                (!holds).then(|| format!("out of balance: `{condition}` is false"))
            };
            let failure = message.map(|message| diagnose(sources, *at, message));
            Balance { condition, failure, readings: figures.iter().map(text).zip(values).collect() }
        };
        self.script.balance.iter().map(test).collect()
    }
}
