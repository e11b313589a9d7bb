//! Finds the save that a scenario names.

use alloc::{string::String, sync::Arc};

use super::source::{Source, choose, fold_case, resolve};

impl Source {
    /// The bytes of a file that this one names: one of `sources`, or else one beside it on disk.
    pub(crate) fn neighbour(&self, path: &str, sources: &[Self]) -> Result<Arc<[u8]>, String> {
        let name = resolve(&self.name, path);
        let alike = sources.iter().filter(|source| fold_case(&source.name) == fold_case(&name));
        if let Some(given) = choose(&name, alike.map(|source| (&*source.name, source)))? {
            return Ok(given.bytes.clone());
        }
        #[cfg(feature = "std")]
        if let Some(folder) = self.path.as_deref().and_then(std::path::Path::parent) {
            return super::disk::read_save(folder, path);
        }
        Err("no such file was given with the rules".into())
    }
}
