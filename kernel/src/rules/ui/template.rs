//! The braces in a text: `{expression}`, `{expression:format}`, and `{{` or `}}` for a brace itself.

use alloc::{format, string::String};
use core::ops::Range;

use super::entry;
use crate::num::Num;

/// What stands for a number that cannot be known.
const UNKNOWN: &str = "?";

pub(super) enum Piece<'a> {
    Plain(&'a str),
    /// With the place of its expression in the text.
    Blank(Range<usize>, Format),
    Faulty(Range<usize>, &'static str),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Format {
    /// Without a count, as many as the number has on the grid.
    decimals: Option<u32>,
    is_percentage: bool,
}

impl Format {
    fn parse(text: &str) -> Option<Self> {
        let digit = text.strip_suffix('%').unwrap_or(text);
        let decimals = match digit.as_bytes() {
            [] if !text.is_empty() => None,
            [digit @ b'0'..=b'4'] => Some((digit - b'0').into()),
            _ => return None,
        };
        Some(Self { decimals, is_percentage: text.ends_with('%') })
    }

    /// Rounds as `round` does: to the grid, and then with ties away from zero.
    fn show(self, number: Num) -> String {
        let (scale, unit) = if self.is_percentage { (100, "%") } else { (1, "") };
        let decimals = self.decimals.unwrap_or(4);
        let (step, one) = (10_u64.pow(4 - decimals), 10_u64.pow(decimals));
        let size = (number.grid_steps().unsigned_abs() * scale + step / 2) / step;
        let sign = if number < Num::ZERO && size > 0 { "-" } else { "" };
        let digits = format!("{}.{:02$}", size / one, size % one, decimals as usize);
        let digits = match self.decimals {
            Some(1..) => &digits,
            Some(0) | None => digits.trim_end_matches('0').trim_end_matches('.'),
        };
        format!("{sign}{digits}{unit}")
    }
}

pub(super) fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut next = 0;
    core::iter::from_fn(move || {
        let (start, rest) = (next, &text[next..]);
        let (length, piece) = match rest.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (2, Piece::Plain(&rest[..1])),
            [b'}', ..] => {
                let message = "this `}` closes nothing; for a brace itself, write `}}`";
                (1, Piece::Faulty(start..start + 1, message))
            }
            [b'{', ..] => match rest[1..].find(['{', '}']).map(|it| it + 1) {
                Some(end) if rest[end..].starts_with('}') => {
                    (end + 1, blank(&rest[1..end], start + 1))
                }
                _ => {
                    let message = "this `{` is not closed; for a brace itself, write `{{`";
                    (1, Piece::Faulty(start..start + 1, message))
                }
            },
            _ => {
                let end = rest.find(['{', '}']).unwrap_or(rest.len());
                (end, Piece::Plain(&rest[..end]))
            }
        };
        next += length;
        Some(piece)
    })
}

/// `inner` is what stands between two braces, from the byte `start` of its text.
fn blank(inner: &str, start: usize) -> Piece<'static> {
    let (expression, format) = match inner.split_once(':') {
        Some((expression, format)) => (expression, Format::parse(format.trim())),
        None => (inner, Some(Format::default())),
    };
    let first = start + expression.len() - expression.trim_start().len();
    let whole = start - 1..start + inner.len() + 1;
    match (expression.trim(), format) {
        ("", _) => Piece::Faulty(whole, "these braces are empty; to show them, write `{{}}`"),
        (_, None) => Piece::Faulty(
            whole,
            "after the `:` come the decimals from 0 to 4, or `%`, or both, as in `{chance:1%}`",
        ),
        (expression, Some(format)) => Piece::Blank(first..first + expression.len(), format),
    }
}

/// The text with these values, which are by expression. `None` if it has a fault, or another expression.
pub(crate) fn fill(text: &str, values: &[(String, Option<Num>)]) -> Option<String> {
    pieces(text).try_fold(String::new(), |filled, piece| match piece {
        Piece::Plain(plain) => Some(filled + plain),
        Piece::Blank(span, format) => {
            let shown = entry(values, &text[span])?.map(|value| format.show(value));
            Some(filled + shown.as_deref().unwrap_or(UNKNOWN))
        }
        Piece::Faulty(..) => None,
    })
}
