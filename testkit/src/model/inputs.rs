//! What each node of the dependency graph reads.

use super::expr::{Expr, is_within};
use super::graph::Node;
use super::number::{self, Num};
use super::possible::Kind;
use super::rules::LAST_CHANNEL;
use super::state::{Handle, Id, Instance, Model, Scope, number_of};

/// Something that a node reads.
#[derive(Debug, PartialEq)]
pub enum Input<'r> {
    Node(Node<'r>),
    /// A number that no settling changes.
    Fact(Num),
    /// It stands for nothing but what is read through it, which follows it among the inputs.
    Relay(Relay<'r>),
}

/// Something that is read, but not stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relay<'r> {
    Tag(Option<Id>, &'r str),
    /// An attribute up to a channel.
    Channels(Id, &'r str, i64),
}

impl<'r> Model<'r> {
    pub(super) fn inputs(&self, node: Node<'r>) -> Vec<Input<'r>> {
        let mut inputs = Vec::new();
        let writes = |id, name| Input::Fact(self.entities[&id].attributes[name].writes);
        match node {
            Node::On(handle) => {
                if let Some(condition) = &self.instances[&handle].spec.effect.r#while {
                    self.instance_facts(handle, &mut inputs);
                    self.mentions(condition, &self.condition_scope(handle), &mut inputs);
                }
            }
            Node::Base(id, name) => {
                inputs.push(writes(id, name));
                inputs.extend(self.bound_inputs(id, name));
            }
            Node::Magnitude(handle, index) => {
                let entry = &self.instances[&handle].spec.effect.modifiers[index];
                inputs.push(Input::Node(Node::On(handle)));
                if entry.is_live() {
                    self.instance_facts(handle, &mut inputs);
                    let scope = self.effect_scope(handle);
                    entry.values().for_each(|expr| self.mentions(expr, &scope, &mut inputs));
                }
            }
            Node::Value(id, name) => {
                inputs.extend((!self.possible.reads_base(name)).then(|| writes(id, name)));
                self.channel_inputs(id, name, LAST_CHANNEL, &mut inputs);
            }
        }
        inputs
    }

    /// A change of any of these touches all live expressions of an instance, whether or not they read it.
    fn instance_facts(&self, handle: Handle, inputs: &mut Vec<Input<'r>>) {
        let Instance { ref spec, stacks, touches, .. } = self.instances[&handle];
        let own =
            [number_of(spec.source), spec.last_seen.is_kept.into(), spec.level, stacks, touches];
        let snapshots = spec.snapshots.iter().map(|(_, value)| *value);
        let facts = own.into_iter().chain(spec.data.values().copied()).chain(snapshots);
        inputs.extend(facts.map(Input::Fact));
    }

    fn bound_inputs(&self, id: Id, name: &str) -> impl Iterator<Item = Input<'r>> + use<'r> {
        self.rules.attribute[name].bounds().map(move |bound| Input::Node(Node::Value(id, bound)))
    }

    fn channel_inputs(&self, id: Id, name: &'r str, last: i64, inputs: &mut Vec<Input<'r>>) {
        inputs.push(Input::Node(Node::Base(id, name)));
        let modifiers =
            self.modifiers(Some(id), name).into_iter().filter(|it| it.entry.channel <= last);
        for it in modifiers {
            let magnitude = self.slot(Some(id), name).map(|_| Node::Magnitude(it.handle, it.index));
            inputs.extend(magnitude.into_iter().chain([Node::On(it.handle)]).map(Input::Node));
            inputs.push(Input::Fact(self.instances[&it.handle].stacks));
        }
        if last == LAST_CHANNEL {
            inputs.extend(self.bound_inputs(id, name));
        }
    }

    /// Even `exactly` counts as reading the tags below its own.
    fn tag_inputs(&self, id: Option<Id>, query: &'r Expr, inputs: &mut Vec<Input<'r>>) {
        query.tags().into_iter().for_each(|tag| self.relay_inputs(Relay::Tag(id, tag), inputs));
    }

    pub(super) fn relay_inputs(&self, relay: Relay<'r>, inputs: &mut Vec<Input<'r>>) {
        inputs.push(Input::Relay(relay));
        let (id, tested) = match relay {
            Relay::Channels(id, name, last) => return self.channel_inputs(id, name, last, inputs),
            Relay::Tag(id, tested) => (id, tested),
        };
        let plain = self.plain_tags(id).into_iter().filter(|tag| is_within(tag, tested));
        inputs.push(Input::Fact(plain.count() as i64));
        for (handle, instance) in self.effects_on(id) {
            if instance.spec.effect.grants_within(tested) {
                inputs.extend([Input::Node(Node::On(handle)), Input::Fact(instance.stacks)]);
            }
        }
    }

    /// No settling changes a link, so each entity on the way to the one that is meant is a fact.
    fn route_facts(&self, entity: &Expr, scope: &Scope<'r>, inputs: &mut Vec<Input<'r>>) {
        inputs.push(Input::Fact(number_of(self.who(entity, scope))));
        if let Expr::Dotted { of, .. } = entity {
            self.route_facts(of, scope, inputs);
        }
    }

    /// Collects all that a live expression mentions, reached or not.
    fn mentions(&self, expr: &'r Expr, scope: &Scope<'r>, inputs: &mut Vec<Input<'r>>) {
        if let Some(constant) = self.constant(expr, scope) {
            // What is kept of a despawned source's attribute still counts as reading its qualifiers.
            if expr.is_qualifiable_read() {
                self.qualifier_inputs(expr.attribute(), scope, inputs);
            }
            return inputs.push(Input::Fact(constant));
        }
        if self.is_entity(expr, scope) {
            return self.route_facts(expr, scope, inputs);
        }
        let (subject, operands) = (expr.subject().map(|it| self.who(it, scope)), expr.operands());
        if subject.is_some() {
            operands.iter().for_each(|entity| self.route_facts(entity, scope, inputs));
        }
        match subject {
            Some(id) if expr.is_call("has") || expr.is_call("count") => {
                inputs.push(Input::Fact(self.entity(id).is_some().into()));
                self.tag_inputs(id, &expr.arguments()[1], inputs);
            }
            // Those of every source, whichever is asked for.
            Some(id) if expr.is_call("stacks") => {
                for (handle, it) in self.effects_on(id) {
                    if it.spec.effect.name == expr.arguments()[1].word() {
                        let facts = [handle as i64, it.stacks, number_of(it.spec.source)];
                        inputs.extend(facts.map(Input::Fact));
                    }
                }
            }
            Some(id) => self.attribute_inputs(id, expr, scope, inputs),
            None if expr.is_call("formula") => {
                // What an argument stands for is mentioned where it is given.
                let names = expr.arguments()[0].arguments().iter();
                let locals = names.map(|name| (name.word().to_owned(), 0)).collect();
                let (body, given) = operands.split_last().expect("a formula has a body");
                given.iter().for_each(|operand| self.mentions(operand, scope, inputs));
                self.mentions(body, &Scope { locals, ..scope.clone() }, inputs);
            }
            None if expr.is_call("size") || expr.is_call("exists") => {
                let entity = operands[0].arguments().first().unwrap_or(operands[0]);
                self.route_facts(entity, scope, inputs);
                inputs.push(Input::Fact(self.eval(expr, scope)));
            }
            None if operands.is_empty() => inputs.push(Input::Fact(self.eval(expr, scope))),
            None => operands.iter().for_each(|operand| self.mentions(operand, scope, inputs)),
        }
    }

    /// These tags count as read whether or not the effect that tests them is applied.
    fn qualifier_inputs(&self, name: &str, scope: &Scope<'r>, inputs: &mut Vec<Input<'r>>) {
        for entry in self.rules.qualified_modifiers(name) {
            entry.source_tags.iter().for_each(|query| self.tag_inputs(scope.source, query, inputs));
            entry.target_tags.iter().for_each(|query| self.tag_inputs(scope.target, query, inputs));
        }
    }

    fn attribute_inputs(
        &self,
        id: Option<Id>,
        read: &'r Expr,
        scope: &Scope<'r>,
        inputs: &mut Vec<Input<'r>>,
    ) {
        let name = read.attribute();
        let holder = id.filter(|_| self.slot(id, name).is_some());
        if holder.is_none() {
            inputs.push(Input::Fact(self.eval(read, scope)));
        }
        if read.is_call("base") {
            return inputs.extend(holder.map(|id| Input::Node(Node::Base(id, name))));
        }
        self.qualifier_inputs(name, scope, inputs);
        let is_qualified = self.rules.qualified_modifiers(name).next().is_some();
        let upto = read.arguments().get(1).map(|channel| number::floor(self.literal(channel)));
        let last = upto.or(is_qualified.then_some(LAST_CHANNEL));
        if let Some((id, last)) = id.zip(last) {
            // The modifiers of an attribute that is not there touch its readers, but close no cycle.
            if holder.is_some() || self.possible.cycle_of(Kind::Channels(name, last)).is_none() {
                self.relay_inputs(Relay::Channels(id, name, last), inputs);
            }
        }
        let Some(id) = holder.filter(|_| upto.is_none()) else { return };
        if read.is_call("bonus") {
            inputs.push(Input::Node(Node::Base(id, name)));
        }
        inputs.push(Input::Node(Node::Value(id, name)));
    }
}
