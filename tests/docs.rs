//! The manual is true: its rule sets load and pass, its code is run, it names every key, and its links
//! lead somewhere.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;
use tickwright::{EventKind, Rules, Suite};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files of one kind at or under these paths, with their text.
fn files(paths: &[&str], extension: &str) -> Vec<(PathBuf, String)> {
    let walks = paths.iter().flat_map(|path| walkdir::WalkDir::new(root().join(path)));
    let files = walks.flatten().map(walkdir::DirEntry::into_path);
    let files = files.filter(|file| file.extension().is_some_and(|it| it == extension));
    files.map(|file| (file.clone(), fs::read_to_string(file).unwrap())).collect()
}

fn pages(paths: &[&str]) -> Vec<(PathBuf, String)> {
    files(paths, "md")
}

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

/// The text of each element that `opens`, with the line on which it starts.
fn elements(text: &str, opens: impl Fn(&Tag) -> bool) -> Vec<(usize, String)> {
    let (mut found, mut open) = (Vec::new(), None::<(TagEnd, usize, String)>);
    for (event, span) in parse(text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(tag), None) if opens(&tag) => {
                open = Some((tag.to_end(), text[..span.start].lines().count() + 1, String::new()));
            }
            (Event::Text(part) | Event::Code(part), Some((_, _, inner))) => inner.push_str(&part),
            (Event::End(end), Some((wanted, ..))) if end == *wanted => {
                found.extend(open.take().map(|(_, line, inner)| (line, inner)));
            }
            _ => {}
        }
    }
    found
}

/// The code blocks in one language, each with the line on which it starts.
fn blocks(text: &str, language: &str) -> Vec<(usize, String)> {
    elements(text, |tag| match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => info.split(',').next() == Some(language),
        _ => false,
    })
}

/// The files that a page shows, in blocks marked as `csv,units.csv`.
fn tables(text: &str) -> Vec<(String, String)> {
    let name = |tag: &Tag| match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
            info.split_once(',').map(|it| it.1.to_owned()).filter(|name| name.contains('.'))
        }
        _ => None,
    };
    let names =
        parse(text).filter_map(|it| if let Event::Start(tag) = it { name(&tag) } else { None });
    names.zip(elements(text, |tag| name(tag).is_some())).map(|(name, it)| (name, it.1)).collect()
}

/// The pages whose code is quoted from the files of a folder. On any other, each block stands alone.
const QUOTING: [(&str, &str); 3] = [
    ("docs/tutorial.md", "examples/cards"),
    ("docs/cookbook.md", "examples/cookbook"),
    ("docs/engines/bevy.md", "bindings/bevy/examples"),
];

fn pages_that_stand_alone() -> impl Iterator<Item = (PathBuf, String)> {
    let pages = pages(&["README.md", "docs"]).into_iter();
    pages.filter(|(page, _)| !QUOTING.iter().any(|(quoting, _)| page.ends_with(quoting)))
}

#[test]
fn every_rule_set_loads_without_warnings_and_passes_its_scenarios() {
    let mut sets = Vec::new();
    for (file, text) in files(&QUOTING.map(|(_, folder)| folder), "toml") {
        assert!(text.contains("[[scenario]]"), "{} has no scenario", file.display());
        sets.push((file.display().to_string(), text, Vec::new()));
    }
    for (page, text) in pages_that_stand_alone() {
        let place = |(line, block)| (format!("{}:{line}", page.display()), block, tables(&text));
        sets.extend(blocks(&text, "toml").into_iter().map(place));
    }
    let (mut played, mut faults) = (0, Vec::new());
    for (place, text, tables) in sets {
        let files =
            tables.iter().fold(Rules::builder(), |all, (name, table)| all.file(name, table));
        let mut fault = |fault| faults.push(format!("{place}: {fault}"));
        match Suite::build(files.file("rules.toml", &text).stand_ins()) {
            Err(error) => fault(error.to_string()),
            Ok(suite) => {
                played += suite.scenarios().len();
                let failures = suite.scenarios().iter().filter_map(|each| each.test().err());
                failures.for_each(|failure| fault(failure.to_string()));
                suite.rules().warnings().iter().for_each(|warning| fault(warning.to_string()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(played >= 15, "only {played} scenarios were found");
}

#[test]
fn quoted_code_is_in_its_example() {
    let unindented = |text: &str| -> String {
        text.lines().map(|line| format!("\n{}\n", line.trim())).collect()
    };
    for (page, folder) in QUOTING {
        let text = fs::read_to_string(root().join(page)).unwrap();
        let quotes = blocks(&text, "toml").len() + blocks(&text, "rust").len();
        assert!(quotes > 0, "{page} quotes nothing");
        for (language, extension) in [("toml", "toml"), ("rust", "rs")] {
            let files = files(&[folder], extension);
            for (line, block) in blocks(&text, language) {
                let block = unindented(&block);
                let is_found = files.iter().any(|(_, file)| unindented(file).contains(&block));
                assert!(is_found, "{page}:{line}: no file of {folder} has these lines");
            }
        }
    }
}

#[test]
fn all_other_rust_is_a_doctest() {
    let listed = include_str!("doctests/lib.rs");
    for (page, text) in pages_that_stand_alone() {
        let name = page.file_name().unwrap().display();
        let is_listed = listed.contains(&format!("/{name}\")"));
        assert!(
            is_listed || blocks(&text, "rust").is_empty(),
            "doctests/lib.rs does not list {name}"
        );
    }
}

#[test]
fn the_reference_names_every_key_and_event() {
    let mut wanted: Vec<&str> = EventKind::ALL.iter().map(|kind| kind.as_str()).collect();
    let schema: Value = serde_json::from_str(&Rules::schema()).unwrap();
    let mut unseen = vec![&schema];
    while let Some(value) = unseen.pop() {
        let keys = value["properties"].as_object().into_iter().flat_map(|keys| keys.keys());
        wanted.extend(keys.map(String::as_str));
        unseen.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
        unseen.extend(value.as_array().into_iter().flatten());
    }
    assert!(wanted.contains(&"execute_on_apply"));
    for (_, text) in pages(&["docs/rules"]) {
        for event in parse(&text) {
            let Event::Code(code) = event else { continue };
            let words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            words.for_each(|word| wanted.retain(|&key| key != word));
        }
    }
    assert!(wanted.is_empty(), "the reference leaves out {wanted:?}");
}

/// Whether a page has a heading that GitHub would give this anchor.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap_or_default();
    elements(&text, |tag| matches!(tag, Tag::Heading { .. })).iter().any(|(_, heading)| {
        let heading = heading.to_lowercase().replace(' ', "-");
        heading.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).eq(anchor.chars())
    })
}

#[test]
fn every_link_within_the_project_leads_somewhere() {
    let mut broken = Vec::new();
    for (page, text) in pages(&["README.md", "docs"]) {
        for event in parse(&text) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let file = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let is_found = file.exists() && (anchor.is_empty() || has_anchor(&file, anchor));
            if !is_found && !path.contains("://") {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
