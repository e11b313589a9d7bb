//! Python's names and comments, laid out as `ruff format` would leave them.

use std::collections::BTreeSet;

use heck::ToShoutySnakeCase;

use crate::write::{NOTICE, emit, reworded};

/// The `line-length` of `pyproject.toml`.
const WIDTH: usize = 110;

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub fn identifier(name: &str) -> String {
    format!("{name}{}", if KEYWORDS.split(' ').any(|it| it == name) { "_" } else { "" })
}

/// Items between brackets: on one line if they fit, and else one on each.
pub fn bracketed(to: &mut String, indent: usize, open: &str, items: &[String], close: &str) {
    let (margin, line) = (" ".repeat(indent), format!("{open}{}{close}", items.join(", ")));
    if indent + line.len() <= WIDTH {
        return emit!(to, "{margin}{line}");
    }
    emit!(to, "{margin}{open}");
    items.iter().for_each(|it| emit!(to, "{margin}    {it},"));
    emit!(to, "{margin}{close}");
}

/// Each paragraph is filled anew, since names change their lengths.
pub fn docstring(to: &mut String, indent: usize, doc: &str) {
    let doc = reworded(doc, |class, member| match class {
        Some(class) if member.starts_with(char::is_uppercase) => {
            format!("{class}.{}", member.to_shouty_snake_case())
        }
        Some(class) => format!("{class}.{}", identifier(member)),
        None => identifier(member),
    });
    let (margin, mut lines) = (" ".repeat(indent), Vec::<String>::new());
    for paragraph in doc.replace('\\', "\\\\").split("\n\n") {
        lines.extend([String::new(), String::new()]);
        for word in paragraph.split_whitespace() {
            match lines.last_mut().filter(|it| indent + it.len() + word.len() + 7 <= WIDTH) {
                Some(line) if line.is_empty() => line.push_str(word),
                Some(line) => *line = format!("{line} {word}"),
                None => lines.push(word.into()),
            }
        }
    }
    emit!(to, "{margin}\"\"\"{}{}", lines[1], if lines.len() == 2 { "\"\"\"" } else { "" });
    if lines.len() > 2 {
        for line in &lines[2..] {
            emit!(to, "{}{line}", if line.is_empty() { "" } else { &margin });
        }
        emit!(to, "{margin}\"\"\"");
    }
}

/// A module, and the names that it offers. With none, it is imported itself.
pub type Offer = (String, Vec<String>);

/// In the order of isort: constants, classes, and then the rest.
fn sort(names: &mut [String]) {
    let is_constant = |it: &str| !it.contains(char::is_lowercase);
    names.sort_by_key(|it| {
        (!is_constant(it), it.starts_with(char::is_lowercase), it.to_lowercase())
    });
}

/// A file, which imports whatever its code uses of these sections of offers.
pub fn file(doc: &str, sections: &[Vec<Offer>], body: &str) -> String {
    let code = body.split("\"\"\"").step_by(2);
    let words =
        code.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)));
    let used: BTreeSet<_> = words.filter_map(|it| it.split('.').next()).collect();
    let mut to = format!("# {NOTICE}\n");
    docstring(&mut to, 0, doc);
    emit!(to, "\nfrom __future__ import annotations");
    for section in sections {
        let mut imports = String::new();
        for (module, names) in section {
            let mut wanted: Vec<_> =
                names.iter().filter(|it| used.contains(&it[..])).cloned().collect();
            sort(&mut wanted);
            let line = format!("from {module} import {}", wanted.join(", "));
            match wanted.len() {
                0 if names.is_empty() && used.contains(&module[..]) => {
                    emit!(imports, "import {module}")
                }
                0 => {}
                _ if line.len() <= WIDTH => emit!(imports, "{line}"),
                _ => bracketed(&mut imports, 0, &format!("from {module} import ("), &wanted, ")"),
            }
        }
        if !imports.is_empty() {
            to = format!("{to}\n{imports}");
        }
    }
    to + body
}
