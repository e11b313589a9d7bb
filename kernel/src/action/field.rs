//! How a field of each type is written in the rules, compiled, evaluated, renamed and worded.
//!
//! The types are those that an [`Action`](super::Action) stores.

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
};
use core::fmt::Debug;

use super::{
    columns::{NEWEST, OLDEST, RESTING_STATE, STATES},
    parts::{DataExprs, Instances, Lasting, Links, Name, On, Patch, Pick, Removal, Spec, Values},
    passes::{Compiler, Evaluator, Renamer, Wording},
};
use crate::{
    expr::{Expr, Whom},
    id::{AnyId, AttributeId, DataId, EffectId, Entity, Handle, Id, LinkId},
    keyword::FeatureState,
    num::Num,
    shape::{Noun, Shape},
};

/// Gives an entity's number in another world, if it is there.
pub(crate) type Twin<'a> = &'a dyn Fn(Entity) -> Option<Entity>;

pub(crate) trait FieldType: Sized {
    /// What a template holds in its place.
    type Compiled: Clone + Debug;

    /// How its value is written. `None` if the rules never write it.
    const SHAPE: Option<Shape>;

    /// `None` if it needs `key` and that is absent, or after an error.
    fn compile(from: &impl Compiler, key: &str) -> Option<Self::Compiled>;

    /// What stands for a row's default, for a type that has no way of its own to say "not given".
    fn constant(_default: Self) -> Option<Self::Compiled> {
        None
    }

    fn evaluate(compiled: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self>;

    /// Hands each name that it holds to `renamer`.
    fn rename<R: Renamer>(&mut self, _renamer: &R) -> Result<(), R::Error> {
        Ok(())
    }

    /// Replaces each entity that it holds. `None` if it cannot do without one that has no twin.
    fn renumber(&mut self, _twin: Twin<'_>) -> Option<()> {
        Some(())
    }

    /// What goes in a row's `log`. An option is empty if not given, and else begins with a space.
    fn describe(&self, field: &str, with: &impl Wording) -> String;

    fn query(&self) -> Option<&str> {
        None
    }
}

/// A field that a refusal can be `about`.
pub(super) trait RefusalSubject {
    fn subject(&self) -> Option<AnyId>;
}

fn option(field: &str, value: Option<impl ToString>) -> String {
    value.map(|value| format!(" ({field} {})", value.to_string())).unwrap_or_default()
}

fn list<I: Id + Into<AnyId>>(values: &Values<I>, with: &impl Wording) -> String {
    values.iter().map(|(name, value)| option(&name.describe("", with), Some(value))).collect()
}

/// Something that the rules define.
impl<I: Id + Into<AnyId>> FieldType for Name<I> {
    type Compiled = I;
    const SHAPE: Option<Shape> = Some(Shape::Name(I::NOUN));

    fn compile(from: &impl Compiler, key: &str) -> Option<I> {
        from.id(key)
    }

    fn evaluate(id: &I, _: &mut impl Evaluator) -> Option<Self> {
        Some(Self::Id(*id))
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        renamer.name(self)
    }

    fn describe(&self, _: &str, with: &impl Wording) -> String {
        match self {
            Self::Id(id) => with.id((*id).into()).into(),
            Self::Text(text) => text.to_string(),
        }
    }
}

impl<I: Id + Into<AnyId>> RefusalSubject for Name<I> {
    fn subject(&self) -> Option<AnyId> {
        Some(self.id().into())
    }
}

impl FieldType for Num {
    type Compiled = Expr;
    const SHAPE: Option<Shape> = Some(Shape::Value);

    fn compile(from: &impl Compiler, key: &str) -> Option<Expr> {
        from.value(key)
    }

    fn constant(default: Self) -> Option<Expr> {
        Some(Expr::Const(default))
    }

    #[inline]
    fn evaluate(expr: &Expr, with: &mut impl Evaluator) -> Option<Self> {
        Some(with.number(expr))
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        self.to_string()
    }
}

/// A count.
impl FieldType for u32 {
    type Compiled = Expr;
    const SHAPE: Option<Shape> = Some(Shape::Value);

    fn compile(from: &impl Compiler, key: &str) -> Option<Expr> {
        from.value(key)
    }

    fn constant(default: Self) -> Option<Expr> {
        Some(Expr::Const(Num::from_count(default.into())))
    }

