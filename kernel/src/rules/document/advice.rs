//! Finds the habits of other notations in a text, and says what to write here.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use crate::{expr::parse::is_name, shape::Kind};

/// The digits on both sides of the comma at `comma`, if they could be one number.
fn decimal_comma(text: &str, comma: usize) -> Option<Range<usize>> {
    let is_digit = |it: char| it.is_ascii_digit();
    let before = text[..comma].trim_end_matches(is_digit);
    let end = text.len() - text[comma + 1..].trim_start_matches(is_digit).len();
    // The digits may end a name, or be decimals already.
    let is_tail = before
        .chars()
        .next_back()
        .is_some_and(|it| it == '.' || is_name(it.encode_utf8(&mut [0; 4])));
    (before.len() < comma && end > comma + 1 && !is_tail).then_some(before.len()..end)
}

/// The bytes of the whole number that starts at `start`, if its commas could part thousands.
fn thousands(text: &str, start: usize) -> Option<Range<usize>> {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let first = start + digits(start);
    let mut end = first;
    while text[end..].starts_with(',') && digits(end + 1) == 3 {
        end += 4;
    }
    (end > first && first - start <= 3 && !text[start..].starts_with('0')).then_some(start..end)
}

/// Each comma within a number that would pass for a comma between arguments: the same call has a space
/// after another of its commas, or the second argument would be one such as `000`.
pub(crate) fn commas_in_calls(text: &str) -> Vec<(Range<usize>, String)> {
    #[derive(Default)]
    struct Call {
        is_doubtful: bool,
        tight: Option<Range<usize>>,
    }
    let (mut open, mut found) = (Vec::<Call>::new(), Vec::new());
    for (at, symbol) in text.match_indices(['(', ',', ')']) {
        match (symbol, open.last_mut()) {
            ("(", _) => open.push(Call::default()),
            (",", Some(call)) => {
                let (rest, tight) = (&text[at + 1..], decimal_comma(text, at));
                let is_padded =
                    rest.starts_with('0') && tight.as_ref().is_some_and(|it| it.end == at + 4);
                call.is_doubtful |= is_padded || rest.starts_with(char::is_whitespace);
                call.tight = call.tight.take().or(tight);
            }
            _ => found.extend(open.pop().and_then(|call| call.tight.filter(|_| call.is_doubtful))),
        }
    }
    let advise = |span: Range<usize>| {
        let whole = thousands(text, span.start);
        let span = whole.clone().unwrap_or(span);
        let written = &text[span.clone()];
        let [plain, point, apart] = ["", ".", ", "].map(|mark| written.replace(',', mark));
        let numbers = match whole {
            None => format!("`{point}`"),
            Some(_) if written.matches(',').count() > 1 => format!("`{plain}`"),
            Some(_) => format!("`{plain}` or `{point}`"),
        };
        (
            span,
            format!("`{written}` reads as separate arguments; write {numbers}, or else `{apart}`"),
        )
    };
    found.into_iter().map(advise).collect()
}

/// What to write instead of the first value on a line that TOML does not have, with its bytes.
pub(super) fn value_in_line(line: &str) -> Option<(Range<usize>, String)> {
    let mut quote = None;
    let mut unquoted = line.char_indices().filter(|&(_, it)| {
        let was_quoted = quote.is_some();
        match quote {
            None => quote = Some(it).filter(|it| ['"', '\''].contains(it)),
            Some(open) => quote = quote.filter(|_| it != open),
        }
        !was_quoted
    });
    let mut code = unquoted.by_ref().take_while(|&(_, it)| it != '#');
    code.find_map(|(at, it)| if it == '=' { value_at(line, at + 1) } else { None })
}

fn value_at(line: &str, from: usize) -> Option<(Range<usize>, String)> {
    let rest = line[from..].trim_start_matches([' ', '\t']);
    let start = line.len() - rest.len();
    let end = start + rest.find([',', '}', ']', '#', '=', '\r']).unwrap_or(rest.len());
    let value = line[start..end].trim_end();
    let digits = value.strip_prefix(['-', '+']).unwrap_or(value);
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    // In `{ a = 1,2 = 3 }` the digits are a key.
    if line[end..].starts_with(',')
        && is_digits(digits)
        && let Some(Range { end, .. }) = decimal_comma(line, end)
        && !line[end..].trim_start().starts_with('=')
    {
        let whole = thousands(line, start + value.len() - digits.len());
        let end = whole.as_ref().map_or(end, |whole| whole.end);
        let written = &line[start..end];
        let [plain, point] = ["", "."].map(|mark| written.replace(',', mark));
        let as_decimal = format!("write `{written}` with a point, as `{point}`");
        let message = match whole {
            None => as_decimal,
            Some(_) if written.matches(',').count() > 1 => {
                format!("write `{written}` as `{plain}`")
            }
            Some(_) => format!("{as_decimal}, or as `{plain}` if it is thousands"),
        };
        return Some((start..end, message));
    }
    let is_number = |text: &str| text.splitn(2, '.').all(is_digits);
    let unit = digits.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    let has_unit = is_number(&digits[..digits.len() - unit.len()]);
    let message = match unit.trim_start() {
        "%" if has_unit => "there is no `%`; write 50% as 0.5".into(),
        "s" | "sec" | "ms" | "seconds" if has_unit => {
            "write a time in seconds, without a unit".into()
        }
        "" if digits.strip_prefix('.').is_some_and(is_digits) => {
            format!("write a 0 before the point, as `{}`", value.replace('.', "0."))
        }
        _ if value.starts_with(['“', '”', '„', '‘', '’', '«']) => {
            "these quotes are typographic; use plain ones, as in \"text\"".into()
        }
        _ if value.starts_with(char::is_alphabetic)
            && !["true", "false", "inf", "nan"].iter().any(|it| {
                value.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(it))
            })
            || value.starts_with(|it: char| it.is_ascii_digit()) && value.contains(['*', '/']) =>
        {
            "a name or an expression needs quotes round it, as in \"level * 2\"".into()
        }
        _ => return None,
    };
    Some((start..start + value.len(), message))
}

/// For a verb that only another kind of step has.
pub(super) fn misplaced_verb(verb: &str) -> Option<&'static str> {
    Some(match &*verb.to_ascii_lowercase() {
        "wait" | "wait_for" | "wait_until" => {
            "a group or a hook cannot wait, so make this a step of an ability's own `script`"
        }
        "commit" | "end" => "it can only be a step of an ability's own `script`, outside any group",
        "expect" | "import" | "make_spec" | "find" => {
            "it can only be a step of a scenario's own `script`, outside any group"
        }
        "spawn" => "the rules make an entity with `summon = \"Archetype\"`",
        _ => return None,
    })
}

/// For a key that a kind of table lacks, where the language says the same in another way.
pub(super) fn misplaced_key(kind: &'static Kind, key: &str) -> Option<&'static str> {
    let is_action = kind.keys().any(|it| it.name == "take");
    Some(match (kind.name, &*key.to_ascii_lowercase()) {
        ("archetype", "links") => "give them where it is spawned or summoned",
        (_, "repeat" | "count" | "times") if is_action && kind.name != "do" => {
            "put the action in a group, as `{ repeat = 3, do = [{ … }] }`"
        }
        (_, "limit") if is_action => "keep the first so many of a list with `take`",
        _ => return None,
    })
}
