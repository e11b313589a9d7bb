//! `tickwright test --watch`
//!
//! A system watches a folder and not its path, and goes on watching one that has been moved away. So
//! each run sets its watches anew, and the folder above a rule set is watched for its replacement.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs, io,
    path::{self, Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use notify::{ErrorKind, Event, EventKind, RecursiveMode, Watcher, event::ModifyKind};

use crate::{
    files::{has_extension, whole},
    output::Output,
    problem::{About, Kind, Problem},
    sources::inputs_at,
    status::Status,
};

/// An editor saves in several steps. They are one change if they come closer together than this.
const QUIET: Duration = Duration::from_millis(100);

/// The extensions of rules, tables and saves. A new file of these kinds may be one that was missing.
const KINDS: [&str; 9] = ["toml", "csv", "tsv", "json", "xlsx", "xlsm", "ods", "ini", "tws"];

/// Calls `run` now and after each change, until the user interrupts or the output is closed.
pub fn watch(
    roots: &[PathBuf],
    output: &mut Output,
    run: impl Fn(&mut Output) -> Result<Status, Problem>,
) -> Result<Status, Problem> {
    let find = |root: &PathBuf| fs::metadata(root).and_then(|_| path::absolute(root));
    let roots = roots.iter().map(|root| find(root).map_err(Problem::unreadable).about(root));
    let (roots, here) = (roots.collect::<Result<Vec<_>, _>>()?, env::current_dir());
    let mut sight = Sight::default();
    loop {
        // The folder that was replaced may be the working one.
        here.iter().for_each(|here| _ = env::set_current_dir(here));
        sight.look_at(&roots);
        let (sender, changes) = mpsc::channel();
        let _watcher = sight.watch(sender)?;
        let status = run(output).unwrap_or_else(|problem| output.fail(&problem));
        output.line("watching for changes; Ctrl-C ends it");
        output.flush();
        if output.is_closed() || !changes.iter().flatten().any(|change| sight.sees(&change)) {
            return Ok(status);
        }
        std::thread::sleep(QUIET);
        output.line("");
    }
}

/// What a change must touch to be worth a run. All its paths are whole.
#[derive(Default)]
struct Sight {
    /// Each as it was named, which may be a link, and where that leads.
    roots: BTreeSet<PathBuf>,
    /// Those of earlier runs stay, since the files of rules that do not load are not known.
    files: BTreeSet<PathBuf>,
}

impl Sight {
    fn look_at(&mut self, roots: &[PathBuf]) {
        self.roots.clear();
        for root in roots {
            let named = root.parent().zip(root.file_name()).map(|(up, name)| whole(up).join(name));
            self.roots.extend(named.into_iter().chain([whole(root)]));
            self.files.extend(inputs_at(root));
            self.files.extend(root.is_file().then(|| whole(root)));
        }
    }

    fn watch(
        &self,
        sender: mpsc::Sender<notify::Result<Event>>,
    ) -> Result<impl Watcher + use<>, Problem> {
        let cannot_watch = |error| Problem::new(Kind::Io, format_args!("cannot watch it: {error}"));
        let mut watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
        for (folder, mode) in self.folders() {
            match watcher.watch(folder, mode) {
                // It is only above the rules, and may be somebody else's.
                Err(_) if mode == RecursiveMode::NonRecursive && !self.has_file_in(folder) => {}
                // The folder above has seen it go.
                Err(error) if is_not_found(&error) => {}
                watched => watched.map_err(cannot_watch).about(folder)?,
            }
        }
        Ok(watcher)
    }

    /// Each before those within it. Editors replace a file when they save it, so it is watched through
    /// its folder too.
    fn folders(&self) -> BTreeMap<&Path, RecursiveMode> {
        let trees: Vec<_> =
            self.roots.iter().filter(|it| it.is_dir() && !it.is_symlink()).collect();
        let paths = self.roots.iter().chain(&self.files);
        let above = paths.filter_map(|path| path.ancestors().skip(1).find(|up| up.is_dir()));
        let outside = above.filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)));
        let whole_trees = trees.iter().map(|tree| (tree.as_path(), RecursiveMode::Recursive));
        outside.map(|folder| (folder, RecursiveMode::NonRecursive)).chain(whole_trees).collect()
    }

    fn has_file_in(&self, folder: &Path) -> bool {
        self.files.iter().any(|file| file.parent() == Some(folder))
    }

    fn sees(&self, change: &Event) -> bool {
        // A folder that comes or goes is one change, with none for its files.
        let comes_or_goes = matches!(
            change.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let matters = |path: &PathBuf| {
            let is_within = self.roots.iter().any(|root| path.starts_with(root));
            let holds_ours = self.roots.iter().chain(&self.files).any(|it| it.starts_with(path));
            let is_near = is_within || path.parent().is_some_and(|up| self.has_file_in(up));
            self.files.contains(path)
                || comes_or_goes && (holds_ours || is_within && path.is_dir())
                || is_near && has_extension(path, &KINDS)
        };
        change.need_rescan() || !change.kind.is_access() && change.paths.iter().any(matters)
    }
}

fn is_not_found(error: &notify::Error) -> bool {
    match &error.kind {
        ErrorKind::Io(error) => error.kind() == io::ErrorKind::NotFound,
        kind => matches!(kind, ErrorKind::PathNotFound),
    }
}
