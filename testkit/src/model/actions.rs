//! The vocabulary that hooks, abilities and scenarios share.

use super::abilities::{Cause, Ending};
use super::entities::Origin;
use super::expr::Expr;
use super::jobs::Job;
use super::number::{self, Num};
use super::paths::Path;
use super::rules::{Effect, Gift, Operation};
use super::script::{Action, Several, Verb};
use super::state::{
    Data, Handle, Id, LAST_TICK, Model, Offer, Owner, Reason, Received, Request, Scope, Terms,
};
use super::turns::Turn;

impl<'r> Model<'r> {
    /// Takes one turn of an action that is no group, and reports its refusal.
    pub(super) fn act(&mut self, action: &'r Action, turn: &Turn<'r>) -> Result<(), Reason> {
        let Turn { on, by, ref scope, is_skipped } = *turn;
        if is_skipped {
            return Ok(());
        }
        if let Verb::Copy(query) = &action.verb {
            return self.copy(action, query, turn);
        }
        let outcome = self.perform(action, turn);
        if outcome.is_ok() {
            return outcome;
        }
        let (entity, thing) = match &action.verb {
            Verb::Apply(name) if name == "incoming" => {
                (on, scope.offer.map_or("", |offer| &offer.effect.name))
            }
            Verb::Apply(name)
            | Verb::Remove(name)
            | Verb::Set(name)
            | Verb::AddTag(name)
            | Verb::RemoveTag(name)
            | Verb::Cue(name)
            | Verb::ExtensionEvent(name)
            | Verb::Grant(name)
            | Verb::Revoke(name)
            | Verb::Send(name)
            | Verb::Link(name)
            | Verb::Unlink(name)
            | Verb::Shuffle(name)
            | Verb::Feature(name) => (on, name.as_str()),
            Verb::Broadcast(name) => (on.filter(|_| scope.owner != Owner::Scenario), name.as_str()),
            Verb::Spawn(_) => (None, action.archetype.as_deref().unwrap_or("")),
            Verb::Summon(name) => (by, name.as_str()),
            Verb::Despawn(name) => (self.who(name, scope), ""),
            Verb::ApplySpec(name) => (on, self.specs[name.as_str()].effect.name.as_str()),
            Verb::Activate(name) => (by, name.as_str()),
            _ => (on, ""),
        };
        self.report_refusal(outcome, entity, thing);
        outcome
    }

    pub(super) fn report_refusal<T>(
        &mut self,
        outcome: Result<T, Reason>,
        entity: Option<Id>,
        thing: &'r str,
    ) {
        if let Err(reason) = outcome {
            self.report("refused", entity, thing).detail = reason;
        }
    }

    fn perform(&mut self, action: &'r Action, turn: &Turn<'r>) -> Result<(), Reason> {
        let (rules, &Turn { on, by, ref scope, .. }) = (self.rules, turn);
        match &action.verb {
            Verb::Apply(name) => self.apply_action(action, name, turn)?,
            Verb::MakeSpec(name) => {
                let (level, data) = (self.level_of(action, scope), self.data_of(action, scope));
                let spec = self.make_spec(&rules.effect[name], by, level, data);
                self.specs.insert(action.alias.as_deref().unwrap_or(name), spec);
            }
            Verb::ApplySpec(name) => {
                self.apply(
                    self.specs[name.as_str()].clone(),
                    on,
                    Terms::stacks(self.count(&action.stacks, scope).unwrap_or(1)),
                )?;
            }
            Verb::Remove(name) if name == "self" => {
                let own = self.at_hand(scope).filter(|handle| self.is_active(*handle));
                self.remove(action, own.as_slice(), by, scope);
            }
            Verb::SetData(name) => {
                let value = self.eval_key(&action.value, scope).unwrap_or(0);
                if let Owner::Effect(own) = scope.owner {
                    for handle in self.at_hand(scope).into_iter().chain([own]) {
                        self.instance_mut(handle).spec.data.insert(name, value);
                    }
                }
                self.settle(by);
            }
            Verb::SetGlobal(name) => {
                self.globals.insert(name, self.eval_key(&action.value, scope).unwrap_or(0));
                self.settle(None);
            }
            Verb::Activate(name) => {
                if scope.owner == Owner::Scenario {
                    self.root = by.map(|owner| ("ability", owner, name.as_str()));
                }
                let (data, targets) = (self.data_of(action, scope), self.targets_of(action, scope));
                self.activate(&rules.ability[name], by, on, Cause::Action { data, targets })?;
            }
            Verb::Send(channel) | Verb::Broadcast(channel) => {
                let (fields, targets) =
                    (self.data_of(action, scope), self.targets_of(action, scope));
                let to = if matches!(action.verb, Verb::Send(_)) {
                    Some(self.living(on)?)
                } else {
                    None
                };
                self.send(
                    channel,
                    to,
                    Received { sender: by, channel: Some(channel), fields, targets },
                )?;
            }
            Verb::Despawn(name) => {
                let id = self.living(self.who(name, scope))?;
                self.work.despawns.push_back(id);
            }
            Verb::Spawn(name) => {
                let id =
                    self.spawn(self.origin(action, action.archetype.as_deref(), None, scope))?;
                self.names.insert(name, id);
            }
            Verb::Summon(_) if !self.may_summon() => {}
            Verb::Summon(archetype) => {
                let id = self.spawn(self.origin(action, Some(archetype), by, scope))?;
                self.names.extend(action.alias.as_deref().map(|name| (name, id)));
                self.note_if(!action.then.is_empty(), Path::Summoned);
                self.enqueue(Job::hook(&action.then, turn.inside(scope.on(Some(id)))));
            }
            Verb::Link(link) => {
                let (holder, to) = (self.living(on)?, self.living(self.who(action.to(), scope))?);
                self.link(holder, link, to, action.first);
                self.settle(by);
            }
            Verb::Feature(name) => {
                let ends = action.to.iter().flat_map(Several::all).map(|it| it.word().to_owned());
                self.request_state(name, &ends.collect::<Vec<_>>())?;
            }
            Verb::KeyRolls(key) => self.key = *key,
            Verb::FeatureReady(name) => self.feature_ready(name),
            Verb::FeatureFailed(name) => self.feature_failed(name),
            Verb::FeatureCancel(name) => self.feature_cancel(name),
            Verb::Request(component) => self.request_components(&[action.request(component)]),
            Verb::Release(component) => self.release_component(action.request(component)),
            _ => match self.living(on) {
                Ok(id) => self.change_entity(action, id, by, scope),
                Err(reason) => {
                    // An action's values are evaluated before it is refused, so their rolls are spent.
                    action.numbers().for_each(|value| _ = self.eval(value, scope));
                    return Err(reason);
                }
            },
        }
        Ok(())
    }

