//! From the text of an expression to its tree.

use super::expr::Expr;
use super::number;

pub fn parse(text: &str) -> Result<Expr, String> {
    let mut parser = Parser { rest: text };
    let expr = parser.level(0);
    expr.filter(|_| parser.peek().is_empty())
        .ok_or_else(|| format!("cannot read the expression `{text}`"))
}

/// Follows an expression by each of the names in `.a.b`.
fn dotted(head: Expr, names: &str) -> Expr {
    names.split('.').skip(1).fold(head, |of, name| Expr::Dotted {
        whole: format!("{}.{name}", of.word()),
        of: Box::new(of),
    })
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
            let (head, names) = token.split_at(token.find('.').unwrap_or(token.len()));
            let word = || dotted(Expr::Word(head.to_owned()), names);
            return Some(number::literal(token).map_or_else(word, Expr::Number));
        }
        let mut arguments = Vec::new();
        while self.take(&[")"]).is_none() {
            arguments.push(self.level(0)?);
            self.take(&[","]);
        }
        if token == "formula" {
            // The body goes last, since it is evaluated last.
            arguments[1..].rotate_left(1);
        }
        let names = if self.peek().starts_with('.') { self.next() } else { "" };
        Some(dotted(Expr::Call(token.to_owned(), arguments), names))
    }
}
