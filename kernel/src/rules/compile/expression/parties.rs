//! Compiles the entities and the lists that an expression or an action names.

use alloc::{format, string::String};

use super::Code;
use crate::{
    action::On,
    expr::{
        Fact, List, Load, Op, Party, Read, Who, Whom,
        parse::{Form, Syntax},
    },
    id::{AttributeId, LinkId},
    num::Num,
    place::Place,
    rules::compile::{
        functions::{BuiltIn, OverridableFunction},
        site::Namespace,
    },
};

/// The function of a call, if it takes an entity from a list.
fn picker(syntax: &Syntax) -> Option<(OverridableFunction, &[Syntax])> {
    use OverridableFunction::{First, Last, Nth};
    let Form::Call(name, arguments) = &syntax.form else { return None };
    OverridableFunction::named(name)
        .filter(|it| [First, Last, Nth].contains(it))
        .zip(Some(arguments))
}

impl<'a, S: Namespace> Code<'a, S> {
    /// The entities that can be named here.
    pub(super) fn entities(&self) -> impl Iterator<Item = &'a str> + use<'a, S> {
        let site = self.site;
        site.vocabulary().filter(move |word| site.entity(word).is_some())
    }

    pub(super) fn is_entity(&self, syntax: &Syntax) -> bool {
        let is_link = |names: &str| {
            let last = names.rsplit('.').next().unwrap_or(names);
            self.link.defs.names.find::<LinkId>(last).is_some()
        };
        match &syntax.form {
            Form::Word(word) => match word.split_once('.') {
                Some((head, names)) if self.site.entity(head).is_some() => is_link(names),
                Some(_) => false,
                None => self.site.entity(word).is_some() && !self.is_number(word),
            },
            Form::Dotted(_, names) => is_link(names),
            _ if let Some([_, yes, _]) = syntax.arguments_of("if") => self.is_entity(yes),
            _ => picker(syntax)
                .is_some_and(|(it, arguments)| !self.is_the_games(it.name(), arguments)),
        }
    }

    /// Adds any code that it takes to find an entity, which leaves nothing on the stack.
    pub(super) fn party(&mut self, syntax: &Syntax) -> Option<Party> {
        let word = syntax.word();
        if let Some(found) = word.as_ref().and_then(|word| self.site.entity(word)) {
            return found.map(Party::from).map_err(|it| self.link.report.error(syntax.at, it)).ok();
        }
        match (&syntax.form, word) {
            (Form::Dotted(call, names), _) => {
                let who = self.pick(call)?;
                self.follow(who, names, syntax.at)
            }
            (_, Some(word)) => {
                let (head, names) = word.split_once('.').unwrap_or((&word, ""));
                self.follow(self.who(head, syntax.at)?, names, syntax.at)
            }
            _ => self.pick(syntax).map(Party::from),
        }
    }

    fn who(&self, word: &str, at: Place) -> Option<Who> {
        let report = self.link.report;
        match (self.site.entity(word), self.advice_for_entity(word)) {
            (Some(found), _) => return found.map_err(|reason| report.error(at, reason)).ok(),
            (None, Some(advice)) => report.error(at, advice),
            (None, None) => report.unknown(at, "entity", word, self.entities()),
        }
        None
    }

    /// For a word that stands where an entity should, and is something else.
    pub(super) fn advice_for_entity(&self, word: &str) -> Option<String> {
        let is = |other: &str| word.eq_ignore_ascii_case(other);
        Some(if is("targets") && self.site.namespace.targets().is_some() {
            "`targets` is a list, and one entity is needed here, such as `first(targets)`".into()
        } else if self.link.defs.names.find::<LinkId>(word).is_some() {
            format!("say whose `{word}` this is, as in `{}.{word}`", self.entities().next()?)
        } else if ["nobody", "none", "null", "nil", "0"].into_iter().any(is) {
            format!(
                "unknown entity `{word}`; test a link with `exists(…)`, and unset it with `unlink`"
            )
        } else if self.is_number(word) {
            format!("`{word}` is a number, and an entity is needed here")
        } else {
            return None;
        })
    }

    /// `names` are links with dots between them, or none.
    fn follow(&self, who: Who, names: &str, at: Place) -> Option<Party> {
        let names = names.split('.').filter(|name| !name.is_empty());
        Some(Party { who, route: self.link.route(Default::default(), names, at)? })
    }

