//! Reads the text of an expression or a query.

mod syntax;

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use core::ops::Range;

use syntax::Operator;
pub(crate) use syntax::{Form, Syntax, is_name, is_name_part};

use super::Binary;
use crate::num::{Num, ParseNumError};
use crate::place::Place;

const MAX_BYTES: usize = 4096;
pub(crate) const MAX_NESTING: usize = 64;

const COMPARISONS: &[Operator] = &[
    ("<=", Binary::LessOrEqual),
    (">=", Binary::GreaterOrEqual),
    ("==", Binary::Equal),
    ("!=", Binary::NotEqual),
    ("<", Binary::Less),
    (">", Binary::Greater),
];
const SUMS: &[Operator] = &[("+", Binary::Add), ("-", Binary::Subtract)];
const PRODUCTS: &[Operator] = &[("*", Binary::Multiply), ("/", Binary::Divide)];

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub at: Place,
    pub message: String,
}

type Parsed = Result<Syntax, SyntaxError>;

/// Parses all of `text`. `locate` says where its bytes are in their file.
pub(crate) fn parse(text: &str, locate: &dyn Fn(Range<usize>) -> Place) -> Parsed {
    let mut parser = Parser { text, locate, next: 0, end: 0, depth: 0 };
    if text.len() > MAX_BYTES {
        let message = "this is past the limit of 4 KiB for one expression";
        return Err(parser.error(0..text.len(), message));
    }
    parser.advance(0);
    let syntax = parser.any()?;
    match parser.rest() {
        "" => Ok(syntax),
        _ => Err(parser.expected("an operator or the end")),
    }
}

