//! Deterministic gameplay rules.