    fn pick(&mut self, syntax: &Syntax) -> Option<Who> {
        let report = self.link.report;
        if let Some([condition, yes, no]) = syntax.arguments_of("if") {
            let once = self.site.namespace.once("if(…, entity, entity)");
            once.map_err(|it| report.error(syntax.at, it)).ok()?;
            self.choose(condition, [yes, no], |code, branch| {
                let number = code.party(branch).map(|party| Op::Load(Load::Entity(party)));
                code.push_or_stand_in(number);
            });
            return Some(Who::Local(self.bind()));
        }
        let Some((function, arguments)) = picker(syntax) else {
            let (wanted, example) = match syntax.arguments_of("linked") {
                Some(_) => {
                    ("this is a list, and one entity is needed here", Some("first(linked(…))"))
                }
                None => ("expected an entity", self.entities().next()),
            };
            let example = example.map(|it| format!(", such as `{it}`")).unwrap_or_default();
            report.error(syntax.at, format!("{wanted}{example}"));
            return None;
        };
        self.takes(function.name(), function.arguments(), arguments, syntax.at).then_some(())?;
        self.site.namespace.once(function.name()).map_err(|it| report.error(syntax.at, it)).ok()?;
        let list = self.list(&arguments[0])?;
        match function {
            OverridableFunction::Nth => self.push(&arguments[1]),
            _ => self.ops.push(Op::Const(-Num::from(function == OverridableFunction::Last))),
        }
        self.ops.push(Op::Pick(list));
        Some(Who::Local(self.bind()))
    }

    /// `None` if it is not written as a list, or after an error.
    fn as_list(&mut self, syntax: &Syntax) -> Option<Option<List>> {
        let (link, at) = (self.link, syntax.at);
        if let Some(arguments) = syntax.arguments_of("linked") {
            let mut compile = || {
                self.takes("linked", OverridableFunction::Linked.arguments(), arguments, at)
                    .then_some(())?;
                let (party, id) =
                    (self.party(&arguments[0]), link.argument::<LinkId>(&arguments[1]));
                Some(List::Linked(party?, id?.place()))
            };
            return Some(compile());
        }
        syntax.word().filter(|word| word.eq_ignore_ascii_case("targets"))?;
        let allowed = self.site.namespace.targets()?;
        Some(allowed.map(|()| List::Targets).map_err(|reason| link.report.error(at, reason)).ok())
    }

    pub(super) fn list(&mut self, syntax: &Syntax) -> Option<List> {
        self.as_list(syntax).unwrap_or_else(|| {
            self.link.report.error(syntax.at, "expected a list, such as `linked(entity, Link)`");
            None
        })
    }

    pub fn whom(mut self, syntax: &Syntax) -> Option<Whom> {
        let party = self.party(syntax)?;
        Some(self.finish_as(party, syntax.at))
    }

    pub fn on(mut self, syntax: &Syntax) -> Option<On> {
        let Some(list) = self.as_list(syntax) else { return self.whom(syntax).map(On::One) };
        Some(match list? {
            List::Targets => On::Targets,
            List::Linked(party, link) => On::Linked(self.finish_as(party, syntax.at), link),
        })
    }

    fn finish_as(mut self, party: Party, at: Place) -> Whom {
        if self.ops.is_empty() {
            return Whom::Party(party);
        }
        self.ops.push(Op::Load(Load::Entity(party)));
        Whom::Picked(self.finish(at))
    }

    /// A fact about the attribute that `E.Name` names.
    pub(super) fn attribute(
        &mut self,
        syntax: &Syntax,
        fact: impl Fn(AttributeId) -> Fact,
    ) -> Option<Op> {
        let (link, at, word) = (self.link, syntax.at, syntax.word().unwrap_or_default());
        let (who, names) = match (&syntax.form, word.split_once('.')) {
            (Form::Dotted(call, names), _) => (self.pick(call), names.as_str()),
            (_, Some((head, names))) => (self.who(head, at), names),
            _ => {
                let attribute = link.defs.names.find(&word).map(|id: AttributeId| link.name(id));
                let whose = self.entities().next().unwrap_or("Entity");
                let example = format!("`{whose}.{}`", attribute.unwrap_or("Name"));
                link.report.error(at, format!("expected an entity's attribute, as in {example}"));
                return None;
            }
        };
        let (links, name) = names.rsplit_once('.').unwrap_or(("", names));
        if link.defs.names.find::<LinkId>(name).is_some() {
            link.report.error(at, self.not_a_number(if word.is_empty() { name } else { &word }));
            return None;
        }
        let party = who.and_then(|who| self.follow(who, links, at));
        self.read(party, link.find(name, at).map(fact), at)
    }

    fn read(&self, party: Option<Party>, fact: Option<Fact>, at: Place) -> Option<Op> {
        let read = Read::of(party?, fact?);
        self.site
            .namespace
            .read(&read)
            .map_err(|reason| self.link.report.error(at, reason))
            .ok()?;
        Some(Op::Read(read))
    }

    pub(super) fn push_attribute(&mut self, of: &Syntax, fact: impl Fn(AttributeId) -> Fact) {
        let op = self.attribute(of, fact);
        self.push_or_stand_in(op);
    }

    pub(super) fn push_fact(&mut self, entity: &Syntax, fact: Option<Fact>, at: Place) {
        let party = self.party(entity);
        self.push_or_stand_in(self.read(party, fact, at));
    }
}
