//! Where migrated saves go, which is never over an input or over one another.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use tickwright::World;

use crate::{
    corpus::Entry,
    files::{self, is_named_as_folder, whole},
    problem::{About, Problem},
    product::{Force, Origin},
};

pub enum Destination<'a> {
    File(&'a Path),
    /// It mirrors the folders that were searched.
    Folder(&'a Path),
}

impl<'a> Destination<'a> {
    /// Only one save that is named outright can go to a file.
    pub fn new(out: &'a Path, roots: &[PathBuf]) -> Self {
        let is_one_save = matches!(roots, [root] if !root.is_dir());
        match is_one_save && !out.is_dir() && !is_named_as_folder(out) {
            true => Self::File(out),
            false => Self::Folder(out),
        }
    }

    /// Refuses all the work before any is done. `sources` are the files of the rules.
    pub fn check(&self, entries: &[Entry], sources: &[PathBuf]) -> Result<(), Problem> {
        match *self {
            Self::File(path) => files::check_output(path, "tws", sources)?,
            Self::Folder(path) if could_be_folder(path) => {}
            Self::Folder(path) => {
                let advice = "with a folder or several saves, the output must be a folder";
                return Err(Problem::usage(advice).at(path));
            }
        }
        let saves = entries.iter().map(|entry| whole(&entry.path));
        let inputs: BTreeSet<_> = saves.chain(sources.iter().cloned()).collect();
        let mut taken = BTreeMap::new();
        for Entry { path: save, within } in entries {
            let Ok(within) = within else { continue };
            let path = self.path_for(within);
            let place = whole(&path);
            if inputs.contains(&place) {
                return Err(files::would_replace_input(&path));
            }
            if let Some(other) = taken.insert(place, save) {
                let (other, save) = (other.display(), save.display());
                let advice = format!(
                    "both {other} and {save} would be written here: name a folder that holds both"
                );
                return Err(Problem::usage(advice).at(&path));
            }
        }
        Ok(())
    }

    /// Gives the path that it wrote. A folder is made only once it has a save to hold.
    pub fn write(&self, within: &Path, world: &World, force: Force) -> Result<PathBuf, Problem> {
        let (path, origin) = (self.path_for(within), Origin::of_input("migrate --out", within));
        origin.check(&path, force)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder).map_err(Problem::unwritable).about(folder)?;
        files::write(&path, &world.labelled_snapshot(origin.label()))?;
        Ok(path)
    }

    fn path_for(&self, within: &Path) -> PathBuf {
        match *self {
            Self::File(path) => path.into(),
            Self::Folder(folder) => folder.join(within),
        }
    }
}

fn could_be_folder(path: &Path) -> bool {
    path.is_dir() || !path.exists() && !files::is_named_as_input(path)
}
