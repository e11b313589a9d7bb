//! Following links, forward and back.

use super::View;
use crate::{
    expr::{Party, Route},
    id::{Entity, Indexed, LinkId},
    state::Row,
};

impl View<'_> {
    /// The entity at the end of a route, or nobody.
    #[inline]
    pub fn follow(self, from: Entity, route: Route) -> Entity {
        if route.is_empty() { from } else { self.follow_links(from, route.links()) }
    }

    #[inline(never)]
    fn follow_links(self, from: Entity, links: &[u16]) -> Entity {
        let hop = |holder, &link| {
            self.needs_link(holder, link);
            Some(self.state.link(self.state.row(holder)?, link))
        };
        links.iter().try_fold(from, hop).unwrap_or(Entity::NOBODY)
    }

    /// As [`Self::needs`], for an entity's link at this place, or its list of that link.
    #[inline]
    pub fn needs_link(self, entity: Entity, link: u16) {
        self.needs(entity, LinkId::at(link));
    }

    /// Visits each entity from which these links lead to `end`. A route's length bounds the depth.
    pub fn each_origin(self, end: Entity, links: &[u16], visit: &mut dyn FnMut(Row)) {
        match links.split_last() {
            None => self.state.row(end).into_iter().for_each(visit),
            Some((&last, way)) => {
                self.state.linked(end, last).for_each(|it| self.each_origin(it, way, visit));
            }
        }
    }
}

impl Party {
    /// What it is compared as, having turned out to be this entity. `None` equals nothing.
    pub(crate) fn comparable(self, entity: Entity) -> Option<Entity> {
        Some(entity).filter(|it| !(it.is_nobody() && self.is_indirect()))
    }
}
