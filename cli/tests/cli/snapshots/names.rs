// Written by `tickwright generate`. Do not edit.

#[allow(dead_code, missing_docs)]
#[rustfmt::skip]
pub mod attributes {
    pub const ATTRIBUTES: ::tickwright::AttributeId = ::tickwright::AttributeId::from_bits(0x1769d783b6c30);
    pub const CLASS: ::tickwright::AttributeId = ::tickwright::AttributeId::from_bits(0x135ad13d1512a);
    pub const MAX_HEALTH: ::tickwright::AttributeId = ::tickwright::AttributeId::from_bits(0x130a81eee212b);
}

#[allow(dead_code, missing_docs)]
#[rustfmt::skip]
pub mod effects {
    pub const CHILL: ::tickwright::EffectId = ::tickwright::EffectId::from_bits(0x26fc9aac0b253);
}

#[allow(dead_code, missing_docs)]
#[rustfmt::skip]
pub mod tags {
    pub const STATE: ::tickwright::TagId = ::tickwright::TagId::from_bits(0x436ef7b52a17a);
    pub const STATE_STUNNED: ::tickwright::TagId = ::tickwright::TagId::from_bits(0x4697ec4ddc986);
}
