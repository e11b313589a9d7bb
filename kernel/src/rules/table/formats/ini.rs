//! Reads the tags of Unreal's `DefaultGameplayTags.ini`, and of the files under `Config/Tags`.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::ops::Range;

use crate::rules::sheet::Fault;

const LISTS: [&str; 3] = ["GameplayTagList", "RestrictedGameplayTagList", "GameplayTags"];

/// The bytes of each tag's name. A line that starts with `-` takes one back, and `!` all of its list.
pub(in crate::rules::table) fn tags(text: &str) -> Result<Vec<Range<usize>>, Fault> {
    let mut lists: [BTreeMap<String, Range<usize>>; LISTS.len()] = Default::default();
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    for line in text.split(['\n', '\r']).map(str::trim) {
        let Some((key, value)) = line.split_once('=') else { continue };
        let name = key.trim_start_matches(['+', '-', '.', '!']).trim();
        let Some(list) = LISTS.iter().position(|it| it.eq_ignore_ascii_case(name)) else {
            continue;
        };
        if key.starts_with('!') {
            lists[list].clear();
            continue;
        }
        let Some(tag) = tag_in(value.trim()) else {
            let message = format!("expected `{name}=(Tag=\"…\")`");
            return Err(Fault { span: span_of(line), message });
        };
        match key.starts_with('-') {
            true => lists[list].remove(&tag.to_ascii_lowercase()),
            false => lists[list].insert(tag.to_ascii_lowercase(), span_of(tag)),
        };
    }
    Ok(lists.into_iter().flat_map(BTreeMap::into_values).collect())
}

/// The `Tag` among the fields in brackets, or a name by itself.
fn tag_in(value: &str) -> Option<&str> {
    let Some(fields) = value.strip_prefix('(') else { return Some(value.trim_matches('"')) };
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut fields = fields.split(|letter| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        !is_quoted && [',', ')'].contains(&letter)
    });
    fields.find_map(|field| {
        let (key, tag) = field.split_once('=')?;
        key.trim().eq_ignore_ascii_case("Tag").then(|| tag.trim().trim_matches('"'))
    })
}
