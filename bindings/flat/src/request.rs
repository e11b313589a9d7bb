//! A client's command, as the game's permission sees it.

use tickwright as kernel;

use crate::{
    ActionKind, AnyId, Detail, DetailKind, Entity, Num, Request, event::party, generated::commands,
};

/// What a request shows of an action.
pub(crate) struct Outline<'a> {
    pub kind: ActionKind,
    pub subject: AnyId,
    pub level: Option<kernel::Num>,
    /// None is all of them.
    pub stacks: Option<u32>,
    pub data: &'a [(kernel::Name<kernel::DataId>, kernel::Num)],
    pub targets: &'a [kernel::Entity],
}

impl Outline<'_> {
    /// For an action that has none of the other fields.
    pub fn of(kind: ActionKind) -> Self {
        Self { kind, subject: AnyId(0), level: None, stacks: Some(1), data: &[], targets: &[] }
    }
}

/// A field of a resolved command that may name something in the rules.
pub(crate) trait Subject {
    fn subject(&self) -> AnyId;
}

impl<I: Copy + Into<kernel::AnyId>> Subject for kernel::Name<I> {
    fn subject(&self) -> AnyId {
        if let Self::Id(id) = *self { AnyId::of(id) } else { AnyId(0) }
    }
}

impl<T: Subject> Subject for Option<T> {
    fn subject(&self) -> AnyId {
        self.as_ref().map_or(AnyId(0), T::subject)
    }
}

impl Subject for kernel::Instances {
    fn subject(&self) -> AnyId {
        if let Self::Of(effect) = self { effect.subject() } else { AnyId(0) }
    }
}

impl Subject for kernel::Spec {
    fn subject(&self) -> AnyId {
        self.effect().subject()
    }
}

impl Request {
    /// The record and the lists of one of the kernel's requests.
    pub(crate) fn of(asked: &kernel::Request<'_>) -> (Self, Vec<Detail>) {
        let (source, target) = (asked.command.source(), asked.command.target());
        let Outline { kind, subject, level, stacks, data, targets } =
            commands::outline(asked.command.action());
        let level = match asked.command.action() {
            kernel::Action::ApplySpec { spec, .. } => Some(spec.level()),
            _ => level,
        };
        let request = Self {
            client: asked.client.into(),
            subject,
            level: level.unwrap_or(kernel::Num::ONE).into(),
            stacks: stacks.unwrap_or(u32::MAX),
            source: source.into(),
            target: target.into(),
            action: kind,
            is_allowed_by_default: asked.is_allowed_by_default(),
            owns_source: source.is_some_and(|it| asked.owns(it)),
            owns_target: target.is_some_and(|it| asked.owns(it)),
            sees_target: target.is_some_and(|it| asked.sees(it)),
        };
        let data = data.iter().map(|(name, value)| Detail {
            kind: DetailKind::Data,
            entity: Entity::NOBODY,
            id: name.subject(),
            value: Num::from(*value),
        });
        let targets = targets.iter().map(|&it| party(DetailKind::Target, Some(it), None));
        let cancels = asked.cancels().into_iter();
        let cancels = cancels.map(|it| party(DetailKind::Cancel, target, Some(it.into())));
        (request, data.chain(targets).chain(cancels).collect())
    }
}
