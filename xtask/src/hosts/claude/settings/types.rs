//! The strict types of settings.

pub use crate::hosts::common::types::{Fields, Type, check_fields};