    fn apply_action(
        &mut self,
        action: &'r Action,
        name: &str,
        turn: &Turn<'r>,
    ) -> Result<(), Reason> {
        let scope = &turn.scope;
        let (effect, level, mut data, terms) = match scope.offer.filter(|_| name == "incoming") {
            Some(Offer { effect, level, terms }) => {
                (effect, level, scope.incoming.clone(), Terms { reflected: true, ..terms })
            }
            None => {
                (&self.rules.effect[name], self.level(scope), self.data(scope), Terms::stacks(1))
            }
        };
        let level = self.eval_key(&action.level, scope).unwrap_or(level);
        let stacks = self.count(&action.stacks, scope).unwrap_or(terms.stacks);
        let duration =
            action.duration.as_ref().map(|it| self.duration(it, scope)).or(terms.duration);
        data.extend(self.eval_all(&action.data, scope));
        if stacks > 0 {
            let spec = self.make_spec(effect, turn.by, level, data);
            self.apply(spec, turn.on, Terms { stacks, duration, ..terms })?;
            self.note_if(terms.reflected, Path::Reflected);
        }
        Ok(())
    }

    /// The actions that only a missing target can refuse.
    fn change_entity(&mut self, action: &'r Action, id: Id, by: Option<Id>, scope: &Scope<'r>) {
        match &action.verb {
            Verb::Remove(name) => {
                let chosen = self.choose(action, Some(id), scope, |effect, _| effect.name == *name);
                return self.remove(action, &chosen, by, scope);
            }
            Verb::RemoveMatching(query) => {
                let chosen =
                    self.choose(action, Some(id), scope, |effect, _| effect.matches(query));
                return self.remove(action, &chosen, by, scope);
            }
            Verb::Adjust(query) => {
                let (now, ticks) =
                    (self.tick, self.ticks(self.eval_key(&action.value, scope).unwrap_or(0)));
                for handle in self
                    .choose(action, Some(id), scope, |effect, timed| timed && effect.matches(query))
                {
                    let instance = self.instance_mut(handle);
                    instance.expires =
                        instance.expires.map(|expires| (expires + ticks).clamp(now + 1, LAST_TICK));
                    instance.full = instance.full.max(instance.expires.map(|it| it - now));
                }
            }
            Verb::Set(attribute) => {
                for (operation, key) in
                    [(Operation::Override, &action.value), (Operation::Add, &action.add)]
                {
                    if let Some(value) = self.eval_key(key, scope) {
                        self.write(id, attribute, operation, value);
                    }
                }
            }
            Verb::AddTag(tag) => self.entity_mut(id).own_tags.push(tag),
            Verb::RemoveTag(tag) => {
                remove_newest(&mut self.entity_mut(id).own_tags, |own| own == tag)
            }
            Verb::Grant(ability) => {
                let level = self.level_of(action, scope);
                self.entity_mut(id).own_grants.push((ability, level));
            }
            Verb::Revoke(ability) => {
                let level = self.eval_key(&action.level, scope);
                let grants = &mut self.entity_mut(id).own_grants;
                remove_newest(grants, |grant| {
                    grant.0 == ability && level.is_none_or(|level| level == grant.1)
                });
            }
            Verb::Cancel(query) => {
                for handle in self.find_runs(|_, run| run.owner == id && run.ability.matches(query))
                {
                    self.end_run(handle, Ending::Cancelled);
                }
            }
            Verb::Unlink(link) => self.unlink(id, link),
            Verb::Shuffle(link) => self.shuffle(id, link),
            Verb::Cue(cue) => {
                let (level, data) =
                    (self.level_of(action, scope), self.eval_all(&action.data, scope));
                let event = self.report("cue_executed", Some(id), cue);
                (event.numbers, event.carried) = (vec![level], data.into_iter().collect());
            }
            Verb::ExtensionEvent(tag) => {
                self.report("extension_event", Some(id), tag);
            }
            other => panic!("{other:?} is no action"),
        }
        self.settle(by);
    }

