//! The vocabulary that hooks, abilities and scenarios share.

use super::abilities::{Cause, Ending};
use super::expr::Expr;
use super::number::{self, Num, ONE};
use super::rules::{Effect, Operation};
use super::script::{Action, Verb};
use super::state::{Data, Handle, Id, Model, Owner, Reason, Received, Request, Scope};

impl<'r> Model<'r> {
    /// The scope of each turn of a job's action: one for each of its `targets`, or else just one.
    pub(super) fn turns(&self, action: &Action, scope: &Scope<'r>) -> Vec<Scope<'r>> {
        if !action.is_on_targets() {
            return vec![scope.clone()];
        }
        let turn = |&id| Scope { target: Some(id), outer: scope.target, ..scope.clone() };
        scope.received.targets.iter().map(turn).collect()
    }

    /// Takes one turn of an action, and reports its refusal.
    pub(super) fn act(&mut self, action: &'r Action, scope: &Scope<'r>) -> Result<(), Reason> {
        let on = action.on.as_ref().filter(|_| !action.is_on_targets());
        let [on, by] = [on, action.by.as_ref()].map(|name| name.map(|name| self.who(name, scope)));
        if scope.owner != Owner::Scenario {
            return self.act_on(
                action,
                on.unwrap_or(scope.target),
                by.unwrap_or(scope.actor),
                scope,
            );
        }
        let (on, by) = (on.or(by).flatten(), by.or(on).flatten());
        self.act_on(action, on, by, &Scope::new(Owner::Scenario, by, on))
    }

    fn act_on(
        &mut self,
        action: &'r Action,
        on: Option<Id>,
        by: Option<Id>,
        scope: &Scope<'r>,
    ) -> Result<(), Reason> {
        if self.test(&action.when, scope) == Some(false) {
            return Ok(());
        }
        let outcome = self.perform(action, on, by, scope);
        let (entity, thing) = match &action.verb {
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
            | Verb::Feature(name) => (on, name.as_str()),
            Verb::Broadcast(name) => (on.filter(|_| scope.owner != Owner::Scenario), name.as_str()),
            Verb::Spawn(_) => (None, action.archetype.as_deref().unwrap_or("")),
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

    fn perform(
        &mut self,
        action: &'r Action,
        on: Option<Id>,
        by: Option<Id>,
        scope: &Scope<'r>,
    ) -> Result<(), Reason> {
        let rules = self.rules;
        match &action.verb {
            Verb::Apply(name) => {
                let (level, stacks) =
                    (self.level_of(action, scope), self.count(&action.stacks, scope).unwrap_or(1));
                let data = self.data_of(action, scope);
                if stacks > 0 {
                    let spec = self.make_spec(&rules.effect[name], by, level, data);
                    self.apply(spec, on, stacks)?;
                }
            }
            Verb::MakeSpec(name) => {
                let (level, data) = (self.level_of(action, scope), self.data_of(action, scope));
                let spec = self.make_spec(&rules.effect[name], by, level, data);
                self.specs.insert(action.alias.as_deref().unwrap_or(name), spec);
            }
            Verb::ApplySpec(name) => {
                self.apply(
                    self.specs[name.as_str()].clone(),
                    on,
                    self.count(&action.stacks, scope).unwrap_or(1),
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
                    self.spawn(action.archetype.as_deref(), self.eval_all(&action.data, scope))?;
                self.names.insert(name, id);
            }
            Verb::Feature(name) => self.request_state(name, action.destination())?,
            Verb::FeatureReady(name) => self.feature_ready(name),
            Verb::FeatureFailed(name) => self.feature_failed(name),
            Verb::FeatureCancel(name) => self.feature_cancel(name),
            Verb::Request(component) => self.request_components(&[action.request(component)]),
            Verb::Release(component) => self.release_component(action.request(component)),
            _ => match self.living(on) {
                Ok(id) => self.change_entity(action, id, by, scope),
                Err(reason) => {
                    // An action's values are evaluated before it is refused, so their rolls are spent.
                    let values = action.values().skip(action.when.iter().count());
                    values.for_each(|value| _ = self.eval(value, scope));
                    return Err(reason);
                }
            },
        }
        Ok(())
    }

    /// The actions that only a missing target can refuse.
    fn change_entity(&mut self, action: &'r Action, id: Id, by: Option<Id>, scope: &Scope<'r>) {
        match &action.verb {
            Verb::Remove(name) => {
                let chosen = self.choose(action, id, scope, |effect, _| effect.name == *name);
                return self.remove(action, &chosen, by, scope);
            }
            Verb::RemoveMatching(query) => {
                let chosen = self.choose(action, id, scope, |effect, _| effect.matches(query));
                return self.remove(action, &chosen, by, scope);
            }
            Verb::Adjust(query) => {
                let (now, ticks) =
                    (self.tick, self.ticks(self.eval_key(&action.value, scope).unwrap_or(0)));
                for handle in
                    self.choose(action, id, scope, |effect, timed| timed && effect.matches(query))
                {
                    let instance = self.instance_mut(handle);
                    instance.expires =
                        instance.expires.map(|expires| (expires + ticks).max(now + 1));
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
            Verb::Cue(cue) => {
                self.report("cue_executed", Some(id), cue);
            }
            Verb::ExtensionEvent(tag) => {
                self.report("extension_event", Some(id), tag);
            }
            other => panic!("{other:?} is no action"),
        }
        self.settle(by);
    }

    fn count(&self, key: &Option<Expr>, scope: &Scope<'r>) -> Option<i64> {
        self.eval_key(key, scope).map(|count| number::floor(count).max(0))
    }

    fn data_of(&self, action: &'r Action, scope: &Scope<'r>) -> Data<'r> {
        self.data(scope).into_iter().chain(self.eval_all(&action.data, scope)).collect()
    }

    fn level_of(&self, action: &Action, scope: &Scope<'r>) -> Num {
        self.eval_key(&action.level, scope).unwrap_or(self.level(scope))
    }

    /// Applies an effect of an archetype or a component.
    pub(super) fn apply_own(&mut self, id: Id, name: &'r str) -> Option<Handle> {
        let spec = self.make_spec(&self.rules.effect[name], Some(id), ONE, Data::new());
        let outcome = self.apply(spec, Some(id), 1);
        self.report_refusal(outcome, Some(id), name);
        outcome.ok().flatten()
    }

    fn targets_of(&self, action: &Action, scope: &Scope<'r>) -> Vec<Id> {
        action.targets.iter().filter_map(|name| self.who(name, scope)).collect()
    }

    /// The instances that pass a test of their effect and of whether they are timed, narrowed as the action says.
    fn choose(
        &self,
        action: &Action,
        id: Id,
        scope: &Scope<'r>,
        test: impl Fn(&Effect, bool) -> bool,
    ) -> Vec<Handle> {
        let from = action.from.as_ref().map(|from| self.who(from, scope));
        let mut chosen = self.find_effects(|_, it| {
            let from_there = from.is_none_or(|from| from == it.spec.source);
            it.target == Some(id) && from_there && test(it.spec.effect, it.expires.is_some())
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
        Request { component, archetype: &self.destination()[0], by_game: true }
    }

    fn destination(&self) -> &[String] {
        self.to.as_ref().expect("the step has a `to`").all()
    }
}

pub fn remove_newest<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if let Some(index) = items.iter().rposition(test) {
        items.remove(index);
    }
}
