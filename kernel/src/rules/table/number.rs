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

    /// Its value in a table with this decimal mark, if one is known; else what is wrong with it.
    pub fn value(&self, decimal: Option<char>) -> Result<Num, String> {
        match self.mark {
            Mark::Doubtful(mark) if decimal != Some(mark) => Err(format!(
                "its `{mark}` may mark decimals or thousands; \
                 write thousands without it, or add a fourth decimal"
            )),
            _ => self.plain.parse().map_err(|error: ParseNumError| format!("{error}")),
        }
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
