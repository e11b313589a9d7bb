//! Packs a rule set for a replay or a message, and loads it again.

use alloc::string::String;

use super::{LoadError, Rules, document};
use crate::action::Patch;

impl Patch {
    /// What these rules do, and nothing else that their files hold.
    #[doc(hidden)]
    pub fn of(rules: &Rules) -> Self {
        let text = document::write(&rules.document(), rules.sources());
        Self {
            fingerprint: rules.fingerprint(),
            functions: rules.functions().map(String::from).collect(),
            files: [("rules.toml".into(), text.into())].into(),
        }
    }

    /// The fingerprint of the rules.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The game's functions that it calls, and that were not given to `earlier`.
    #[doc(hidden)]
    pub fn missing_functions(&self, earlier: Option<&Rules>) -> impl Iterator<Item = &str> {
        let given = earlier.map_or(&[][..], |rules| &rules.defs().library.functions);
        let called = self.functions.iter().map(String::as_str);
        called.filter(move |name| !given.iter().any(|it| it.name.eq_ignore_ascii_case(name)))
    }

    /// Loads it, with the functions that the game gave to `earlier`.
    #[doc(hidden)]
    pub fn load(&self, earlier: Option<&Rules>) -> Result<Rules, LoadError> {
        // Only replays of behaviour 1 hold tables, and the fingerprint gives the real number.
        let mut builder = Rules::builder().behaviour(1);
        builder.fingerprint = Some(self.fingerprint);
        builder
            .functions
            .extend(earlier.iter().flat_map(|it| &it.defs().library.functions).cloned());
        self.files.iter().fold(builder, |all, (name, bytes)| all.file(name, bytes)).build()
    }
}
