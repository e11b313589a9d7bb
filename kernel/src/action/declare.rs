//! The macro that reads the table.
//!
//! It holds no knowledge of any action. Each method that it writes goes through the fields of a
//! row in order, and leaves each to its [`FieldType`](super::field::FieldType).

/// Declares `Action`, `Template`, `ActionKind` and the constructors of `Command`.
macro_rules! actions {
    ($(
        $(#[$doc:meta])*
        $number:literal $action:ident {
            $($field:ident: $type:ty $([$($key:expr),+])? $(= $default:expr)?,)*
        }
        verbs [$($verb:expr),*] $allowed:ident, $parties:ident;
        log $log:literal $(, about $subject:ident)?;
        $(#[$new_doc:meta])*
        $vis:vis fn $new:ident($($argument:ident: $argument_type:ty),*) on $target:expr;
    )*) => {
        /// What a [`Command`] does, for code that looks into one, such as a server's permission
        /// check. Each variant is made by the constructor of that name, which explains it.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the constructors and options of `Command` document each field")]
        pub enum Action {
            $($(#[$doc])* #[non_exhaustive] $action { $($field: $type),* },)*
        }

        /// An action as the rules say it: with ids for names, and expressions for numbers.
        #[derive(Clone, Debug)]
        pub(crate) enum Template {
            $($action { $($field: <$type as FieldType>::Compiled),* },)*
        }

        /// One row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum ActionKind {
            $($action,)*
        }

        // The codec stores a variant's position.
        const _: () = {
            $(assert!(ActionKind::$action as u8 == $number, "a row's number must be its position");)*
        };

        /// Constructors. The source is the target, until [`Command::by`] says otherwise.
        impl Command {
            $(
                $(#[$new_doc])*
                #[inline]
                $vis fn $new($($argument: $argument_type),*) -> Self {
                    $($(let $field: $type = $default;)?)*
                    Self::new($target, Action::$action { $($field: $field.into()),* })
                }
            )*
        }

        impl ActionKind {
            pub const ALL: &[Self] = &[$(Self::$action),*];

            pub const fn allowed(self) -> Allowed {
                match self {
                    $(Self::$action => Allowed::$allowed,)*
                }
            }

            pub const fn parties(self) -> Parties {
                match self {
                    $(Self::$action => Parties::$parties,)*
                }
            }

            /// Its part of the grammar: a table for each of its verbs.
            pub const fn verbs(self) -> &'static [Kind] {
                match self {
                    $(Self::$action => {
                        const OBJECT: Shape = object(&[$((<$type>::SHAPE, &[$($($key),+)?])),*]);
                        const KEYS: &[&[Key]] = &[
                            Parties::$parties.keys(),
                            $(&keys([$($($key),+)?], <$type>::SHAPE, is_given!($($default)?)),)*
                        ];
                        const { &verbs([$($verb),*], OBJECT, KEYS) }
                    })*
                }
            }

            /// `None` after an error. Every field is read first, so that one error hides no other.
            pub fn compile(self, from: &impl Compiler) -> Option<Template> {
                match self {
                    $(Self::$action => {
                        $(
                            let key = [$($($key.name,)+)? from.verb()][0];
                            let $field = <$type>::compile(from, key);
                            $(let $field = $field.or_else(|| <$type>::constant($default));)?
                        )*
                        Some(Template::$action { $($field: $field?),* })
                    })*
                }
            }
        }

        impl Template {
            /// Evaluates the fields in order, which decides the roll that each one gets. `None` if
            /// it needs an instance or a spec that is not there.
            #[inline]
            pub fn evaluate(&self, with: &mut impl Evaluator) -> Option<Action> {
                Some(match self {
                    $(Self::$action { $($field),* } => {
                        Action::$action { $($field: <$type>::evaluate($field, with)?),* }
                    })*
                })
            }
        }

        impl Action {
            pub(crate) fn kind(&self) -> ActionKind {
                match self {
                    $(Self::$action { .. } => ActionKind::$action,)*
                }
            }

            /// The field of this name and type, if it has one.
            #[inline]
            pub(crate) fn field_mut<T: Any>(&mut self, name: &str) -> Option<&mut T> {
                match self {
                    $(Self::$action { $($field),* } => {
                        $(if name == stringify!($field) {
                            return <dyn Any>::downcast_mut($field);
                        })*
                    })*
                }
                None
            }

            #[inline]
            pub(crate) fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
                match self {
                    $(Self::$action { $($field),* } => { $($field.rename(renamer)?;)* })*
                }
                Ok(())
            }

            pub(crate) fn renumber(&mut self, twin: Twin<'_>) -> Option<()> {
                match self {
                    $(Self::$action { $($field),* } => { $($field.renumber(twin)?;)* })*
                }
                Some(())
            }

            /// The text of its query. No action has two.
            pub(crate) fn query(&self) -> Option<&str> {
                match self {
                    $(Self::$action { $($field),* } => None$(.or($field.query()))*,)*
                }
            }

            /// The thing that a refusal of it names. Its names must have been resolved.
            pub(crate) fn subject(&self) -> Option<AnyId> {
                match self {
                    $(Self::$action { $($subject,)? .. } => None$(.or($subject.subject()))?,)*
                }
            }

            /// A phrase for a log. A row whose `log` leaves out a field does not compile.
            pub(crate) fn describe(&self, with: &impl Wording) -> String {
                match self {
                    $(Self::$action { $($field),* } => {
                        format!($log, $($field = $field.describe(stringify!($field), with)),*)
                    })*
                }
            }
        }
    };
}

macro_rules! is_given {
    () => {
        false
    };
    ($anything:expr) => {
        true
    };
}

pub(super) use {actions, is_given};
