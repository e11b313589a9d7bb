//! Links, and the entities and lists that expressions name.

use std::collections::BTreeMap;

use super::expr::Expr;
use super::jobs::Job;
use super::number;
use super::paths::Path;
use super::state::{Id, Instance, Model, Owner, Scope, number_of};

/// A holder, a link, and the old and the new entity.
pub type Change<'r> = (Id, &'r str, [Option<Id>; 2]);

impl<'r> Model<'r> {
    /// The entity that an expression means; none for nobody.
    pub(super) fn who(&self, entity: &Expr, scope: &Scope<'r>) -> Option<Id> {
        match entity {
            Expr::Dotted { of, .. } => self.follow(self.who(of, scope), entity.last_name()),
            Expr::Call(function, arguments) => {
                let list = self.list(&arguments[0], scope);
                let place = match function.as_str() {
                    "first" => 0,
                    "last" => -1,
                    _ => number::floor(self.eval(&arguments[1], scope)),
                };
                let place = if place < 0 { place + list.len() as i64 } else { place };
                list.get(usize::try_from(place).ok()?).copied()
            }
            _ => self.named(entity.word(), scope),
        }
    }

    pub(super) fn named(&self, name: &str, scope: &Scope<'r>) -> Option<Id> {
        match name {
            _ if scope.owner == Owner::Scenario && self.names.contains_key(name) => {
                Some(self.names[name])
            }
            "source" => scope.source,
            "target" => scope.target,
            "outer" => {
                self.note_if(scope.outer != scope.target, Path::Outer);
                scope.outer
            }
            "sender" => scope.received.sender,
            "old" => scope.relinked?[0],
            "new" => scope.relinked?[1],
            _ => None,
        }
    }

    pub(super) fn follow(&self, holder: Option<Id>, link: &str) -> Option<Id> {
        self.entity(holder)?.links.get(link).copied()
    }

    /// Whether an expression is an entity, as opposed to a number.
    pub(super) fn is_entity(&self, expr: &Expr, scope: &Scope<'r>) -> bool {
        match expr {
            Expr::Number(_) => false,
            Expr::Word(name) if scope.locals.contains_key(name) => false,
            Expr::Word(name) => match name.as_str() {
                "source" | "target" | "outer" | "sender" => true,
                "old" | "new" if scope.relinked.is_some() => true,
                name => scope.owner == Owner::Scenario && self.names.contains_key(name),
            },
            Expr::Dotted { .. } => {
                expr.subject().is_some() && self.rules.link.contains_key(expr.last_name())
            }
            Expr::Call(function, _) => matches!(function.as_str(), "first" | "last" | "nth"),
        }
    }

    /// The members of `targets` or of a `linked`.
    pub(super) fn list(&self, list: &Expr, scope: &Scope<'r>) -> Vec<Id> {
        let [to, link] = list.arguments() else { return scope.received.targets.clone() };
        let to = self.entity(self.who(to, scope));
        to.and_then(|to| to.lists.get(link.word())).cloned().unwrap_or_default()
    }

    /// Tests whether an instance is that of a source, if one is named. A `source` or `sender` that is
    /// missing has those without a source, but nobody has none.
    pub(super) fn is_from(
        &self,
        source: Option<&Expr>,
        scope: &Scope<'r>,
    ) -> impl Fn(&&Instance<'r>) -> bool + use<'r> {
        let may_be_missing = source.is_some_and(|it| matches!(it.word(), "source" | "sender"));
        let source = source.map(|source| self.who(source, scope));
        move |it| source.is_none_or(|id| id == it.spec.source && (id.is_some() || may_be_missing))
    }

    pub(super) fn link(&mut self, holder: Id, link: &'r str, to: Id, first: bool) {
        self.unlink(holder, link);
        self.entity_mut(holder).links.insert(link, to);
        let list = self.entity_mut(to).lists.entry(link).or_default();
        list.insert(if first { 0 } else { list.len() }, holder);
    }

    pub(super) fn unlink(&mut self, holder: Id, link: &'r str) {
        if let Some(to) = self.entity_mut(holder).links.remove(link) {
            self.entity_mut(to).lists.entry(link).or_default().retain(|it| *it != holder);
        }
    }

    pub(super) fn shuffle(&mut self, id: Id, link: &'r str) {
        let mut list = self.entity_mut(id).lists.remove(link).unwrap_or_default();
        for place in (1..list.len()).rev() {
            list.swap(place, self.roll(Some(id), place as i64 + 1) as usize);
        }
        self.note_if(list.len() > 1, Path::Shuffled);
        self.entity_mut(id).lists.insert(link, list);
    }

    /// Unsets the links of an entity that is despawning, and those to it. The holders that go with it
    /// are the next to despawn.
    pub(super) fn cut_links(&mut self, id: Id) {
        let mut followers = Vec::new();
        for (name, link) in &self.rules.link {
            self.unlink(id, name);
            let holders = self.entities[&id].lists.get(name.as_str()).cloned().unwrap_or_default();
            holders.iter().for_each(|holder| self.unlink(*holder, name));
            followers.extend(holders.into_iter().filter(|_| link.gone == "despawn"));
        }
        self.note_if(!followers.is_empty(), Path::GoesWithLink);
        followers.into_iter().rev().for_each(|holder| self.work.despawns.push_front(holder));
    }

    /// Queues the `on_change` of the links that differ from the last settling's, and returns them all.
    pub(super) fn keep_links(&mut self) -> Vec<Change<'r>> {
        let mut changes = Vec::new();
        for id in self.entities.keys().copied().collect::<Vec<_>>() {
            let now = self.entities[&id].links.clone();
            let before = self.entity_mut(id).reported_links.replace(now.clone());
            for (name, link) in &self.rules.link {
                let at = |links: &BTreeMap<&str, Id>| links.get(name.as_str()).copied();
                let ends = [before.as_ref().and_then(at), at(&now)];
                if ends[0] == ends[1] {
                    continue;
                }
                changes.push((id, name.as_str(), ends));
                if before.is_some() {
                    let scope = Scope::new(Owner::Rules, Some(id), Some(id));
                    self.enqueue(Job::hook(
                        &link.on_change,
                        Scope { relinked: Some(ends), ..scope },
                    ));
                }
            }
        }
        changes
    }

    pub(super) fn report_links(&mut self, changes: Vec<Change<'r>>) {
        for (id, link, ends) in changes {
            self.report("link_changed", Some(id), link).numbers = ends.map(number_of).into();
        }
    }
}
