//! The kinds of record, each with its one encoding for both the checksum and the snapshot.

mod ability;
mod effect;
mod entity;
mod kind;
mod link;
mod world;

pub(crate) use ability::{Delivery, Grant, Offer, Run, Time, Wait};
pub(crate) use effect::{Extra, Instance, Magnitude};
pub(crate) use entity::{Attribute, Component, Header, TagCount};
pub(crate) use kind::{NEVER, Record, Timers, Topic};
pub(crate) use link::Link;
pub(crate) use world::{Feature, Global, Parked, Request, RollKey};
