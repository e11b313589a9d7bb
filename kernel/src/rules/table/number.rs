//! Numbers as spreadsheets write them.

use alloc::{format, string::String};

use crate::{
    num::{Num, ParseNumError},
    rules::sheet::{Cell, Content},
};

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
    /// By the key `decimal`.
    Stated(char),
    /// By cells that can be read only one way.
    Shown(char),
    /// For old rules, which were read so.
    Assumed(char),
    Unknown,
}

/// Which decimal marks some cells have shown for sure.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub fn with(self, mark: Mark) -> Self {
        self.join(Self { point: mark == Mark::Sure('.'), comma: mark == Mark::Sure(',') })
    }

    pub fn join(self, other: Self) -> Self {
        Self { point: self.point || other.point, comma: self.comma || other.comma }
    }

    pub fn decimal(self) -> Decimal {
        match (self.point, self.comma) {
            (true, false) => Decimal::Shown('.'),
            (false, true) => Decimal::Shown(','),
            _ => Decimal::Unknown,
        }
    }
}

/// An error says what is wrong with the cell.
impl Cell {
    pub(super) fn usable(&self) -> Result<&str, String> {
        let why = match self.content {
            Content::Unusable(why) => why,
            _ if self.text.contains(char::REPLACEMENT_CHARACTER) => {
                "it is not UTF-8 text; save the file in UTF-8"
            }
            Content::Text | Content::Number | Content::List(_) => return Ok(&self.text),
        };
        Err(format!("cannot read `{}`: {why}", self.text))
    }

    pub(super) fn numeral(&self) -> Option<Numeral> {
        match self.content {
            Content::Text => Numeral::read(&self.text),
            Content::Number => Some(Numeral { mark: Mark::Unseen, ..Numeral::read(&self.text)? }),
            Content::List(_) | Content::Unusable(_) => None,
        }
    }

    pub(super) fn number(&self, decimal: Decimal) -> Result<Num, String> {
        let text = self.usable()?;
        let numeral = self.numeral().ok_or_else(|| String::from("it is not a number"));
        numeral
            .and_then(|it| it.value(decimal))
            .map_err(|why| format!("cannot read `{text}`: {why}"))
    }
}

/// Reads the x values of one curve, which are all numbers or all labels with the same words.
#[derive(Default)]
pub(super) struct Axis {
    /// Those of the first, and that one's text.
    first: Option<(String, String)>,
}

impl Axis {
    pub fn read(&mut self, cell: &Cell, decimal: Decimal) -> Result<Num, String> {
        let text = cell.usable()?;
        let (words, x) = match label(text).filter(|_| cell.numeral().is_none()) {
            Some((words, digits)) => {
                (words, digits.parse().map_err(|why| format!("cannot read `{text}`: {why}"))?)
            }
            None => (String::new(), cell.number(decimal)?),
        };
        match self.first.get_or_insert_with(|| (words.clone(), text.into())) {
            (first, _) if *first == words => Ok(x),
            (_, first) => Err(format!(
                "`{text}` is not labelled like `{first}`, so their numbers may count different things"
            )),
        }
    }

    /// Whether it is a label like those that have been read.
    pub fn is_like(&self, text: &str) -> bool {
        label(text).zip(self.first.as_ref()).is_some_and(|(label, first)| label.0 == first.0)
    }
}

/// The words and the digits of `LV2`, `Level 2` or `2nd`. A unit, as in `2k`, makes no label.
pub(super) fn label(text: &str) -> Option<(String, &str)> {
    let (before, rest) = text.split_at(text.find(|it: char| it.is_ascii_digit())?);
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|it| it.eq_ignore_ascii_case(after));
    let is_signed =
        before.strip_suffix(['-', '−']).is_some_and(|it| !it.ends_with(char::is_alphabetic));
    let is_worded = before.starts_with(char::is_alphabetic) && !is_signed;
    if after.contains(|it: char| it.is_ascii_digit())
        || !(is_worded || before.is_empty() && is_ordinal)
    {
        return None;
    }
    let letters = before.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase);
    Some((
        letters.chain(['#']).chain(if is_ordinal { "" } else { after }.chars()).collect(),
        digits,
    ))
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
                Err(format!("its decimal mark is `{mark}`, but `decimal` is `{other}`"))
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
                 say which with `decimal = \".\"` or `decimal = \",\"`"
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
