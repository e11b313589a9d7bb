//! What the expression in a text may name. It declares nothing, and asks nothing of its definition.

use alloc::{format, string::String, vec::Vec};
use core::cell::RefCell;

use super::{
    figure::{Figure, Part},
    supposed::AtHand,
};
use crate::{
    expr::{Load, Op, Who, parse::Syntax},
    id::{AttributeId, DataId, EffectId},
    keyword::Operation,
    place::Place,
    rules::{
        compile::{Around, Folded, Linker, Namespace, NotAllowed, RuleFunction, signature_of},
        defs::Duration,
        document::{Keyed, Table, Value, place_of},
    },
};

/// The most effects in a row, as in `Burn.Magic.data.Amount`.
const MOST_EFFECTS: usize = 4;

const WORDS: &[&str] = &["source", "target", "level"];
const ABILITY_WORDS: &[&str] = &["stacks", "data", "cooldown", "cost"];
const EFFECT_WORDS: &[&str] = &[
    "stacks",
    "data",
    "time_left",
    "duration",
    "period",
    "chance",
    "stacking",
    "modifiers",
    "execute",
];

pub(super) const ROLLS: &str = "this rolls, and a text cannot show a roll before it is made; show \
    the numbers that it rolls with, and leave its range to `World::preview`";

pub(super) struct TextNamespace<'a> {
    pub link: Linker<'a>,
    pub document: &'a Table,
    /// The document's effects.
    pub effects: &'a [Folded<'a>],
    pub at_hand: AtHand,
    /// What the expression has named so far. It reads them as `let` names.
    pub figures: RefCell<Vec<Figure>>,
}

impl TextNamespace<'_> {
    fn keys(&self, of: AtHand) -> Option<&dyn Keyed> {
        Some(match of {
            AtHand::Effect(id) => {
                let (all, name) = (self.document.map("effect"), self.link.name(id));
                &self.effects[place_of(all, name)?]
            }
            AtHand::Ability(id) => &self.document.map("ability")[id.index()].node,
            AtHand::Nothing => return None,
        })
    }

    fn lets(&self, of: AtHand) -> impl Iterator<Item = &str> {
        let nodes = self.keys(of).map_or(&[][..], |keys| keys.list("let"));
        nodes.iter().filter_map(|node| match &node.value {
            Value::Let(name, _) => Some(name.as_str()),
            _ => None,
        })
    }

    fn add(&self, figure: Figure) -> Load {
        let mut figures = self.figures.borrow_mut();
        figures.push(figure);
        // An expression that is past its limit on size has been reported.
        Load::Let((figures.len() - 1) as u16)
    }

    /// Follows the effects that a word begins with, to a part of the last.
    fn figure(&self, word: &str) -> Option<Result<Figure, NotAllowed>> {
        let (mut of, mut rest, mut effects) = (self.at_hand, word, Vec::new());
        loop {
            if let Some(part) = self.part(of, rest) {
                return Some(part.map(|part| Figure::Part(effects, part)));
            }
            let effect = |(name, rest)| Some((self.link.defs.names.find::<EffectId>(name)?, rest));
            let Some((effect, after)) = rest.split_once('.').and_then(effect) else {
                let name = self.link.name(*effects.last()?);
                return Some(Err(format!("`{name}` has no number `{rest}` that a text can show")));
            };
            let name = self.link.name(effect);
            let by =
                effects.last().map_or("this".into(), |&it| format!("`{}`", self.link.name(it)));
            let fault = match of.applications(effect, self.link.defs).len() {
                0 => format!("{by} has no action that applies `{name}`"),
                2.. => format!("{by} applies `{name}` more than once; show a `let` name instead"),
                1 if effects.len() == MOST_EFFECTS => {
                    format!("this is past the limit of {MOST_EFFECTS} effects in a row")
                }
                1 => {
                    effects.push(effect);
                    (of, rest) = (AtHand::Effect(effect), after);
                    continue;
                }
            };
            return Some(Err(fault));
        }
    }

    /// `None` if the word is no part of any definition of that kind.
    fn part(&self, of: AtHand, word: &str) -> Option<Result<Part, NotAllowed>> {
        if let Some(place) = self.lets(of).position(|it| it.eq_ignore_ascii_case(word)) {
            return Some(Ok(Part::Own(Load::Let(place as u16))));
        }
        let (head, rest) = word.split_once('.').unwrap_or((word, ""));
        let (defs, keys) = (self.link.defs, self.keys(of)?);
        let written =
            |key, part| keys.has(key).then_some(part).ok_or(format!("there is no `{key}`"));
        Some(match (head.to_ascii_lowercase().as_str(), rest, of) {
            ("level", "", _) => Ok(Part::Own(Load::Level)),
            ("stacks", "", _) => Ok(Part::Own(Load::Stacks)),
            ("data", _, _) if !rest.is_empty() => self.datum(rest).map(Part::Own),
            ("cooldown", "", AtHand::Ability(_)) => written("cooldown", Part::Cooldown),
            ("cost", _, AtHand::Ability(_)) => {
                let place =
                    keys.map("cost").iter().position(|it| it.name.eq_ignore_ascii_case(rest));
                let fault = || format!("`{word}` is no cost; name one, as in `cost.Mana`");
                place.map(Part::Cost).ok_or_else(fault)
            }
            ("duration", "", AtHand::Effect(_)) => written("duration", Part::Duration),
            ("period", "", AtHand::Effect(_)) => written("period", Part::Period),
            ("chance", "", AtHand::Effect(_)) => written("chance", Part::Chance),
            ("stacking", _, AtHand::Effect(_)) if rest.eq_ignore_ascii_case("limit") => {
                let limit = keys.get("stacking").and_then(|it| it.get("limit"));
                limit.map(|_| Part::Limit).ok_or("there is no `limit` in `stacking`".into())
            }
            ("modifiers", _, AtHand::Effect(id)) => {
                let all = defs.effects[id.index()].modifiers.iter();
                self.change(head, rest, all.map(|it| (it.attribute, it.operation)))
                    .map(Part::Modifier)
            }
            ("execute", _, AtHand::Effect(id)) => {
                let all = defs.effects[id.index()].execute.iter();
                self.change(head, rest, all.map(|it| (it.attribute, it.operation))).map(Part::Entry)
            }
            _ => return None,
        })
    }

    fn datum(&self, name: &str) -> Result<Load, NotAllowed> {
        let names = &self.link.defs.names;
        names.find(name).map(Load::Data).ok_or_else(|| {
            let valid = names.all::<DataId>().iter().map(String::as_str);
            let advice = self.link.report.nearest(name, valid);
            let advice = advice.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
            format!("the rules have no data name `{name}`, and a text declares none{advice}")
        })
    }

    /// The place of the one modifier or entry that `Attribute` or `Attribute.operation` names.
    fn change(
        &self,
        key: &str,
        name: &str,
        all: impl Iterator<Item = (AttributeId, Operation)>,
    ) -> Result<usize, NotAllowed> {
        let (attribute, operation) = name.split_once('.').unwrap_or((name, ""));
        let mut found = all.enumerate().filter(|(_, it)| {
            self.link.name(it.0).eq_ignore_ascii_case(attribute)
                && (operation.is_empty() || it.1.as_str().eq_ignore_ascii_case(operation))
        });
        match (found.next(), found.next()) {
            (Some((place, _)), None) => Ok(place),
            _ if name.is_empty() => Err(format!("name an attribute, as in `{key}.Health`")),
            (None, _) => Err(format!("`{key}` has nothing for `{name}`")),
            (Some((_, (_, first))), Some(_)) if operation.is_empty() => Err(format!(
                "`{key}` has several for `{name}`; say which, as in `{key}.{name}.{}`",
                first.as_str()
            )),
            _ => Err(format!("`{key}` has several for `{name}`, so a text can name none")),
        }
    }

    fn snapshot(&self, syntax: &Syntax, around: Around) -> Result<Op, NotAllowed> {
        let inputs = self.at_hand.inputs(self.link.defs);
        let inputs = inputs.ok_or("`snapshot` can be used only in an effect or an ability")?;
        let taken = match self.at_hand {
            AtHand::Ability(id) => self.link.defs.abilities[id.index()].first_let,
            AtHand::Effect(_) | AtHand::Nothing => inputs.captured.len(),
        };
        let signature = signature_of(syntax);
        if let Some(place) = inputs.captured[..taken].iter().position(|it| *it == signature) {
            return Ok(Op::Load(Load::Snapshot(place as u16)));
        }
        let value = self.site(around.in_snapshot(true)).compile(syntax);
        Ok(value.constant().map_or_else(|| Op::Load(self.add(Figure::Snapshot(value))), Op::Const))
    }

    fn is_lasting(&self) -> bool {
        matches!(self.at_hand, AtHand::Effect(id)
            if !matches!(self.link.defs.effects[id.index()].duration, Duration::Instant))
    }
}