    #[inline]
    fn evaluate(expr: &Expr, with: &mut impl Evaluator) -> Option<Self> {
        Some(with.number(expr).to_count())
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        self.to_string()
    }
}

impl FieldType for Entity {
    type Compiled = Whom;
    const SHAPE: Option<Shape> = Some(Shape::Entity);

    fn compile(from: &impl Compiler, key: &str) -> Option<Whom> {
        from.entity(key)
    }

    fn evaluate(whom: &Whom, with: &mut impl Evaluator) -> Option<Self> {
        Some(with.entity(whom))
    }

    fn renumber(&mut self, twin: Twin<'_>) -> Option<()> {
        twin(*self).map(|twin| *self = twin)
    }

    fn describe(&self, _: &str, with: &impl Wording) -> String {
        with.entity(*self)
    }
}

/// The name that a spawn gives.
impl FieldType for Box<str> {
    type Compiled = Self;
    const SHAPE: Option<Shape> = Some(Shape::Text);

    fn compile(from: &impl Compiler, key: &str) -> Option<Self> {
        from.text(key).map(Into::into)
    }

    fn evaluate(text: &Self, _: &mut impl Evaluator) -> Option<Self> {
        Some(text.clone())
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        self.to_string()
    }
}

/// A field that may be left out.
impl<T: FieldType> FieldType for Option<T> {
    type Compiled = Option<T::Compiled>;
    const SHAPE: Option<Shape> = T::SHAPE;

    fn compile(from: &impl Compiler, key: &str) -> Option<Self::Compiled> {
        Some(T::compile(from, key))
    }

    fn evaluate(compiled: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self> {
        compiled.as_ref().map_or(Some(None), |compiled| T::evaluate(compiled, with).map(Some))
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        self.iter_mut().try_for_each(|value| value.rename(renamer))
    }

    fn renumber(&mut self, twin: Twin<'_>) -> Option<()> {
        self.iter_mut().try_for_each(|value| value.renumber(twin))
    }

    fn describe(&self, field: &str, with: &impl Wording) -> String {
        option(field, self.as_ref().map(|value| value.describe(field, with)))
    }

    fn query(&self) -> Option<&str> {
        self.as_ref()?.query()
    }
}

impl<T: RefusalSubject> RefusalSubject for Option<T> {
    fn subject(&self) -> Option<AnyId> {
        self.as_ref()?.subject()
    }
}

/// The text of a query. Whoever runs the action hands the executor its compiled form too.
impl FieldType for String {
    type Compiled = Box<str>;
    const SHAPE: Option<Shape> = Some(Shape::Query);

    fn compile(from: &impl Compiler, key: &str) -> Option<Box<str>> {
        from.text(key).map(Into::into)
    }

    fn evaluate(text: &Box<str>, with: &mut impl Evaluator) -> Option<Self> {
        Some(with.query(text))
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        self.clone()
    }

    fn query(&self) -> Option<&str> {
        Some(self)
    }
}

/// The data of an effect, an ability or a message.
impl FieldType for Values<DataId> {
    type Compiled = DataExprs;
    const SHAPE: Option<Shape> = Some(Shape::Map(Noun::Data, &Shape::Value));

    fn compile(from: &impl Compiler, key: &str) -> Option<DataExprs> {
        Some(from.data(key))
    }

    fn evaluate(exprs: &DataExprs, with: &mut impl Evaluator) -> Option<Self> {
        Some(with.data(exprs))
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        renamer.values(self)
    }

    fn describe(&self, _: &str, with: &impl Wording) -> String {
        list(self, with)
    }
}

/// The bases of a spawn.
impl FieldType for Values<AttributeId> {
    type Compiled = Box<[(AttributeId, Expr)]>;
    const SHAPE: Option<Shape> = Some(Shape::Map(Noun::Attribute, &Shape::Value));

    fn compile(from: &impl Compiler, key: &str) -> Option<Self::Compiled> {
        Some(from.bases(key))
    }

    fn evaluate(bases: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self> {
        Some(
            bases
                .iter()
                .map(|(attribute, base)| (Name::Id(*attribute), with.number(base)))
                .collect(),
        )
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        renamer.values(self)
    }

    fn describe(&self, _: &str, with: &impl Wording) -> String {
        list(self, with)
    }
}

impl FieldType for Links {
    type Compiled = Box<[(LinkId, Whom)]>;
    const SHAPE: Option<Shape> = Some(Shape::Map(Noun::Link, &Shape::Entity));

