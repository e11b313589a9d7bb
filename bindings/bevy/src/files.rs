//! Reads the files of a rule set from an asset source: those that `Rules::load` would read from disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    path::{Component, Path, PathBuf},
};

use bevy::{
    asset::{
        AssetPath, AssetServerMode, AsyncReadExt,
        io::{AssetReaderError, ErasedAssetReader},
    },
    prelude::*,
    tasks::futures_lite::StreamExt,
};
use tickwright::RulesBuilder;

use crate::error::GameplayError;

/// How deep folders may nest, so that a link which leads back up is soon refused.
const MAX_DEPTH: usize = 32;

type Contents = BTreeMap<String, Vec<u8>>;

/// The bytes of a rule set at one moment, by their names from its folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Files {
    rules: Contents,
    /// The tables that the rules name. One that is not there is left to the kernel, which knows the line.
    named: BTreeSet<String>,
    tables: Contents,
}

impl Files {
    /// `earlier` saves parsing rules that have not changed.
    pub async fn read(
        server: &AssetServer,
        path: &AssetPath<'_>,
        earlier: Option<&Self>,
    ) -> Result<Self, GameplayError> {
        let root = path.path();
        let source = server.get_source(path.source()).map_err(|it| unreadable(root, it))?;
        let reader = match server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => {
                source.processed_reader().map_err(|it| unreadable(root, it))?
            }
        };
        let mut source = Source { reader, room: RulesBuilder::MAX_BYTES };
        let root = &within_assets(root)?;
        let (folder, paths) = match root.parent() {
            Some(folder) if is_toml(root) => (folder, vec![root.clone()]),
            _ => (root.as_path(), source.rules_under(root).await?),
        };

        let mut files = Self::default();
        for path in paths {
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
            let bytes = source.bytes(&path).await?;
            let bytes = bytes.ok_or_else(|| unreadable(&path, "it is not there"))?;
            files.rules.insert(name.replace('\\', "/"), bytes);
        }
        files.named = match earlier {
            Some(earlier) if earlier.rules == files.rules => earlier.named.clone(),
            _ => files.add_to(RulesBuilder::default()).tables_named(),
        };
        for name in files.named.iter().filter(|name| !files.rules.contains_key(*name)) {
            if let Some(bytes) = source.table(&within_assets(&folder.join(name))?).await? {
                files.tables.insert(name.clone(), bytes);
            }
        }
        Ok(files)
    }

    pub fn add_to(&self, builder: RulesBuilder) -> RulesBuilder {
        let files = self.rules.iter().chain(&self.tables);
        files.fold(builder, |builder, (name, bytes)| builder.file(name, bytes))
    }
}

struct Source<'a> {
    reader: &'a dyn ErasedAssetReader,
    /// How many more bytes may be read.
    room: usize,
}

impl Source<'_> {
    async fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, AssetReaderError> {
        Ok(self.reader.read_directory(folder).await?.collect().await)
    }

    async fn rules_under(&self, root: &Path) -> Result<Vec<PathBuf>, GameplayError> {
        let (mut found, mut folders) = (Vec::new(), vec![(root.to_owned(), 0)]);
        while let Some((folder, depth)) = folders.pop() {
            if depth > MAX_DEPTH {
                return Err(unreadable(&folder, format!("folders nest past {MAX_DEPTH} deep")));
            }
            let entries = self.list(&folder).await.map_err(|it| unreadable(&folder, it))?;
            for entry in entries.into_iter().filter(|entry| !is_hidden(entry)) {
                if self.reader.is_directory(&entry).await.unwrap_or(false) {
                    folders.push((entry, depth + 1));
                } else if is_toml(&entry) {
                    found.push(entry);
                }
            }
        }
        if found.is_empty() {
            return Err(unreadable(root, "expected a `.toml` file, or a folder with one in it"));
        }
        Ok(found)
    }

    /// None if there is no such file.
    async fn bytes(&mut self, path: &Path) -> Result<Option<Vec<u8>>, GameplayError> {
        let file = match self.reader.read(path).await {
            Err(AssetReaderError::NotFound(_)) => return Ok(None),
            file => file.map_err(|it| unreadable(path, it))?,
        };
        let mut bytes = Vec::new();
        let mut file = file.take(self.room as u64 + 1);
        file.read_to_end(&mut bytes).await.map_err(|it| unreadable(path, it))?;
        let too_large = || {
            let limit = RulesBuilder::MAX_BYTES >> 20;
            unreadable(path, format!("the rule set is past the limit of {limit} MiB"))
        };
        self.room = self.room.checked_sub(bytes.len()).ok_or_else(too_large)?;
        Ok(Some(bytes))
    }

    /// A table is found whatever its letter case, so that rules written on Windows load elsewhere.
    async fn table(&mut self, path: &Path) -> Result<Option<Vec<u8>>, GameplayError> {
        if let Some(bytes) = self.bytes(path).await? {
            return Ok(Some(bytes));
        }
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        let mut found = PathBuf::new();
        for part in path {
            let mut alike = self.list(&found).await.unwrap_or_default();
            found.push(part);
            alike.retain(|entry| folded(entry) == folded(&found));
            if let [only] = &alike[..] {
                found.clone_from(only);
            }
        }
        self.bytes(&found).await
    }
}

/// The same path without `..`, which not every source understands.
fn within_assets(path: &Path) -> Result<PathBuf, GameplayError> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return Err(unreadable(path, "it is outside the folder of assets")),
        }
    }
    Ok(plain)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(crate) fn unreadable(path: &Path, cause: impl Display) -> GameplayError {
    GameplayError::Read { path: path.display().to_string(), cause: cause.to_string() }
}
