//! Recomputes every value in the world, from a dependency graph that is built anew each time.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::channels::ReaderTags;
use super::expr::Expr;
use super::number::{self, Num};
use super::state::{Handle, Id, Model, Scope, number_of};

/// Something that a settling computes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node<'r> {
    /// Whether an instance is on.
    On(Handle),
    Base(Id, &'r str),
    Magnitude(Handle, usize),
    Value(Id, &'r str),
}

/// Something that a node reads.
#[derive(Debug, PartialEq)]
pub enum Input<'r> {
    Node(Node<'r>),
    /// A number that no settling changes.
    Fact(Num),
}

impl<'r> Model<'r> {
    pub(super) fn recompute(&mut self) {
        let nodes = self.nodes();
        let mut graph = DiGraph::<(), ()>::with_capacity(nodes.len(), 0);
        let indices: BTreeMap<_, _> =
            nodes.iter().map(|node| (*node, graph.add_node(()))).collect();
        for (node, reader) in &indices {
            for input in self.inputs(*node) {
                if let Input::Node(read) = input
                    && let Some(read) = indices.get(&read)
                {
                    graph.add_edge(*reader, *read, ());
                }
            }
        }
        let mut earlier = std::mem::take(&mut self.cycles);
        for mut group in kosaraju_scc(&graph) {
            if group.len() == 1 && !graph.contains_edge(group[0], group[0]) {
                self.compute(nodes[group[0].index()], &[]);
                continue;
            }
            group.sort();
            let members = group.iter().map(|index| nodes[index.index()]).collect();
            let cycle = self.update_cycle(members, &mut earlier);
            self.cycles.push(cycle);
        }
    }

    /// Every node, in the order in which a pass over a cycle reaches them.
    fn nodes(&self) -> Vec<Node<'r>> {
        let mut nodes: Vec<_> = self.find_effects(|_, _| true).into_iter().map(Node::On).collect();
        for (&id, entity) in &self.entities {
            for &name in entity.attributes.keys().filter(|name| !self.rules.attribute[**name].meta)
            {
                let mut modifiers = self.modifiers(Some(id), name);
                modifiers.sort_by_key(|modifier| modifier.entry.channel);
                nodes.push(Node::Base(id, name));
                nodes.extend(
                    modifiers
                        .iter()
                        .map(|modifier| Node::Magnitude(modifier.handle, modifier.index)),
                );
                nodes.push(Node::Value(id, name));
            }
        }
        nodes
    }

    pub(super) fn result(&self, node: Node<'r>) -> Option<Num> {
        match node {
            Node::On(handle) => Some(self.instances[&handle].on.into()),
            Node::Base(id, name) => Some(self.slot(Some(id), name)?.bounded),
            Node::Magnitude(handle, index) => self.instances[&handle].magnitudes[index],
            Node::Value(id, name) => Some(self.slot(Some(id), name)?.value),
        }
    }

    /// Computes one node, without the bounds whose values are in `off`.
    pub(super) fn compute(&mut self, node: Node<'r>, off: &[Node<'r>]) {
        let bounds_off = |id: Id| -> Vec<&str> {
            let attributes = self.entities[&id].attributes.keys().copied();
            attributes.filter(|name| off.contains(&Node::Value(id, name))).collect()
        };
        match node {
            Node::On(handle) => {
                let condition = &self.instances[&handle].spec.effect.r#while;
                self.instance_mut(handle).on =
                    self.test(condition, &self.condition_scope(handle)) != Some(false);
            }
            Node::Base(id, name) => {
                self.slot_mut(id, name).bounded = self.bounded_base(id, name, &bounds_off(id))
            }
            Node::Magnitude(handle, index) => {
                let instance = &self.instances[&handle];
                let entry = instance.on.then_some(&instance.spec.effect.modifiers[index]);
                let magnitude =
                    entry.and_then(|entry| self.magnitude(entry, &self.effect_scope(handle)));
                self.instance_mut(handle).magnitudes[index] = magnitude;
            }
            Node::Value(id, name) => {
                let raw = self.through_channel(Some(id), name, 9, &ReaderTags::default());
                self.slot_mut(id, name).value = self.finish(Some(id), name, raw, &bounds_off(id));
            }
        }
    }

    pub(super) fn inputs(&self, node: Node<'r>) -> Vec<Input<'r>> {
        let mut inputs = Vec::new();
        match node {
            Node::On(handle) => {
                if let Some(condition) = &self.instances[&handle].spec.effect.r#while {
                    self.mentions(condition, &self.condition_scope(handle), &mut inputs);
                }
            }
            Node::Base(id, name) => {
                inputs.push(Input::Fact(self.entities[&id].attributes[name].written));
                inputs.extend(self.bound_inputs(id, name));
            }
            Node::Magnitude(handle, index) => {
                let instance = &self.instances[&handle];
                let entry = &instance.spec.effect.modifiers[index];
                inputs.push(Input::Node(Node::On(handle)));
                for expr in entry.when.iter().chain([entry.value()]) {
                    self.mentions(expr, &self.effect_scope(handle), &mut inputs);
                }
            }
            Node::Value(id, name) => {
                self.channel_inputs(id, name, 9, &mut inputs);
                inputs.extend(self.bound_inputs(id, name));
            }
        }
        inputs
    }

    fn bound_inputs(&self, id: Id, name: &str) -> impl Iterator<Item = Input<'r>> + use<'r> {
        let definition = &self.rules.attribute[name];
        let named = definition
            .min
            .iter()
            .chain(&definition.max)
            .map(Expr::word)
            .filter(|bound| !bound.is_empty());
        named.map(move |bound| Input::Node(Node::Value(id, bound)))
    }

    fn channel_inputs(&self, id: Id, name: &'r str, last: i64, inputs: &mut Vec<Input<'r>>) {
        inputs.push(Input::Node(Node::Base(id, name)));
        let modifiers =
            self.modifiers(Some(id), name).into_iter().filter(|it| it.entry.channel <= last);
        for it in modifiers {
            inputs.push(Input::Node(Node::Magnitude(it.handle, it.index)));
            inputs.push(Input::Fact(self.instances[&it.handle].stacks));
        }
    }

    fn tag_inputs(&self, id: Option<Id>, query: &Expr, inputs: &mut Vec<Input<'r>>) {
        for tested in query.tests() {
            inputs.push(Input::Fact(
                self.plain_tags(id).iter().filter(|tag| tested.matches(&[tag])).count() as i64,
            ));
            for (handle, instance) in self.effects_on(id) {
                if instance.spec.effect.grants.iter().any(|tag| tested.matches(&[tag])) {
                    inputs.push(Input::Node(Node::On(handle)));
                }
            }
        }
    }

    /// Collects all that a live expression mentions, reached or not.
    fn mentions(&self, expr: &'r Expr, scope: &Scope<'r>, inputs: &mut Vec<Input<'r>>) {
        if let Some(constant) = self.constant(expr, scope) {
            return inputs.push(Input::Fact(constant));
        }
        // No settling changes a link, so whom an expression means is a fact.
        if self.is_entity(expr, scope) {
            return inputs.push(Input::Fact(number_of(self.who(expr, scope))));
        }
        let (subject, operands) = (expr.subject().map(|it| self.who(it, scope)), expr.operands());
        inputs.extend(subject.map(|id| Input::Fact(number_of(id))));
        match subject {
            Some(id) if expr.is_call("has") || expr.is_call("count") => {
                inputs.push(Input::Fact(self.entity(id).is_some().into()));
                self.tag_inputs(id, &expr.arguments()[1], inputs);
            }
            Some(Some(id)) if !expr.is_call("stacks") => {
                self.attribute_inputs(id, expr, scope, inputs)
            }
            None if expr.is_call("formula") => {
                // What an argument stands for is mentioned where it is given.
                let names = expr.arguments()[0].arguments().iter();
                let locals = names.map(|name| (name.word().to_owned(), 0)).collect();
                let (body, given) = operands.split_last().expect("a formula has a body");
                given.iter().for_each(|operand| self.mentions(operand, scope, inputs));
                self.mentions(body, &Scope { locals, ..scope.clone() }, inputs);
            }
            None if !(operands.is_empty() || expr.is_call("size") || expr.is_call("exists")) => {
                operands.iter().for_each(|operand| self.mentions(operand, scope, inputs));
            }
            _ => inputs.push(Input::Fact(self.eval(expr, scope))),
        }
    }

    fn attribute_inputs(
        &self,
        id: Id,
        read: &'r Expr,
        scope: &Scope<'r>,
        inputs: &mut Vec<Input<'r>>,
    ) {
        let name = read.arguments().first().unwrap_or(read).last_name();
        if self.slot(Some(id), name).is_none() {
            inputs.push(Input::Fact(self.eval(read, scope)));
        }
        if read.is_call("base") {
            return inputs.push(Input::Node(Node::Base(id, name)));
        }
        // These tags count as read whether or not the effect that tests them is applied.
        let entries = self.rules.effect.values().flat_map(|effect| &effect.modifiers);
        for entry in entries.filter(|entry| entry.attribute == name) {
            entry.source_tags.iter().for_each(|query| self.tag_inputs(scope.source, query, inputs));
            entry.target_tags.iter().for_each(|query| self.tag_inputs(scope.target, query, inputs));
        }
        if self.slot(Some(id), name).is_none() {
            return;
        }
        let last =
            read.arguments().get(1).map_or(9, |channel| number::floor(self.literal(channel)));
        let qualified = self.modifiers(Some(id), name).iter().any(|it| it.entry.is_qualified());
        if qualified || read.is_call("upto") {
            self.channel_inputs(id, name, last, inputs);
        }
        if read.is_call("bonus") {
            inputs.push(Input::Node(Node::Base(id, name)));
        }
        if !read.is_call("upto") {
            inputs.push(Input::Node(Node::Value(id, name)));
        }
    }
}
