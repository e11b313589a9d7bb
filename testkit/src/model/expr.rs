//! Expressions and queries, as one kind of tree.

use serde::Deserialize;

use super::number::{self, Num};

/// Operators are calls too, and a query is a tree of `and`, `or` and `not` over words.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Expr {
    Number(Num),
    /// A name, with its dots.
    Word(String),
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
    /// The name that this is, or nothing.
    pub fn word(&self) -> &str {
        match self {
            Self::Word(word) => word,
            _ => "",
        }
    }

    /// The two sides of `a.b`.
    pub fn path(&self) -> (&str, &str) {
        self.word().split_once('.').unwrap_or(("", ""))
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

    /// The entity whose state this node itself reads.
    pub fn subject(&self) -> Option<&str> {
        match self {
            Self::Call(name, arguments) => match name.as_str() {
                "base" | "bonus" | "upto" => Some(arguments[0].path().0),
                "has" | "count" | "stacks" | "remaining" => Some(arguments[0].word()),
                _ => None,
            },
            _ => Some(self.path().0)
                .filter(|head| !matches!(*head, "" | "data" | "global" | "message" | "incoming")),
        }
    }

    /// The arguments that are values, as opposed to names and queries.
    pub fn operands(&self) -> &[Expr] {
        if self.subject().is_some() || self.is_call("channel") {
            return &[];
        }
        &self.arguments()[usize::from(self.is_call("curve"))..]
    }

    /// Every value in this tree, operands before what uses them.
    pub fn nodes(&self) -> Vec<&Expr> {
        self.operands().iter().flat_map(Self::nodes).chain([self]).collect()
    }

    /// Whether it is made of numbers alone.
    pub fn is_constant(&self) -> bool {
        self.nodes().iter().all(|node| match node {
            Self::Number(_) => true,
            Self::Word(word) => matches!(word.as_str(), "true" | "false"),
            Self::Call(..) => !node.operands().is_empty(),
        })
    }

    fn reads_entity(&self, name: &str) -> bool {
        self.nodes().iter().any(|node| {
            node.subject() == Some(name)
                || node.arguments().iter().any(|argument| argument.word() == name)
        })
    }

    pub fn reads_target(&self) -> bool {
        self.reads_entity("target") || self.nodes().iter().any(|node| node.is_call("random"))
    }

    /// Whether it reads a message's fields, channel or sender.
    pub fn reads_message(&self) -> bool {
        let is_of_message = |node: &&Self| node.path().0 == "message" || node.is_call("channel");
        self.reads_entity("sender") || self.nodes().iter().any(is_of_message)
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text };
        let expr = parser.level(0);
        expr.filter(|_| parser.peek().is_empty())
            .ok_or_else(|| format!("cannot read the expression `{text}`"))
    }
}

impl TryFrom<toml::Value> for Expr {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(text) => Self::parse(&text),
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

/// From the loosest to the tightest.
const LEVELS: [(Fixity, &[&str]); 7] = [
    (Fixity::Infix, &["or"]),
    (Fixity::Infix, &["and"]),
    (Fixity::Prefix, &["not"]),
    (Fixity::Infix, &["<", "<=", ">", ">=", "==", "!="]),
    (Fixity::Infix, &["+", "-"]),
    (Fixity::Infix, &["*", "/"]),
    (Fixity::Prefix, &["-"]),
];

enum Fixity {
    Prefix,
    Infix,
}

struct Parser<'t> {
    rest: &'t str,
}

impl<'t> Parser<'t> {
    fn peek(&self) -> &'t str {
        let text = self.rest.trim_start();
        let word =
            text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(text.len());
        match word {
            0 if ["<=", ">=", "==", "!="].iter().any(|pair| text.starts_with(pair)) => &text[..2],
            0 => text.get(..1).unwrap_or(text),
            _ => &text[..word],
        }
    }

    fn next(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }

    fn take(&mut self, tokens: &[&str]) -> Option<String> {
        tokens.contains(&self.peek()).then(|| self.next().to_owned())
    }

    fn level(&mut self, level: usize) -> Option<Expr> {
        match LEVELS.get(level) {
            None => self.atom(),
            Some((Fixity::Prefix, operators)) => match self.take(operators) {
                Some(operator) => Some(Expr::Call(operator, vec![self.level(level)?])),
                None => self.level(level + 1),
            },
            Some((Fixity::Infix, operators)) => {
                let mut left = self.level(level + 1)?;
                while let Some(operator) = self.take(operators) {
                    left = Expr::Call(operator, vec![left, self.level(level + 1)?]);
                }
                Some(left)
            }
        }
    }

    fn atom(&mut self) -> Option<Expr> {
        let token = self.next();
        if token == "(" {
            let inner = self.level(0)?;
            return self.take(&[")"]).map(|_| inner);
        }
        if !token.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            return None;
        }
        if self.take(&["("]).is_none() {
            return Some(
                number::literal(token).map_or_else(|| Expr::Word(token.to_owned()), Expr::Number),
            );
        }
        let mut arguments = Vec::new();
        while self.take(&[")"]).is_none() {
            arguments.push(self.level(0)?);
            self.take(&[","]);
        }
        Some(Expr::Call(token.to_owned(), arguments))
    }
}