    pub(super) fn count(&self, key: &Option<Expr>, scope: &Scope<'r>) -> Option<i64> {
        self.eval_key(key, scope).map(|count| number::floor(count).max(0))
    }

    fn data_of(&self, action: &'r Action, scope: &Scope<'r>) -> Data<'r> {
        self.data(scope).into_iter().chain(self.eval_all(&action.data, scope)).collect()
    }

    fn level_of(&self, action: &Action, scope: &Scope<'r>) -> Num {
        self.eval_key(&action.level, scope).unwrap_or(self.level(scope))
    }

    /// Applies an effect of an archetype or a component.
    pub(super) fn apply_own(&mut self, id: Id, gift: &'r Gift) -> Option<Handle> {
        let (name, level, data) = self.unwrap_gift(gift);
        let spec = self.make_spec(&self.rules.effect[name], Some(id), level, data);
        let outcome = self.apply(spec, Some(id), Terms::stacks(1));
        self.report_refusal(outcome, Some(id), name);
        outcome.ok().flatten()
    }

    fn targets_of(&self, action: &Action, scope: &Scope<'r>) -> Vec<Id> {
        let members = |item: &Expr| match item.is_list() {
            true => self.list(item, scope),
            false => Vec::from_iter(self.who(item, scope)),
        };
        action.targets.iter().flat_map(Several::all).flat_map(members).collect()
    }

    fn origin(
        &self,
        action: &'r Action,
        archetype: Option<&'r str>,
        by: Option<Id>,
        scope: &Scope<'r>,
    ) -> Origin<'r> {
        let alive = |entity: &Expr| self.living(self.who(entity, scope)).ok();
        let links = action.links.iter().filter_map(|(link, to)| Some((link.as_str(), alive(to)?)));
        Origin {
            archetype,
            by,
            bases: self.eval_all(&action.data, scope),
            like: action.like.as_ref().and_then(alive),
            links: links.collect(),
        }
    }

    /// The instances that pass a test of their effect and of whether they are timed, narrowed as the action says.
    pub(super) fn choose(
        &self,
        action: &Action,
        id: Option<Id>,
        scope: &Scope<'r>,
        test: impl Fn(&Effect, bool) -> bool,
    ) -> Vec<Handle> {
        let is_from = self.is_from(action.from.as_ref(), scope);
        let mut chosen = self.find_effects(|_, it| {
            it.target == id && is_from(&it) && test(it.spec.effect, it.expires.is_some())
        });
        if let Some(oldest) = self.count(&action.oldest, scope) {
            chosen.truncate(oldest as usize);
        }
        if let Some(newest) = self.count(&action.newest, scope) {
            chosen.drain(..chosen.len().saturating_sub(newest as usize));
        }
        chosen
    }

    fn remove(&mut self, action: &Action, chosen: &[Handle], by: Option<Id>, scope: &Scope<'r>) {
        let stacks = self.count(&action.stacks, scope).unwrap_or(i64::MAX);
        chosen.iter().for_each(|handle| self.take_stacks(*handle, stacks));
        self.settle(by);
    }
}

impl Action {
    fn request<'r>(&'r self, component: &'r str) -> Request<'r> {
        Request { component, archetype: self.to().word(), by_game: true }
    }

    pub(super) fn to(&self) -> &Expr {
        &self.to.as_ref().expect("the action has a `to`").all()[0]
    }
}

pub fn remove_newest<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if let Some(index) = items.iter().rposition(test) {
        items.remove(index);
    }
}
