//! Writes the generated parts of the bindings: `cargo run -p tickwright-generator`.
//!
//! [`read`] makes one description, an [`Api`](api::Api), from the source of the kernel's tables and of the
//! flat layer. Each module of [`write`] turns it into the files of one language.

mod api;
mod read;
mod write;

use std::{
    fs,
    path::{Path, PathBuf},
};

/// What went wrong is only ever shown.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn bindings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Hands on each file that is not as it should be, with its text. Later files may be made from earlier ones.
fn each_stale(mut found: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let api = read::api()?;
    for (path, write) in write::FILES {
        let text = write(&api)?;
        if fs::read_to_string(bindings().join(path)).ok().as_ref() != Some(&text) {
            found(path, &text)?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    each_stale(|path, text| {
        println!("writing bindings/{path}");
        let path = bindings().join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, text)?)
    })
}

#[test]
fn the_generated_files_are_current() {
    let advice = "is stale: run `cargo run -p tickwright-generator`";
    each_stale(|path, _| Err(format!("bindings/{path} {advice}").into())).unwrap();
}
