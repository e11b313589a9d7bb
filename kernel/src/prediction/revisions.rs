//! How the pictures of one tick differ from those before. Clients that hold the same picture and stand
//! alike to what it shows share one revision.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use core::{cmp::Ordering, mem, ops::Range};

use super::codec::Head;
use crate::{
    id::Entity,
    rules::defs::{Access, Defs},
    sight::{Picture, picture},
    state::{Image, Line, State},
};

#[derive(Default)]
pub(super) struct Revisions {
    all: Vec<Revision>,
    /// The place of each entity's latest.
    latest: BTreeMap<Entity, usize>,
    edits: Vec<Edit>,
}

pub(super) struct Revision {
    /// None if the client held nothing of the entity.
    pub old: Option<Arc<Picture>>,
    pub new: Arc<Picture>,
    edits: Range<usize>,
    /// The place of the entity's revision before this one.
    earlier: Option<usize>,
}

/// A line that comes, changes or goes.
pub(super) struct Edit {
    pub head: Head,
    /// How many lines between the last edit and this one stay.
    pub kept: u64,
    /// Its places in the old image and in the new.
    pub gone: Option<usize>,
    pub come: Option<usize>,
}

fn image_of(picture: Option<&Arc<Picture>>) -> &Image {
    picture.map_or(Image::EMPTY, |it| &it.image)
}

impl Revision {
    #[inline]
    pub fn old_image(&self) -> &Image {
        image_of(self.old.as_ref())
    }
}

impl Revisions {
    /// The place of the one that takes a client from the `old` picture of an entity to what it sees now.
    pub fn find(
        &mut self,
        records: (&Defs, &State),
        entity: Entity,
        old: Option<&Arc<Picture>>,
        access: impl Fn(Entity) -> Access,
    ) -> usize {
        let latest = self.latest.get(&entity).copied();
        let mut made = None;
        for place in core::iter::successors(latest, |&it| self.all[it].earlier) {
            let other = &self.all[place];
            if other.new.suits(&access) {
                if other.old.as_ref().map(Arc::as_ptr) == old.map(Arc::as_ptr) {
                    return place;
                }
                made = Some(&other.new);
            }
        }
        let make = || Arc::new(picture(records, entity, &access, image_of(old)));
        let (new, first) = (made.map_or_else(make, Arc::clone), self.edits.len());
        if !new.image.is_empty() {
            compare(image_of(old), &new.image, &mut self.edits);
        }
        let edits = first..self.edits.len();
        self.latest.insert(entity, self.all.len());
        self.all.push(Revision { old: old.cloned(), new, edits, earlier: latest });
        self.all.len() - 1
    }

    #[inline]
    pub fn at(&self, place: usize) -> &Revision {
        &self.all[place]
    }

    /// There are none if the whole image goes.
    #[inline]
    pub fn edits(&self, revision: &Revision) -> &[Edit] {
        &self.edits[revision.edits.clone()]
    }
}

/// Goes through both images side by side.
fn compare(old: &Image, new: &Image, edits: &mut Vec<Edit>) {
    let (mut in_old, mut in_new) = (0, 0);
    let rank = |line: Line<'_>| (line.kind(), line.key);
    loop {
        let kept = old.lines_alike(in_old, new, in_new);
        (in_old, in_new) = (in_old + kept, in_new + kept);
        let (was, is) = (old.line(in_old), new.line(in_new));
        let order = match (was, is) {
            (Some(was), Some(is)) => rank(was).cmp(&rank(is)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return,
        };
        let head = match order {
            Ordering::Less => Head::Remove(was.map_or(0, Line::lead)),
            Ordering::Equal => Head::Edit(is.map_or(0, Line::lead)),
            Ordering::Greater => Head::Insert(is.map_or(0, Line::lead)),
        };
        let pass = |place: &mut usize| mem::replace(place, *place + 1);
        let gone = order.is_le().then(|| pass(&mut in_old));
        let come = order.is_ge().then(|| pass(&mut in_new));
        edits.push(Edit { head, kept: kept as u64, gone, come });
    }
}
