//! Evaluates expressions by walking their trees.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::channels::ReaderTags;
use super::expr::Expr;
use super::number::{self, Num, ONE, STEPS, steps, whole};
use super::paths::Path;
use super::rules::{Curve, as_strs};
use super::script::{Let, Values};
use super::state::{
    Constants, Data, Handle, Id, Instance, LastSeen, Model, Owner, Scope, Span, Ticks,
};

const MOST_DICE: i64 = 1000;

fn truth(holds: bool) -> Num {
    whole(holds.into())
}

impl<'r> Model<'r> {
    pub(super) fn eval(&self, expr: &Expr, scope: &Scope<'r>) -> Num {
        match (self.constant(expr, scope), expr) {
            (Some(value), _) | (_, &Expr::Number(value)) => value,
            (_, Expr::Word(word)) => self.look_up(word, scope),
            (_, Expr::Dotted { of, .. }) => self.look_into(of, expr.last_name(), scope),
            (_, Expr::Call(function, arguments)) => self.call(function, arguments, scope),
        }
    }

    /// The value of a key that may be absent.
    pub(super) fn eval_key(&self, key: &Option<Expr>, scope: &Scope<'r>) -> Option<Num> {
        key.as_ref().map(|expr| self.eval(expr, scope))
    }

    /// Whether a condition holds, if there is one.
    pub(super) fn test(&self, condition: &Option<Expr>, scope: &Scope<'r>) -> Option<bool> {
        self.eval_key(condition, scope).map(|value| steps(value) != 0)
    }

