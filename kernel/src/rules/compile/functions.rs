//! The functions of the language: one table for each place in which they can be called.
//!
//! A row gives a function's name and how many arguments it takes. If one of those is a tag or a
//! query, it also gives that argument's index and what must have the tag, since mentioning a tag
//! declares it.

use core::ops::RangeInclusive;

use crate::expr::parse::{Form, Syntax};

pub(crate) trait BuiltIn: Copy + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    fn arguments(self) -> RangeInclusive<usize>;

    fn query(self) -> Option<(usize, Tagged)>;

    /// The function for a name, whatever its letter case.
    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| each.name().eq_ignore_ascii_case(name))
    }
}

/// What a function looks for tags on.
#[derive(Clone, Copy)]
pub(crate) enum Tagged {
    Entity,
    Effect,
    Message,
}

/// As many arguments as are given.
pub(super) const ANY: usize = usize::MAX;

macro_rules! functions {
    ($(#[$doc:meta])* $table:ident {
        $($function:ident $name:literal $arguments:expr $(, query $index:literal of $tagged:ident)?;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum $table {
            $($function,)*
        }

        impl BuiltIn for $table {
            const ALL: &'static [Self] = &[$(Self::$function),*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$function => $name,)*
                }
            }

            fn arguments(self) -> RangeInclusive<usize> {
                match self {
                    $(Self::$function => $arguments,)*
                }
            }

            fn query(self) -> Option<(usize, Tagged)> {
                match self {
                    $(Self::$function => None$(.or(Some(($index, Tagged::$tagged))))?,)*
                }
            }
        }
    };
}

functions! {
    /// Those of every expression.
    GeneralFunction {
        Min "min" 2..=ANY;
        Max "max" 2..=ANY;
        Clamp "clamp" 3..=3;
        Abs "abs" 1..=1;
        Floor "floor" 1..=1;
        Ceil "ceil" 1..=1;
        Round "round" 1..=1;
        Sqrt "sqrt" 1..=1;
        Pow "pow" 2..=2;
        If "if" 3..=3;
        Ticks "ticks" 1..=1;
        Curve "curve" 2..=2;
        Base "base" 1..=1;
        Bonus "bonus" 1..=1;
        Upto "upto" 2..=2;
        Has "has" 2..=2, query 1 of Entity;
        Count "count" 2..=2, query 1 of Entity;
        Stacks "stacks" 2..=3;
        Remaining "remaining" 2..=3, query 1 of Effect;
    }
}

functions! {
    /// More of every expression. A game's own function of the same name wins over one of these, since
    /// the rules in a stored replay may call it.
    OverridableFunction {
        Mod "mod" 2..=2;
        Exp "exp" 1..=1;
        Ln "ln" 1..=1;
        Roll "roll" 2..=2;
        Qualified "qualified" 1..=1;
        Exists "exists" 1..=1;
        Size "size" 1..=1;
        Sum "sum" 2..=2;
        Linked "linked" 2..=2;
        Nth "nth" 2..=2;
        First "first" 1..=1;
        Last "last" 1..=1;
    }
}

functions! {
    /// Those that only the rules have.
    RuleFunction {
        Random "random" 0..=0;
        Snapshot "snapshot" 1..=1;
        Channel "channel" 1..=1, query 0 of Message;
    }
}

functions! {
    /// Those that only scenarios and invariants have.
    ScenarioFunction {
        Instances "instances" 2..=2;
        Running "running" 2..=2;
        Feature "feature" 2..=2;
        Events "events" 1..=2;
    }
}

/// Whether the rules have a function of this name, so that a game cannot register one.
pub(crate) fn is_built_in(name: &str) -> bool {
    GeneralFunction::named(name).is_some() || RuleFunction::named(name).is_some()
}

/// The name of every function of the language.
#[cfg(feature = "schema")]
pub(crate) fn built_in_names() -> alloc::vec::Vec<&'static str> {
    fn names<T: BuiltIn>() -> impl Iterator<Item = &'static str> {
        T::ALL.iter().map(|each| each.name())
    }
    let everywhere = names::<GeneralFunction>().chain(names::<OverridableFunction>());
    everywhere.chain(names::<RuleFunction>()).chain(names::<ScenarioFunction>()).collect()
}

/// The argument of a call in the rules that is a query or a tag.
pub(crate) fn query_within(syntax: &Syntax) -> Option<(&Syntax, Tagged)> {
    let Form::Call(name, arguments) = &syntax.form else { return None };
    let general = GeneralFunction::named(name).and_then(BuiltIn::query);
    let (index, tagged) = general.or_else(|| RuleFunction::named(name)?.query())?;
    Some((arguments.get(index)?, tagged))
}