    fn compile(from: &impl Compiler, key: &str) -> Option<Self::Compiled> {
        Some(from.links(key))
    }

    fn evaluate(links: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self> {
        Some(links.iter().map(|(link, to)| (Name::Id(*link), with.entity(to))).collect())
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        renamer.values(self)
    }

    fn renumber(&mut self, twin: Twin<'_>) -> Option<()> {
        self.retain_mut(|(_, to)| to.renumber(twin).is_some());
        Some(())
    }

    fn describe(&self, _: &str, with: &impl Wording) -> String {
        self.iter()
            .map(|(link, to)| option(&link.describe("", with), Some(with.entity(*to))))
            .collect()
    }
}

/// A flag, which is false unless it is written.
impl FieldType for bool {
    type Compiled = Self;
    const SHAPE: Option<Shape> = Some(Shape::Flag);

    fn compile(from: &impl Compiler, key: &str) -> Option<Self> {
        Some(from.flag(key))
    }

    fn evaluate(flag: &Self, _: &mut impl Evaluator) -> Option<Self> {
        Some(*flag)
    }

    fn describe(&self, field: &str, _: &impl Wording) -> String {
        if *self { format!(" ({})", field.replace('_', " ")) } else { String::new() }
    }
}

impl FieldType for Lasting {
    /// `None` is `"infinite"`.
    type Compiled = Option<Expr>;
    const SHAPE: Option<Shape> = Some(Shape::Duration);

    fn compile(from: &impl Compiler, key: &str) -> Option<Self::Compiled> {
        if from.text(key).is_some() { Some(None) } else { from.value(key).map(Some) }
    }

    fn evaluate(seconds: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self> {
        Some(seconds.as_ref().map_or(Self::Forever, |it| Self::Seconds(with.number(it))))
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        match self {
            Self::Seconds(seconds) => format!("{seconds} s"),
            Self::Forever => "infinite".into(),
        }
    }
}

impl FieldType for Box<[Entity]> {
    type Compiled = Box<[On]>;
    const SHAPE: Option<Shape> = Some(Shape::OneOrList(&Shape::Entity));

    fn compile(from: &impl Compiler, key: &str) -> Option<Self::Compiled> {
        Some(from.entities(key))
    }

    fn evaluate(list: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self> {
        Some(if list.is_empty() { Self::default() } else { with.entities(list) })
    }

    fn renumber(&mut self, twin: Twin<'_>) -> Option<()> {
        *self = self.iter().copied().filter_map(twin).collect();
        Some(())
    }

    fn describe(&self, field: &str, with: &impl Wording) -> String {
        let names = self.iter().map(|&entity| with.entity(entity));
        option(field, names.reduce(|all, name| format!("{all}, {name}")))
    }
}

/// What `remove` or `remove_matching` takes.
impl FieldType for Instances {
    type Compiled = Removal;
    const SHAPE: Option<Shape> = Name::<EffectId>::SHAPE;

    fn compile(from: &impl Compiler, key: &str) -> Option<Removal> {
        let text = from.text(key)?;
        if from.is_query(key) {
            Some(Removal::Matching(text.into()))
        } else if text.eq_ignore_ascii_case("self") {
            Some(Removal::Itself)
        } else {
            from.id(key).map(Removal::Of)
        }
    }

    fn evaluate(removal: &Removal, with: &mut impl Evaluator) -> Option<Self> {
        Some(match removal {
            Removal::Of(effect) => Self::Of(Name::Id(*effect)),
            Removal::Matching(text) => Self::Matching(with.query(text)),
            Removal::Itself => Self::One(with.instance()?),
        })
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        match self {
            Self::Of(effect) => renamer.name(effect),
            Self::Matching(_) | Self::One(_) => Ok(()),
        }
    }

    fn describe(&self, field: &str, with: &impl Wording) -> String {
        match self {
            Self::Of(effect) => effect.describe(field, with),
            Self::Matching(query) => format!("what matches `{query}`"),
            Self::One(handle) => handle.describe(field, with),
        }
    }