struct Parser<'a> {
    text: &'a str,
    locate: &'a dyn Fn(Range<usize>) -> Place,
    /// Where the next token starts.
    next: usize,
    /// Where the last token ended.
    end: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn any(&mut self) -> Parsed {
        self.joined("or", Self::all, Form::Any)
    }

    fn all(&mut self) -> Parsed {
        self.joined("and", Self::negation, Form::All)
    }

    fn negation(&mut self) -> Parsed {
        let start = self.next;
        if !self.take_word("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.finish(start, Form::Not(Box::new(operand))))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.next;
        let left = self.sum()?;
        let Some(operator) = self.take_operator(COMPARISONS) else { return Ok(left) };
        let right = self.sum()?;
        if self.take_operator(COMPARISONS).is_some() {
            let message = "comparisons do not chain; join them with `and`";
            return Err(self.error(start..self.end, message));
        }
        Ok(self.finish(start, Form::Chain(Box::new(left), vec![(operator, right)])))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(SUMS, Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(PRODUCTS, Self::signed)
    }

    fn signed(&mut self) -> Parsed {
        let start = self.next;
        if !self.take("-") {
            return self.atom();
        }
        let operand = self.nested(Self::signed)?;
        let form = match operand.form {
            Form::Number { value, .. } => Form::literal(-value),
            _ => Form::Negate(Box::new(operand)),
        };
        Ok(self.finish(start, form))
    }

    fn atom(&mut self) -> Parsed {
        let start = self.next;
        if self.take("(") {
            let inner = self.nested(Self::any)?;
            return if self.take(")") { Ok(inner) } else { Err(self.expected("`)`")) };
        }
        let word = self.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        if word.is_empty() || is("and") || is("or") || is("not") {
            return Err(self.expected("a number, a name or `(`"));
        }
        self.advance(word.len());
        let form = if is_number(word) {
            let number = word.replace('_', "").parse::<Num>();
            let explain = |error: ParseNumError| self.error(start..self.end, format!("{error}"));
            let value = number.map_err(explain)?;
            Form::Number { value, is_name: value.to_string() == word }
        } else if is("true") || is("false") {
            Form::literal(is("true").into())
        } else if !word.split('.').all(is_name) {
            return Err(self.error(start..self.end, "a dot needs a name on each side"));
        } else if self.take("(") {
            let call = Form::Call(word.into(), self.nested(Self::arguments)?);
            self.dotted(start, call)?
        } else {
            Form::Word(word.into())
        };
        Ok(self.finish(start, form))
    }

    /// A call, with any names that follow its dot.
    fn dotted(&mut self, start: usize, call: Form) -> Result<Form, SyntaxError> {
        let Some(names) = self.word().strip_prefix('.') else { return Ok(call) };
        let call = Box::new(self.finish(start, call));
        self.advance(1 + names.len());
        match names.split('.').all(is_name) {
            true => Ok(Form::Dotted(call, names.into())),
            false => Err(self.error(start..self.end, "a dot needs a name on each side")),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Syntax>, SyntaxError> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.any()?);
        }
        Ok(arguments)
    }

    fn joined(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Parsed,
        form: fn(Vec<Syntax>) -> Form,
    ) -> Parsed {
        let start = self.next;
        let first = part(self)?;
        if !self.word().eq_ignore_ascii_case(word) {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.take_word(word) {
            parts.push(part(self)?);
        }
        Ok(self.finish(start, form(parts)))
    }

    fn chain(&mut self, operators: &[Operator], part: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.next;
        let first = part(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.take_operator(operators) {
            rest.push((operator, part(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.finish(start, Form::Chain(Box::new(first), rest)))
    }

    fn nested<T>(
        &mut self,
        part: fn(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        if self.depth == MAX_NESTING {
            let message = format!("this is past the limit of {MAX_NESTING} levels of nesting");
            return Err(self.error(self.next..self.text.len(), message));
        }
        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn rest(&self) -> &'a str {
        &self.text[self.next..]
    }

    /// The name or number that comes next; empty if it is something else.
    fn word(&self) -> &'a str {
        let rest = self.rest();
        let length =
            |text: &str| text.find(|each| each != '.' && !is_name_part(each)).unwrap_or(text.len());
        let word = &rest[..length(rest)];
        if word.ends_with(['e', 'E']) && rest[word.len()..].starts_with(['+', '-']) {
            let longer = &rest[..word.len() + 1 + length(&rest[word.len() + 1..])];
            if is_number(longer) {
                return longer;
            }
        }
        word
    }

    fn advance(&mut self, bytes: usize) {
        self.end = self.next + bytes;
        self.next = self.text.len() - self.text[self.end..].trim_start().len();
    }

    fn take(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    fn take_word(&mut self, word: &str) -> bool {
        let found = self.word().eq_ignore_ascii_case(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    fn take_operator(&mut self, operators: &[Operator]) -> Option<Operator> {
        operators.iter().copied().find(|operator| self.take(operator.0))
    }

    fn finish(&self, start: usize, form: Form) -> Syntax {
        Syntax { at: (self.locate)(start..self.end), form }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let Some(first) = self.rest().chars().next() else {
            return self.error(0..self.text.len(), format!("expected {what} at the end"));
        };
        let found = &self.rest()[..self.word().len().max(first.len_utf8())];
        let (before, after) = (&self.text[..self.next], &self.rest()[first.len_utf8()..]);
        let is_digit = |it: char| it.is_ascii_digit();
        let is_operand = |text: &str| text.starts_with(|it| it == '(' || is_name_part(it));
        let is_percent = before.trim_end().ends_with(is_digit)
            && !is_operand(if before.ends_with(is_digit) { after } else { after.trim_start() })
            && !after.trim_start().starts_with(is_digit);
        let advice = match first {
            '=' if after.starts_with('>') => "; write `>=`",
            '=' if after.starts_with('<') => "; write `<=`",
            '=' if before.ends_with('=') => "; two `=` will do",
            '>' if before.ends_with('<') => "; write `!=`",
            '*' if before.ends_with('*') => "; write `pow(x, n)`",
            ',' if before.ends_with(is_digit) && after.starts_with(is_digit) => {
                "; write decimals with a point, and thousands with nothing"
            }
            '?' => "; write `if(condition, a, b)`",
            '!' if after.starts_with('=') => "",
            '=' if after.starts_with('=') => "",
            '=' => "; compare with `==`",
            '&' => "; write `and`",
            '|' => "; write `or`",
            '!' => "; write `not`",
            '^' => "; write `pow(x, n)`",
            '%' if is_percent => "; write 50% as 0.5",
            '%' => "; for a remainder, write `mod(a, b)`",
            '\'' | '"' => "; names need no quotes here",
            _ => "",
        };
        let message = format!("expected {what}, found `{found}`{advice}");
        self.error(self.next..self.next + found.len(), message)
    }

    fn error(&self, span: Range<usize>, message: impl Into<String>) -> SyntaxError {
        SyntaxError { at: (self.locate)(span), message: message.into() }
    }
}

/// Whether a word is digits, perhaps with a point and an exponent.
pub(crate) fn is_number(word: &str) -> bool {
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let digits = |text: &str| {
        text.starts_with(|each: char| each.is_ascii_digit())
            && text.bytes().all(|each| each.is_ascii_digit() || each == b'_')
    };
    digits(exponent)
        && match mantissa.split_once('.') {
            None => digits(mantissa),
            Some(("", part) | (part, "")) => digits(part),
            Some((whole, fraction)) => digits(whole) && digits(fraction),
        }
}
