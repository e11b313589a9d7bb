//! The game's own functions, and what answers for one where the game is not there.

use alloc::{string::String, sync::Arc};
use core::fmt;

use super::{Expr, Library, Load, Read, Scope};
use crate::num::{Arithmetic, Num};

/// For the replay crate and the command line: a function that the game registered or the rules declare.
#[derive(Clone)]
#[non_exhaustive]
pub struct Function {
    /// As the game spells it, or else the rules.
    pub name: String,
    /// 0 unless one is given.
    pub version: u32,
    /// What answers its calls.
    pub body: FunctionBody,
    pub(crate) arguments: u8,
    /// Whether the rules call it. Their scenarios do not count.
    pub(crate) is_called: bool,
    pub(crate) stand_in: Option<StandIn>,
}

type Shared<T> = Arc<dyn Fn(&[Num]) -> T + Send + Sync>;

/// For the replay crate and the command line: what answers a function's calls.
#[derive(Clone)]
#[allow(clippy::exhaustive_enums, reason = "whoever supplies bodies must think of each")]
pub enum FunctionBody {
    /// The game's own code.
    Game(Shared<Num>),
    /// What is known of the game's answers. Whoever supplies it must notice when it has none.
    Answers(Shared<Option<Num>>),
    /// The `stand_in` of its declaration.
    StandIn,
    /// Nothing: such rules are for looking at, and not for playing.
    Absent,
}

#[derive(Clone)]
pub(crate) struct StandIn {
    /// A hash of how it is written.
    pub form: u64,
    /// It reads only the arguments, as `let` names, and calls none of the game's functions.
    pub value: Expr,
}

impl Function {
    pub(crate) fn new(name: &str, arguments: u8, body: FunctionBody) -> Self {
        Self { name: name.into(), version: 0, body, arguments, is_called: false, stand_in: None }
    }

    /// Whether the game's own code answers it.
    pub fn is_the_games(&self) -> bool {
        matches!(self.body, FunctionBody::Game(_))
    }

    /// Whether its declaration has a stand-in.
    pub fn has_stand_in(&self) -> bool {
        self.stand_in.is_some()
    }

    /// Its stand-in, if that is what answers it.
    pub(crate) fn serving(&self) -> Option<&StandIn> {
        self.stand_in.as_ref().filter(|_| matches!(self.body, FunctionBody::StandIn))
    }

    /// Without an answer it gives 0, and tells `math`.
    #[inline(never)]
    pub(super) fn call(&self, arguments: &[Num], library: &Library, math: &Arithmetic) -> Num {
        let answer = match &self.body {
            FunctionBody::Game(body) => return body(arguments),
            FunctionBody::Answers(known) => known(arguments),
            FunctionBody::StandIn | FunctionBody::Absent => {
                self.serving().map(|it| it.value.evaluate(&Call { arguments, library, math }))
            }
        };
        answer.unwrap_or_else(|| math.lack_answer())
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.name, self.arguments)
    }
}

impl fmt::Debug for FunctionBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Game(_) => "Game",
            Self::Answers(_) => "Answers",
            Self::StandIn => "StandIn",
            Self::Absent => "Absent",
        })
    }
}

/// The scope of a stand-in.
struct Call<'a> {
    arguments: &'a [Num],
    library: &'a Library,
    math: &'a Arithmetic,
}

impl Scope for Call<'_> {
    fn library(&self) -> &Library {
        self.library
    }

    fn math(&self) -> &Arithmetic {
        self.math
    }

    fn load(&self, load: &Load) -> Num {
        let Load::Let(place) = *load else { return Num::ZERO };
        self.arguments.get(usize::from(place)).copied().unwrap_or_default()
    }

    fn read(&self, _: &Read) -> Num {
        Num::ZERO
    }
}
