//! Expressions and queries, as one kind of tree.

use serde::Deserialize;

use super::number::{self, Num};
use super::parser::parse;

/// Operators are calls too, and a query is a tree of `and`, `or` and `not` over words.
///
/// A formula is written out where it is called, as `formula(parameters(x, y), 1, 2, body)`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Expr {
    Number(Num),
    Word(String),
    /// A tag with a parent; data; or an attribute or a link of an entity.
    Dotted {
        whole: String,
        /// What stands before the last dot.
        of: Box<Expr>,
    },
    Call(String, Vec<Expr>),
}

/// A tag, then its parent, and so on up to the root.
pub fn lineage(tag: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('.')?.0))
}

pub fn is_within(tag: &str, ancestor: &str) -> bool {
    lineage(tag).any(|tag| tag == ancestor)
}

impl Expr {
    /// The name that this is, with its dots, or nothing.
    pub fn word(&self) -> &str {
        match self {
            Self::Word(word) | Self::Dotted { whole: word, .. } => word,
            _ => "",
        }
    }

    /// The name after the last dot.
    pub fn last_name(&self) -> &str {
        self.word().rsplit('.').next().unwrap_or_default()
    }

    /// The attribute that a reading names, as in `target.X` or `base(target.X)`.
    pub fn attribute(&self) -> &str {
        self.arguments().first().unwrap_or(self).last_name()
    }

    /// The name that follows `head` and a dot, as in `data.Name`.
    pub fn field_of(&self, head: &str) -> Option<&str> {
        self.word().strip_prefix(head)?.strip_prefix('.')
    }

    pub fn is_call(&self, function: &str) -> bool {
        matches!(self, Self::Call(name, _) if name == function)
    }

    pub fn arguments(&self) -> &[Expr] {
        match self {
            Self::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// Whether a query holds for whoever has these tags.
    pub fn matches(&self, tags: &[&str]) -> bool {
        match self {
            Self::Call(name, parts) if name == "and" => parts.iter().all(|part| part.matches(tags)),
            Self::Call(name, parts) if name == "or" => parts.iter().any(|part| part.matches(tags)),
            Self::Call(name, tag) if name == "exactly" => tags.contains(&tag[0].word()),
            Self::Call(_, negated) => !negated[0].matches(tags),
            _ => tags.iter().any(|tag| is_within(tag, self.word())),
        }
    }

    /// The tags that a query names.
    pub fn tags(&self) -> Vec<&str> {
        match self {
            Self::Call(_, parts) => parts.iter().flat_map(Self::tags).collect(),
            _ => vec![self.word()],
        }
    }

    /// The entity whose attribute, link, tags or effects this node itself reads.
    pub fn subject(&self) -> Option<&Expr> {
        match self {
            Self::Call(name, arguments) => match name.as_str() {
                "base" | "bonus" | "upto" | "qualified" => arguments[0].subject(),
                "has" | "count" | "stacks" | "remaining" => Some(&arguments[0]),
                _ => None,
            },
            Self::Dotted { of, .. } => {
                let is_field = matches!(of.word(), "data" | "global" | "message" | "incoming");
                (!is_field).then_some(of)
            }
            Self::Number(_) | Self::Word(_) => None,
        }
    }

    /// Whether it reads an attribute with modifiers, so that qualified ones may count.
    pub fn is_qualifiable_read(&self) -> bool {
        let is_plain = matches!(self, Self::Dotted { .. }) && self.subject().is_some();
        is_plain || self.is_call("bonus") || self.is_call("upto")
    }

    /// What stands before the first dot.
    pub fn root(&self) -> &Expr {
        match self {
            Self::Dotted { of, .. } => of.root(),
            _ => self,
        }
    }

    pub fn is_list(&self) -> bool {
        self.is_call("linked") || self.word() == "targets"
    }

    /// The values, entities and lists that this node is made of, as opposed to names and queries.
    pub fn operands(&self) -> Vec<&Expr> {
        let Self::Call(name, arguments) = self else { return Vec::from_iter(self.subject()) };
        match (self.subject(), name.as_str()) {
            (Some(subject), _) => [subject].into_iter().chain(arguments.get(2)).collect(),
            (_, "channel" | "events" | "feature") => Vec::new(),
            (_, "linked" | "instances" | "running") => vec![&arguments[0]],
            (_, "curve" | "formula") => arguments[1..].iter().collect(),
            _ => arguments.iter().collect(),
        }
    }

    /// Every node of this tree, operands before what uses them.
    pub fn nodes(&self) -> Vec<&Expr> {
        fn add<'e>(expr: &'e Expr, nodes: &mut Vec<&'e Expr>) {
            expr.operands().into_iter().for_each(|operand| add(operand, nodes));
            nodes.push(expr);
        }
        let mut nodes = Vec::new();
        add(self, &mut nodes);
        nodes
    }

    /// Those of its nodes that are outside snapshots.
    pub fn live_nodes(&self) -> Vec<&Expr> {
        let operands = self.operands().into_iter().filter(|_| !self.is_call("snapshot"));
        operands.flat_map(Self::live_nodes).chain([self]).collect()
    }

    /// Whether it is made of numbers alone.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Word(word) => matches!(word.as_str(), "true" | "false"),
            Self::Dotted { .. } => false,
            Self::Call(name, _) => {
                let operands = self.operands();
                name != "roll"
                    && !operands.is_empty()
                    && operands.into_iter().all(Self::is_constant)
            }
        }
    }

    /// Whether it reads the entity that has this name where it stands.
    fn reads_entity(&self, name: &str) -> bool {
        match (self.arguments(), name) {
            ([list, value], "target") if self.is_call("sum") => {
                list.reads_entity(name) || value.reads_entity("outer")
            }
            ([list, _], "outer") if self.is_call("sum") => list.reads_entity(name),
            _ => self.word() == name || self.operands().iter().any(|it| it.reads_entity(name)),
        }
    }

    /// Any roll counts, even a member's in a sum.
    pub fn reads_target(&self) -> bool {
        let rolls = |node: &&Self| node.is_call("random") || node.is_call("roll");
        self.reads_entity("target") || self.nodes().iter().any(rolls)
    }

    /// Whether it reads a message's fields, channel or sender.
    pub fn reads_message(&self) -> bool {
        let is_of_message =
            |node: &&Self| node.field_of("message").is_some() || node.is_call("channel");
        self.reads_entity("sender") || self.nodes().iter().any(is_of_message)
    }
}

impl TryFrom<toml::Value> for Expr {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(text) => parse(&text),
            toml::Value::Integer(n) => Ok(Self::Number(number::whole(n))),
            toml::Value::Boolean(truth) => Ok(Self::Number(number::whole(truth.into()))),
            toml::Value::Float(x) => match number::literal(&x.abs().to_string()) {
                Some(size) => Ok(Self::Number(if x < 0.0 { -size } else { size })),
                None => Err(format!("cannot read the number {x}")),
            },
            other => Err(format!("{other:?} is not a value")),
        }
    }
}