impl Namespace for TextNamespace<'_> {
    type Function = RuleFunction;

    fn link(&self) -> Linker<'_> {
        self.link
    }

    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>> {
        match word.to_ascii_lowercase().as_str() {
            "source" => Some(Ok(Who::Source)),
            "target" => Some(Ok(Who::Target)),
            _ => None,
        }
    }

    fn word(&self, word: &str, _: Place) -> Option<Result<Load, NotAllowed>> {
        let lower = word.to_ascii_lowercase();
        match lower.split_once('.') {
            None if lower == "level" => return Some(Ok(Load::Level)),
            None if lower == "time_left" && self.is_lasting() => return Some(Ok(Load::TimeLeft)),
            Some(("source" | "target" | "outer" | "global", _)) => return None,
            _ => {}
        }
        Some(self.figure(word)?.map(|figure| match figure {
            // A formula sees these, and no `let` name.
            Figure::Part(effects, Part::Own(load @ (Load::Stacks | Load::Data(_))))
                if effects.is_empty() =>
            {
                load
            }
            _ => self.add(figure),
        }))
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        let own = match self.at_hand {
            AtHand::Effect(_) => EFFECT_WORDS,
            AtHand::Ability(_) => ABILITY_WORDS,
            AtHand::Nothing => &[],
        };
        self.lets(self.at_hand).chain(WORDS.iter().chain(own).copied())
    }

    fn offers(&self, function: RuleFunction) -> bool {
        function == RuleFunction::Snapshot && self.at_hand != AtHand::Nothing
    }

    fn call(
        &self,
        function: RuleFunction,
        arguments: &[Syntax],
        at: Place,
        around: Around,
    ) -> Option<Op> {
        let op = match function {
            RuleFunction::Snapshot => self.snapshot(&arguments[0], around),
            RuleFunction::Channel => Err("a text has no message to read".into()),
            RuleFunction::Random => Err(ROLLS.into()),
        };
        op.map_err(|reason| self.link.report.error(at, reason)).ok()
    }

    fn rolls(&self, _: &str, _: Around) -> Result<(), NotAllowed> {
        Err(ROLLS.into())
    }

    fn qualifies(&self) -> Result<bool, NotAllowed> {
        match self.at_hand {
            AtHand::Effect(_) => Ok(false),
            AtHand::Ability(_) => Ok(true),
            AtHand::Nothing => {
                Err("`qualified` can be used only in an effect or an ability".into())
            }
        }
    }
}
