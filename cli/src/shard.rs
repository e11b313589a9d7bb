//! `--shard K/N`

use std::{num::NonZeroU32, str::FromStr};

/// One of `count` shares of some work.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0, where K is from 1.
    pub index: u32,
    pub count: NonZeroU32,
}

impl Shard {
    pub const ALL: Self = Self { index: 0, count: NonZeroU32::MIN };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(k, n)| {
            Some(Self { index: k.parse::<u32>().ok()?.checked_sub(1)?, count: n.parse().ok()? })
        });
        let shard = shard.filter(|shard| shard.index < shard.count.get());
        shard.ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}
