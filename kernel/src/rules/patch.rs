//! Packs a rule set for a replay or a message, and loads it again.

use alloc::string::String;

use super::{LoadError, Rules};
use crate::action::Patch;

impl Patch {
    /// The files that these rules need, without those that hold only scenarios.
    #[doc(hidden)]
    pub fn of(rules: &Rules) -> Self {
        let needed = rules.sources().iter().filter(|source| source.holds_rules());
        Self {
            fingerprint: rules.fingerprint(),
            functions: rules.functions().map(String::from).collect(),
            files: needed.map(|source| (source.name().into(), source.bytes().into())).collect(),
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
        let mut builder = Rules::builder().behaviour(crate::BEHAVIOUR);
        builder
            .functions
            .extend(earlier.iter().flat_map(|it| &it.defs().library.functions).cloned());
        self.files.iter().fold(builder, |all, (name, bytes)| all.file(name, bytes)).build()
    }
}
