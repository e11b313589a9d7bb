//! Numbers as spreadsheets write them.

use alloc::{format, string::String};

use crate::num::{Num, ParseNumError};

/// A cell that holds a number, in one convention or another.
pub(super) struct Numeral {
    /// With a point for the decimal mark and nothing between the thousands.
    plain: String,
    mark: Mark,
}

/// What a cell shows of the table's decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Unseen,
    Sure(char),
    /// As in `1,500`, which is one and a half to some and fifteen hundred to others.
    Doubtful(char),
}

/// What is known of a table's decimal mark. If it is stated or shown, the other marks thousands.
#[derive(Clone, Copy)]
pub(super) enum Decimal {
    /// By the curve's `decimal`.
    Stated(char),
    /// By cells that can be read only one way.
    Shown(char),
    /// For old rules, which were read so.
    Assumed(char),
    Unknown,
}

impl Numeral {
    pub fn read(cell: &str) -> Option<Self> {
        let (cell, scale) = cell.strip_suffix('%').map_or((cell, 0), |rest| (rest.trim_end(), -2));
        let (sign, cell) = match cell.strip_prefix(['-', '−']) {
            Some(rest) => ("-", rest),
            None => ("", cell.strip_prefix('+').unwrap_or(cell)),
        };
        let (digits, exponent) = match cell.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok()?),
            None => (cell, 0),
        };
        let last = digits.rfind(['.', ',']).map(|at| (at, char::from(digits.as_bytes()[at])));
        let (whole, fraction, mark) = match last {
            None => (digits, "", Mark::Unseen),
            Some((at, mark)) if digits[..at].contains(mark) => {
                (digits, "", Mark::Sure(if mark == '.' { ',' } else { '.' }))
            }
            Some((at, mark)) => {
                let (whole, fraction) = (&digits[..at], &digits[at + 1..]);
                let grouped = starts_groups(whole) && fraction.len() == 3 && cell == digits;
                (whole, fraction, if grouped { Mark::Doubtful(mark) } else { Mark::Sure(mark) })
            }
        };
        let whole = ungroup(whole)?;
        let plain = format!("{sign}0{whole}.{fraction}0e{}", i32::from(exponent) + scale);
        (is_digits(fraction) && whole.len() + fraction.len() > 0).then_some(Self { plain, mark })
    }

    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// Its value in a table with this decimal mark; else what is wrong with it.
    pub fn value(&self, decimal: Decimal) -> Result<Num, String> {
        use Decimal::*;
        let parse = |text: &str| text.parse().map_err(|error: ParseNumError| format!("{error}"));
        match (self.mark, decimal) {
            (Mark::Sure(mark), Stated(other)) if mark != other => {
                Err(format!("its decimal mark is `{mark}`, but the curve's `decimal` is `{other}`"))
            }
            (Mark::Unseen | Mark::Sure(_), _) => parse(&self.plain),
            (Mark::Doubtful(mark), Stated(it) | Shown(it) | Assumed(it)) if mark == it => {
                parse(&self.plain)
            }
            // `plain` has a 0 after the three digits.
            (Mark::Doubtful(_), Stated(_) | Shown(_)) => {
                parse(&self.plain.replace('.', "").replace("0e", "e"))
            }
            (Mark::Doubtful(mark), Assumed(_) | Unknown) => Err(format!(
                "its `{mark}` may mark decimals or thousands; \
                 give the curve `decimal = \".\"` or `decimal = \",\"`"
            )),
        }
    }

    /// Its value for a comparison with its neighbours, even if the mark is in doubt.
    pub fn likely_value(&self, decimal: Decimal) -> Option<Num> {
        let as_thousands = Decimal::Shown(if self.mark == Mark::Doubtful('.') { ',' } else { '.' });
        self.value(decimal).or_else(|_| self.value(as_thousands)).ok()
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn starts_groups(text: &str) -> bool {
    (1..=3).contains(&text.len()) && is_digits(text) && !text.starts_with('0')
}

/// The digits of a whole number, which may be in groups of three.
fn ungroup(whole: &str) -> Option<String> {
    let Some(separator) = whole.chars().find(|each| !each.is_ascii_digit()) else {
        return Some(whole.into());
    };
    let mut groups = whole.split(separator);
    let well_formed = (separator.is_whitespace() || ".,'’".contains(separator))
        && groups.next().is_some_and(starts_groups)
        && groups.all(|group| group.len() == 3 && is_digits(group));
    well_formed.then(|| whole.replace(separator, ""))
}
