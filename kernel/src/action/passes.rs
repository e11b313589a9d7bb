//! What the fields of an action ask of the code that compiles, evaluates, renames or words them.

use alloc::{boxed::Box, string::String, vec::Vec};

use super::parts::{DataExprs, Name, On, Spec, Values};
use crate::{
    expr::{Expr, Whom},
    id::{AnyId, AttributeId, DataId, Entity, Handle, Id, LinkId},
    keyword::FeatureState,
    num::Num,
};

/// Reads the keys of one written action. `None` is a key that is absent, or whose error has been
/// reported.
pub(crate) trait Compiler {
    /// The key that says which action this is.
    fn verb(&self) -> &'static str;
    fn text(&self, key: &str) -> Option<&str>;
    fn flag(&self, key: &str) -> bool;
    fn is_query(&self, key: &str) -> bool;
    fn id<I: Id>(&self, key: &str) -> Option<I>;
    fn value(&self, key: &str) -> Option<Expr>;
    fn entity(&self, key: &str) -> Option<Whom>;
    fn entities(&self, key: &str) -> Box<[On]>;
    fn data(&self, key: &str) -> DataExprs;
    fn bases(&self, key: &str) -> Box<[(AttributeId, Expr)]>;
    fn links(&self, key: &str) -> Box<[(LinkId, Whom)]>;
    /// The lowest and the highest of a range of resting states.
    fn states(&self, key: &str) -> Option<(FeatureState, FeatureState)>;
    /// The slot of a spec that the scenario has made.
    fn spec(&self, key: &str) -> Option<usize>;
    /// Reports a mistake in the action as a whole.
    fn error(&self, message: &str);
}

/// Gives a template its values: a running hook, a step of a scenario, or the compiler.
pub(crate) trait Evaluator {
    fn number(&mut self, expr: &Expr) -> Num;
    fn entity(&mut self, whom: &Whom) -> Entity;
    fn entities(&mut self, list: &[On]) -> Box<[Entity]>;
    /// The effect instance whose hook is running.
    fn instance(&mut self) -> Option<Handle>;
    fn spec(&self, slot: usize) -> Option<Spec>;
    /// What the action keeps of a query. The executor takes a hook's from beside the action.
    fn query(&self, text: &str) -> String;
    /// What the action keeps of its data. The executor evaluates a hook's, after the other fields.
    fn data(&mut self, exprs: &DataExprs) -> Values<DataId>;
}

/// Something done to every name in an action.
pub(crate) trait Renamer {
    type Error;

    fn name<I: Id + Into<AnyId>>(&self, name: &mut Name<I>) -> Result<(), Self::Error>;

    #[inline]
    fn values<I: Id + Into<AnyId>, V>(
        &self,
        values: &mut Vec<(Name<I>, V)>,
    ) -> Result<(), Self::Error> {
        values.iter_mut().try_for_each(|(name, _)| self.name(name))
    }
}

/// What a log calls things.
pub(crate) trait Wording {
    fn id(&self, id: AnyId) -> &str;
    fn entity(&self, entity: Entity) -> String;
}
