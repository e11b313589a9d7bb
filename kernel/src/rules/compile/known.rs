//! Works out at load what an expression comes to, where that can be known.

use super::link::Linker;
use crate::{
    expr::{Expr, Library, Load, Op, Read, Scope},
    num::{Arithmetic, Num},
    rules::defs::Inputs,
};

impl Linker<'_> {
    /// The value of an expression that reads nothing, even if working it out reports a fault.
    pub fn constant(&self, expr: &Expr) -> Option<Num> {
        Known::new(&self.defs.library, None).value(expr)
    }

    /// Its value at level 1 with one stack and the default data, if it reads nothing else.
    pub fn by_default(&self, expr: &Expr, inputs: &Inputs) -> Option<Num> {
        Known::new(&self.defs.library, Some(inputs)).value(expr)
    }
}

/// The scope of an expression outside any world.
pub(super) struct Known<'a> {
    library: &'a Library,
    inputs: Option<&'a Inputs>,
    math: Arithmetic,
}

impl<'a> Known<'a> {
    pub fn new(library: &'a Library, inputs: Option<&'a Inputs>) -> Self {
        Self { library, inputs, math: Arithmetic::default() }
    }

    fn value(&self, expr: &Expr) -> Option<Num> {
        let is_unknown = |op: &Op| match op {
            Op::Load(load) => self.default(load).is_none(),
            Op::Bind(_) | Op::Local(_) => false,
            _ => op.needs_scope(),
        };
        (!expr.ops().iter().any(is_unknown)).then(|| expr.evaluate(self))
    }

    fn default(&self, load: &Load) -> Option<Num> {
        let inputs = self.inputs?;
        match load {
            Load::Level | Load::Stacks => Some(Num::ONE),
            Load::Data(name) => inputs.default_of(*name),
            _ => None,
        }
    }
}

impl Scope for Known<'_> {
    fn library(&self) -> &Library {
        self.library
    }

    fn math(&self) -> &Arithmetic {
        &self.math
    }

    fn load(&self, load: &Load) -> Num {
        self.default(load).unwrap_or_default()
    }

    fn read(&self, _: &Read) -> Num {
        Num::ZERO
    }
}
