//! The public API of each published library is as `snapshots/` lists it, so a change shows in review.
//!
//! A line that the manual shows changes only with an upgrade step in the changelog. After adding to the API, run:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test -p tickwright-api -- --ignored
//! ```

use std::{collections::HashSet, path::Path, process::Command};

use public_api::PublicApi;
use regex::Regex;

const LIBRARIES: [&str; 5] = [
    "tickwright",
    "tickwright-replay",
    "tickwright-ggrs",
    "tickwright-fuzz",
    "tickwright-simulate",
];

#[test]
#[ignore = "it compiles the libraries again, and needs the rustdoc of `rust-version`; .ci/run runs it"]
fn the_public_api_is_as_listed() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    let status = Command::new(env!("CARGO"))
        .args(["doc", "--quiet", "--no-deps", "--features", "tickwright/schema"])
        .args(LIBRARIES.iter().flat_map(|library| ["--package", library]))
        .env("CARGO_TARGET_DIR", &target)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-D warnings -Z unstable-options --output-format json")
        .status();
    assert!(status.unwrap().success());

    for library in LIBRARIES {
        let json = target.join(format!("doc/{}.json", library.replace('-', "_")));
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
        insta::assert_snapshot!(library, listing(&api.unwrap()));
    }
}

/// A line for each item, without what says nothing to a user: the paths of our private modules, the
/// unstable marker traits, and the methods that a trait's impl must have.
fn listing(api: &PublicApi) -> String {
    let ours = Regex::new(r"\btickwright\w*::([a-z_]+::)*").unwrap();
    let unstable = Regex::new("::marker::(Freeze|StructuralPartialEq|UnsafeUnpin) for ").unwrap();
    let (mut listing, mut trait_impls) = (String::new(), HashSet::new());
    for item in api.items() {
        let line = item.to_string();
        if line.contains("impl") && line.contains(" for ") {
            trait_impls.insert(item.id());
        }
        let is_of_trait = item.parent_id().is_some_and(|id| trait_impls.contains(&id));
        if !(unstable.is_match(&line) || is_of_trait && line.starts_with("pub fn ")) {
            listing += &(ours.replace_all(&line, "") + "\n");
        }
    }
    listing
}
