//! `tickwright test --watch`

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use notify::{Event, EventKind, RecursiveMode, Watcher, event::ModifyKind};
use tickwright::Rules;

use crate::{
    files::has_extension,
    output::Output,
    problem::{About, Kind, Problem},
    sources::inputs_of,
    status::Status,
};

/// An editor saves in several steps. They are one change if they come closer together than this.
const QUIET: Duration = Duration::from_millis(100);

/// Calls `run` now and after each change, until the user interrupts or the output is closed.
pub fn watch(
    roots: &[PathBuf],
    output: &mut Output,
    run: impl Fn(&mut Output) -> Result<Status, Problem>,
) -> Result<Status, Problem> {
    let cannot_watch = |error| Problem::new(Kind::Io, format_args!("cannot watch it: {error}"));
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
    let whole = |root| fs::canonicalize(root).map_err(Problem::unreadable).about(root);
    let roots: Vec<_> = roots.iter().map(|root| whole(root)).collect::<Result<_, _>>()?;
    for root in roots.iter().filter(|root| root.is_dir()) {
        watcher.watch(root, RecursiveMode::Recursive).map_err(cannot_watch).about(root)?;
    }
    let mut files = BTreeSet::new();
    loop {
        // Editors replace a file when they save it, so it is its folder that must be watched.
        for file in roots.iter().flat_map(|root| files_of(root)) {
            let folder = file.parent().unwrap_or(&file);
            if files.insert(file.clone()) && !roots.iter().any(|root| folder.starts_with(root)) {
                let watched = watcher.watch(folder, RecursiveMode::NonRecursive);
                watched.map_err(cannot_watch).about(folder)?;
            }
        }
        let status = run(output).unwrap_or_else(|problem| output.fail(&problem));
        output.line("watching for changes; Ctrl-C ends it");
        output.flush();
        let matters = |change: notify::Result<Event>| {
            change.is_ok_and(|change| {
                let ours = |path: &PathBuf| {
                    // A folder that is moved in or out is one change, with none for its files.
                    let is_moved_in = matches!(
                        change.kind,
                        EventKind::Modify(ModifyKind::Name(_)) | EventKind::Create(_)
                    ) && path.is_dir();
                    is_moved_in
                        || files.iter().any(|file| file.starts_with(path))
                        || has_extension(path, &["toml", "csv", "tsv", "tws"])
                };
                change.need_rescan() || !change.kind.is_access() && change.paths.iter().any(ours)
            })
        };
        if output.is_closed() || !changes.iter().any(matters) {
            return Ok(status);
        }
        std::thread::sleep(QUIET);
        changes.try_iter().for_each(drop);
        output.line("");
    }
}

/// The files of rules that do not load are not known, apart from a root that is one.
fn files_of(root: &Path) -> Vec<PathBuf> {
    let sources = Rules::load(root).map(|rules| inputs_of(root, &rules)).unwrap_or_default();
    sources.into_iter().chain((!root.is_dir()).then(|| root.into())).collect()
}
