//! Reads what `writer` wrote. Each method gives `None` if the bits run out or make no sense.

use super::{Changed, Habits, Head, bits::BitReader, form, naming, unzigzag};
use crate::{
    id::Entity,
    num::Num,
    state::{Cell, Image, Line, NEVER},
};

pub(in crate::prediction) struct Reader<'a> {
    bits: BitReader<'a>,
    habits: &'a mut Habits,
    tick: u64,
    recent: [Entity; 2],
    changed: Changed,
    number: Num,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], habits: &'a mut Habits, tick: u64) -> Self {
        let (bits, recent) = (BitReader::new(bytes), [Entity::NOBODY; 2]);
        Self { bits, habits, tick, recent, changed: Changed::new(), number: Num::ZERO }
    }

    pub fn head(&mut self) -> Option<Head> {
        let head = self.head_bits()?;
        self.habits.note_head(head);
        self.number = Num::ZERO;
        Head::from_bits(head)
    }

    fn head_bits(&mut self) -> Option<u32> {
        for guess in self.habits.next_heads() {
            if self.bits.flag()? {
                return Some(guess);
            }
        }
        match self.bits.flag()? {
            true => Some(self.habits.head_at(self.bits.bits(8)? as u8)),
            false => self.bits.bits(32),
        }
    }

    pub fn field(&mut self) -> Option<u64> {
        let guess = self.habits.next_field();
        let value = if self.bits.flag()? { (*guess).into() } else { self.bits.count()? };
        *guess = value as u32;
        Some(value)
    }

    /// What follows [`Head::Entity`].
    pub fn begin_entity(&mut self) -> Option<Entity> {
        let least = self.changed.last().map_or(0, |last| last.to_bits() + 1);
        let entity = Entity(least.checked_add(self.bits.count()?)?.try_into().ok()?);
        self.changed.push(entity);
        self.recent[0] = entity;
        Some(entity)
    }

    pub fn entity(&mut self) -> Option<Entity> {
        let entity = match self.field()? {
            0 => return Some(self.recent[0]),
            1 => self.recent[1],
            naming::NOBODY => return Some(Entity::NOBODY),
            naming::OTHER => Entity(self.bits.count()?.try_into().ok()?),
            naming::CHANGED => {
                *self.changed.get(self.bits.bits(naming::width(self.changed.len()))? as usize)?
            }
            _ => return None,
        };
        self.recent = [entity, self.recent[0]];
        Some(entity)
    }

    pub fn expect(&mut self, number: Num) {
        self.number = number;
    }

    pub fn number(&mut self) -> Option<Num> {
        self.number = self.difference(self.number)?;
        Some(self.number)
    }

    fn difference(&mut self, old: Num) -> Option<Num> {
        let field = self.field()?;
        let amount = unzigzag(field >> 2);
        Some(match field & 3 {
            form::WHOLE => Num::from_bits(old.to_bits().wrapping_add(amount << 32)),
            form::GRID_STEPS => Num::from_grid_steps(old.grid_steps() + amount),
            form::BITS => Num::from_bits(old.to_bits().wrapping_add(amount)),
            _ => Num::from_bits(self.bits.count()? as i64),
        })
    }

    /// Adds its words to the last line of an image, which is of this kind.
    pub fn cells(&mut self, old: Option<Line<'_>>, kind: u8, image: &mut Image) -> Option<()> {
        for place in 0..usize::try_from(self.field()?).ok()? {
            let was = old.and_then(|it| it.cell(place));
            let word = match Cell::of(kind, place) {
                Cell::Number => {
                    self.difference(Num::from_bits(was.unwrap_or(0) as i64))?.to_bits() as u64
                }
                Cell::Tick => match self.field()? {
                    0 => was?,
                    1 => NEVER,
                    ahead => self.tick.wrapping_add(ahead - 1),
                },
                Cell::Party => self.entity()?.to_bits() | self.field()? << 32,
            };
            image.append(Num::from_bits(word as i64));
        }
        Some(())
    }

    pub fn is_at_end(&self) -> bool {
        self.bits.is_at_end()
    }
}
