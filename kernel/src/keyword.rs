//! Enums whose variants are words of the rules language.

/// Defines an enum with `ALL`, `as_str`, `from_name` and `Display`.
///
/// Stored bytes hold a variant's position, so new variants go at the end.
macro_rules! keywords {
    ($(#[$doc:meta])* $vis:vis $name:ident { $($(#[$variant_doc:meta])* $variant:ident $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The word for it in the rules and in reports.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The variant for a word, whatever its letter case.
            pub fn from_name(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.as_str().eq_ignore_ascii_case(word))
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    /// How a modifier or an execution changes an attribute.
    pub Operation {
        /// Added before any factor.
        Add "add",
        /// A factor whose distance from 1 adds to that of the others.
        Multiply "multiply",
        /// A divisor whose distance from 1 adds to that of the others.
        Divide "divide",
        /// A factor that multiplies through.
        Compound "compound",
        /// Added after every factor.
        AddFinal "add_final",
        /// The channel's whole result.
        Override "override",
        /// The least that the channel's result may be.
        AtLeast "at_least",
        /// The most that the channel's result may be.
        AtMost "at_most",
    }
}

keywords! {
    /// Where a feature is: at rest, or in a step between two resting states.
    pub FeatureState {
        /// At rest: given up.
        Terminal "terminal",
        /// At rest: removed from the machine.
        Uninstalled "uninstalled",
        /// At rest: known, but not on the machine.
        StatusKnown "status_known",
        /// At rest: on the machine.
        Installed "installed",
        /// At rest: known to the game, with its dependencies.
        Registered "registered",
        /// At rest: its effects and abilities can be used.
        Loaded "loaded",
        /// At rest: its components are requested.
        Active "active",
        /// Where every feature begins.
        UnknownStatus "unknown_status",
        /// Up to `status_known`.
        CheckingStatus "checking_status",
        /// Up to `installed`.
        Downloading "downloading",
        /// The first step up to `registered`.
        Mounting "mounting",
        /// The second step up to `registered`.
        WaitingForDependencies "waiting_for_dependencies",
        /// The last step up to `registered`.
        Registering "registering",
        /// Up to `loaded`.
        Loading "loading",
        /// Up to `active`.
        Activating "activating",
        /// Down to `loaded`.
        Deactivating "deactivating",
        /// Down to `registered`.
        Unloading "unloading",
        /// The first step down to `installed`.
        Unregistering "unregistering",
        /// The last step down to `installed`.
        Unmounting "unmounting",
        /// Down to `status_known`.
        Releasing "releasing",
        /// Down to `uninstalled`.
        Uninstalling "uninstalling",
    }
}

impl FeatureState {
    /// Whether a request can name it. Resting states compare in their order from `terminal` up.
    pub fn is_resting(self) -> bool {
        self <= Self::Active
    }

    /// Whether it is an upward step, in which a feature can wait for the game's answer.
    pub fn is_upward_step(self) -> bool {
        (Self::CheckingStatus..=Self::Activating).contains(&self)
    }
}

keywords! {
    /// Why a command or an action was refused.
    pub Reason {
        /// The entity has despawned, or never was.
        NoEntity "no_entity",
        /// The definition belongs to a feature that is not loaded.
        FeatureOff "feature_off",
        /// Data that is read, or a field of the message, was not given.
        MissingData "missing_data",
        /// An effect on the target is immune to it.
        Immune "immune",
        /// Its `require` does not hold.
        Require "require",
        /// Its `until` holds already.
        Until "until",
        /// It lost the roll for its `chance`.
        Chance "chance",
        /// An effect on the target intercepted it.
        Intercepted "intercepted",
        /// Its stack is full.
        Overflow "overflow",
        /// There are as many entities, effects or running abilities as `[limits]` allows.
        Limit "limit",
        /// The owner does not have the ability.
        NotGranted "not_granted",
        /// The owner has the ability's cooldown tag.
        Cooldown "cooldown",
        /// The owner cannot pay.
        Cost "cost",
        /// An effect or a running ability blocks it.
        Blocked "blocked",
        /// The ability is running already.
        Running "running",
        /// The feature is on its way somewhere else.
        Busy "busy",
        /// Another feature depends on this one.
        Needed "needed",
        /// The game's policy forbids the feature.
        Forbidden "forbidden",
        /// The effect instance that the handle names has ended.
        NoEffect "no_effect",
        /// The command names something that the rules do not define.
        UnknownName "unknown_name",
        /// The command is malformed: a bad query or range, or a spec from other rules.
        Invalid "invalid",
        /// It has more `targets` than the ability's `max_targets`, or one that `accepts` turns down.
        BadTarget "bad_target",
        /// The stack that it would join is stronger.
        Weaker "weaker",
    }
}