    pub(super) fn eval_all(&self, values: &'r Values, scope: &Scope<'r>) -> Data<'r> {
        values.iter().map(|(name, value)| (name.as_str(), self.eval(value, scope))).collect()
    }

    pub(super) fn bind(&self, bindings: &'r [Let], scope: &mut Scope<'r>) {
        for Let(name, value) in bindings {
            let value = self.eval(value, scope);
            scope.locals.insert(name.clone(), value);
        }
    }

    pub(super) fn literal(&self, number: &Expr) -> Num {
        self.eval(number, &Scope::default())
    }

    /// The stored value of a snapshot, or of a read of a source that has despawned.
    pub(super) fn constant(&self, expr: &Expr, scope: &Scope<'r>) -> Option<Num> {
        let find = |constants: &Constants<'r>| {
            constants.iter().find(|(place, _)| std::ptr::eq(*place, expr)).map(|(_, value)| *value)
        };
        match scope.owner {
            Owner::Effect(handle) => find(&self.instances[&handle].spec.snapshots)
                .or_else(|| find(&self.last_seen(scope)?.reads)),
            Owner::Ability(handle) => find(&self.runs[&handle].snapshots),
            Owner::Scenario | Owner::Rules => None,
        }
    }

    fn last_seen(&self, scope: &Scope<'r>) -> Option<&LastSeen<'r>> {
        let Owner::Effect(handle) = scope.owner else { return None };
        let spec = &self.instances[&handle].spec;
        // A group's `by` may have put another in the source's place.
        (!scope.sees_source_gone && scope.source == spec.source).then_some(&spec.last_seen)
    }

    /// Whose `level` and `data` a scope reads.
    fn giver(&self, scope: &Scope<'r>) -> Owner {
        self.at_hand(scope).filter(|_| scope.merging).map_or(scope.owner, Owner::Effect)
    }

    pub(super) fn level(&self, scope: &Scope<'r>) -> Num {
        match self.giver(scope) {
            Owner::Effect(handle) => self.instances[&handle].spec.level,
            Owner::Ability(handle) => self.runs[&handle].level,
            _ => ONE,
        }
    }

    pub(super) fn data(&self, scope: &Scope<'r>) -> Data<'r> {
        match self.giver(scope) {
            Owner::Effect(handle) => self.instances[&handle].spec.data.clone(),
            Owner::Ability(handle) => self.runs[&handle].data.clone(),
            _ => Data::new(),
        }
    }

    /// The instance at hand: for an application that has not landed, the stack that it would join.
    pub(super) fn at_hand(&self, scope: &Scope<'r>) -> Option<Handle> {
        let Owner::Effect(handle) = scope.owner else { return None };
        Some(self.instances[&handle].joins.unwrap_or(handle))
    }

    /// The tags that the expressions of a scope show to qualified modifiers.
    pub(super) fn reader_tags(&self, scope: &Scope<'r>) -> ReaderTags<'r> {
        let Owner::Effect(handle) = scope.owner else { return ReaderTags::default() };
        let mut source_tags = self.tags(scope.source);
        source_tags.extend(as_strs(&self.instances[&handle].spec.effect.tags));
        source_tags.extend(self.last_seen(scope).into_iter().flat_map(|seen| &seen.tags));
        ReaderTags { source_tags, target_tags: self.tags(scope.target) }
    }

    /// The tags that `qualified` shows in an ability.
    fn ability_tags(&self, scope: &Scope<'r>) -> ReaderTags<'r> {
        let Owner::Ability(handle) = scope.owner else { return self.reader_tags(scope) };
        let mut source_tags = self.tags(scope.source);
        source_tags.extend(as_strs(&self.runs[&handle].ability.tags));
        ReaderTags { source_tags, target_tags: self.tags(scope.target) }
    }

    fn tick_rate(&self) -> i64 {
        self.rules.tick_rate.unwrap_or(60)
    }

    pub(super) fn exact_ticks(&self, seconds: Num) -> Num {
        self.math.mul(seconds, whole(self.tick_rate()))
    }

    pub(super) fn ticks(&self, seconds: Num) -> Ticks {
        number::round_ties_up(self.exact_ticks(seconds)).into()
    }

    /// The length of a wait, a timeout or a period that is rounded by itself.
    pub(super) fn span(&self, seconds: &Expr, scope: &Scope<'r>) -> Ticks {
        self.ticks(self.eval(seconds, scope)).max(1)
    }

    /// The value of a `duration`.
    pub(super) fn duration(&self, seconds: &Expr, scope: &Scope<'r>) -> Span {
        (seconds.word() != "infinite").then(|| self.ticks(self.eval(seconds, scope)))
    }

    pub(super) fn ticks_left(&self, instance: &Instance<'r>) -> Span {
        instance.expires.map(|tick| tick - self.tick)
    }

    /// Of the instance at hand.
    pub(super) fn own_ticks_left(&self, scope: &Scope<'r>) -> Span {
        let active = self.at_hand(scope).filter(|handle| self.is_active(*handle));
        active.map_or(Some(0), |handle| self.ticks_left(&self.instances[&handle]))
    }

    fn seconds(&self, span: Span) -> Num {
        let seconds = |ticks: Ticks| ticks * i128::from(ONE) / i128::from(self.tick_rate());
        span.map_or(Num::MAX, |ticks| self.math.fit(seconds(ticks)))
    }

    /// The next of an entity's rolls, from 0 to just below `sides`.
    pub(super) fn roll(&self, id: Option<Id>, sides: i64) -> i64 {
        let Some((id, entity)) = id.zip(self.entity(id)) else { return 0 };
        let mut stream = ChaCha8Rng::from_seed(self.key);
        stream.set_stream(id);
        stream.set_word_pos(entity.rolls.replace(entity.rolls.get() + 1).into());
        (i64::from(stream.next_u32()) * sides) >> 32
    }

    pub(super) fn look_up(&self, word: &str, scope: &Scope<'r>) -> Num {
        match word {
            _ if scope.locals.contains_key(word) => scope.locals[word],
            _ if scope.given.contains_key(word) => scope.given[word],
            "true" | "false" => truth(word == "true"),
            "level" => self.level(scope),
            "stacks" => whole(self.at_hand(scope).map_or(1, |it| self.instances[&it].stacks)),
            "time_left" => {
                self.seconds(scope.found_left.unwrap_or_else(|| self.own_ticks_left(scope)))
            }
            _ => panic!("the model has no number `{word}`"),
        }
    }

    /// The number `of.name`.
    fn look_into(&self, of: &Expr, name: &str, scope: &Scope<'r>) -> Num {
        let field = |data: &Data<'r>| data.get(name).copied().unwrap_or(0);
        match of.word() {
            "data" => field(&self.data(scope)),
            "global" => field(&self.globals),
            "message" => field(&scope.received.fields),
            "incoming" => field(&scope.incoming),
            _ => self.read(self.who(of, scope), name, &self.reader_tags(scope)),
        }
    }

    fn call(&self, function: &str, arguments: &[Expr], scope: &Scope<'r>) -> Num {
        let value = |index: usize| self.eval(&arguments[index], scope);
        let holds = |index: usize| steps(value(index)) != 0;
        let all = || (0..arguments.len()).map(value);
        let order = || steps(value(0)).cmp(&steps(value(1)));
        let math = &self.math;
        match function {
            "+" => math.add(value(0), value(1)),
            "-" if arguments.len() == 1 => math.sub(0, value(0)),
            "-" => math.sub(value(0), value(1)),
            "*" => math.mul(value(0), value(1)),
            "/" => math.div(value(0), value(1)).unwrap_or(0),
            "<" => truth(order().is_lt()),
            "<=" => truth(order().is_le()),
            ">" => truth(order().is_gt()),
            ">=" => truth(order().is_ge()),
            "==" | "!=" if self.is_entity(&arguments[0], scope) => {
                let [one, other] = [0, 1].map(|index| self.who(&arguments[index], scope));
                truth((one.is_some() && one == other) == (function == "=="))
            }
            "==" => truth(order().is_eq()),
            "!=" => truth(order().is_ne()),
            "not" => truth(!holds(0)),
            "and" => truth(holds(0) && holds(1)),
            "or" => truth(holds(0) || holds(1)),
            "if" => value(if holds(0) { 1 } else { 2 }),
            "min" => all().fold(Num::MAX, Num::min),
            "max" => all().fold(Num::MIN, Num::max),
            "clamp" => {
                let (x, low, high) = (value(0), value(1), value(2));
                x.min(high).max(low)
            }
            "abs" => math.fit(i128::from(value(0)).abs()),
            "floor" => math.whole(number::floor(value(0))),
            "ceil" => math.whole(number::ceil(value(0))),
            "round" => math.whole(number::round(value(0))),
            "sqrt" => number::sqrt(value(0)),
            "pow" => {
                let (x, exponent) = (value(0), value(1));
                match number::as_whole(exponent) {
                    Some(exponent) => math.pow(x, exponent),
                    None => {
                        self.note_if(x > 0, Path::RealPower);
                        math.real_pow(x, exponent)
                    }
                }
            }
            "mod" => math.modulo(value(0), value(1)),
            "exp" => math.exp(value(0)),
            "ln" => number::ln(value(0)),
            "roll" => {
                let (dice, sides) = (number::floor(value(0)), number::floor(value(1)));
                let dice = if sides < 1 { 0 } else { dice.min(MOST_DICE) };
                math.whole((0..dice).map(|_| self.roll(scope.target, sides) + 1).sum())
            }
            "formula" => {
                let names = arguments[0].arguments().iter().map(|name| name.word().to_owned());
                let locals = names.zip((1..arguments.len() - 1).map(value)).collect();
                self.eval(&arguments[arguments.len() - 1], &Scope { locals, ..scope.clone() })
            }
            "size" => whole(self.list(&arguments[0], scope).len() as i64),
            "sum" => self.list(&arguments[0], scope).into_iter().fold(0, |sum, member| {
                math.add(sum, self.eval(&arguments[1], &scope.on(Some(member))))
            }),
            "ticks" => value(0) / self.tick_rate(),
            "curve" => self.follow_curve(&self.rules.curve[arguments[0].word()], value(1)),
            "random" => number::from_steps(self.roll(scope.target, STEPS)),
            "snapshot" => value(0),
            "channel" => truth(arguments[0].matches(scope.received.channel.as_slice())),
            "base" | "bonus" | "upto" | "qualified" => {
                let id = arguments[0].subject().and_then(|entity| self.who(entity, scope));
                let attribute = arguments[0].last_name();
                let Some(slot) = self.slot(id, attribute) else {
                    return if function == "bonus" { 0 } else { self.absent(id, attribute) };
                };
                match function {
                    "base" => slot.base(),
                    "qualified" => self.read(id, attribute, &self.ability_tags(scope)),
                    "bonus" => {
                        math.sub(self.read(id, attribute, &self.reader_tags(scope)), slot.base())
                    }
                    _ => self.through_channel(
                        id,
                        attribute,
                        number::floor(value(1)),
                        &self.reader_tags(scope),
                    ),
                }
            }
            _ => self.inquire(function, arguments, scope),
        }
    }

    /// The functions that take only names and queries.
    fn inquire(&self, function: &str, arguments: &[Expr], scope: &Scope<'r>) -> Num {
        let name = |index: usize| arguments.get(index).map(Expr::word);
        let id = self.who(&arguments[0], scope);
        let instances = self.effects_on(id).map(|(_, instance)| instance);
        let instances = instances.filter(self.is_from(arguments.get(2), scope));
        let is_named = |instance: &&Instance<'r>| name(1) == Some(&instance.spec.effect.name);
        let count = |n: usize| whole(n as i64);
        match function {
            "has" => truth(self.entity(id).is_some() && arguments[1].matches(&self.tags(id))),
            "count" => {
                count(self.tags(id).iter().filter(|tag| arguments[1].matches(&[tag])).count())
            }
            "stacks" => whole(instances.filter(is_named).map(|instance| instance.stacks).sum()),
            "remaining" => {
                let matching =
                    instances.filter(|instance| instance.spec.effect.matches(&arguments[1]));
                matching.map(|instance| self.seconds(self.ticks_left(instance))).max().unwrap_or(0)
            }
            "instances" => count(instances.filter(is_named).count()),
            "running" => count(
                self.runs_of(id).filter(|(_, run)| name(1) == Some(&run.ability.name)).count(),
            ),
            "exists" => truth(self.entity(id).is_some()),
            "feature" => truth(name(1) == Some(self.features[arguments[0].word()].state)),
            "events" => {
                let of_kind = self.events.iter().filter(|event| name(0) == Some(event.kind));
                count(
                    of_kind
                        .filter(|event| {
                            name(1).is_none_or(|n| n == event.name || n == event.detail)
                        })
                        .count(),
                )
            }
            _ => panic!("the model has no function `{function}`"),
        }
    }

    fn follow_curve(&self, curve: &Curve, x: Num) -> Num {
        let points: Vec<_> =
            curve.points.iter().map(|(x, y)| (self.literal(x), self.literal(y))).collect();
        let stepped = curve.interpolate == "step";
        let is_passed = |at: Num| if stepped { steps(at) <= steps(x) } else { at <= x };
        let passed = points.iter().filter(|point| is_passed(point.0)).count();
        let (x0, y0) = points[passed.saturating_sub(1)];
        if passed == 0 || passed == points.len() || stepped {
            return y0;
        }
        let (math, (x1, y1)) = (&self.math, points[passed]);
        let rise = math.mul(math.sub(y1, y0), math.sub(x, x0));
        math.add(y0, math.div(rise, math.sub(x1, x0)).unwrap_or(0))
    }
}