    fn query(&self) -> Option<&str> {
        if let Self::Matching(query) = self { Some(query) } else { None }
    }
}

impl RefusalSubject for Instances {
    fn subject(&self) -> Option<AnyId> {
        if let Self::Of(effect) = self { effect.subject() } else { None }
    }
}

/// Written as `oldest`, as `newest`, or not at all.
impl FieldType for Pick {
    type Compiled = Option<(fn(u32) -> Self, Expr)>;
    const SHAPE: Option<Shape> = Some(Shape::Value);

    fn compile(from: &impl Compiler, _: &str) -> Option<Self::Compiled> {
        match (from.value(OLDEST.name), from.value(NEWEST.name)) {
            (None, None) => Some(None),
            (Some(count), None) => Some(Some((Self::Oldest, count))),
            (None, Some(count)) => Some(Some((Self::Newest, count))),
            (Some(_), Some(_)) => {
                from.error("an action takes `oldest` or `newest`, not both");
                Some(None)
            }
        }
    }

    fn evaluate(compiled: &Self::Compiled, with: &mut impl Evaluator) -> Option<Self> {
        let Some((pick, count)) = compiled else { return Some(Self::All) };
        u32::evaluate(count, with).map(pick)
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        match self {
            Self::All => String::new(),
            Self::Oldest(count) => option(OLDEST.name, Some(count)),
            Self::Newest(count) => option(NEWEST.name, Some(count)),
        }
    }
}

/// One instance. The rules cannot name any but the one whose hook is running.
impl FieldType for Handle {
    type Compiled = ();
    const SHAPE: Option<Shape> = None;

    fn compile(_: &impl Compiler, _: &str) -> Option<()> {
        Some(())
    }

    fn evaluate((): &(), with: &mut impl Evaluator) -> Option<Self> {
        with.instance()
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        "one instance".into()
    }
}

/// A scenario writes the name that `make_spec` gave.
impl FieldType for Box<Spec> {
    type Compiled = usize;
    const SHAPE: Option<Shape> = Some(Shape::Text);

    fn compile(from: &impl Compiler, key: &str) -> Option<usize> {
        from.spec(key)
    }

    fn evaluate(slot: &usize, with: &mut impl Evaluator) -> Option<Self> {
        with.spec(*slot).map(Box::new)
    }

    fn rename<R: Renamer>(&mut self, renamer: &R) -> Result<(), R::Error> {
        renamer.name(&mut self.effect)?;
        renamer.values(&mut self.data)
    }

    fn renumber(&mut self, twin: Twin<'_>) -> Option<()> {
        self.source.renumber(twin)
    }

    fn describe(&self, field: &str, with: &impl Wording) -> String {
        self.effect.describe(field, with)
    }
}

impl RefusalSubject for Box<Spec> {
    fn subject(&self) -> Option<AnyId> {
        self.effect.subject()
    }
}

/// One end of a range. Both ends are written under one key, which the field of the lower end has.
impl FieldType for FeatureState {
    type Compiled = Self;
    const SHAPE: Option<Shape> = Some(Shape::OneOrList(&RESTING_STATE));

    fn compile(from: &impl Compiler, key: &str) -> Option<Self> {
        let (lowest, highest) = from.states(STATES.name)?;
        Some(if key == STATES.name { lowest } else { highest })
    }

    fn evaluate(state: &Self, _: &mut impl Evaluator) -> Option<Self> {
        Some(*state)
    }

    fn describe(&self, _: &str, _: &impl Wording) -> String {
        self.to_string()
    }
}

/// Something that only a game can give, and what a log says of it.
macro_rules! given_by_the_game {
    ($($type:ty => $describe:expr;)*) => {$(
        impl FieldType for $type {
            type Compiled = ();
            const SHAPE: Option<Shape> = None;

            fn compile(_: &impl Compiler, _: &str) -> Option<()> {
                None
            }

            fn evaluate((): &(), _: &mut impl Evaluator) -> Option<Self> {
                None
            }

            fn describe(&self, _: &str, _: &impl Wording) -> String {
                $describe(self)
            }
        }
    )*};
}

given_by_the_game! {
    Box<[u8]> => |export: &[u8]| format!("an export of {} bytes", export.len());
    Box<[u8; 32]> => |_| "a secret key".into();
    Box<Patch> => |patch: &Patch| format!("the rules {:016x}", patch.fingerprint);
}
