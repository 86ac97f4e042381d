//! Moved to `hosts::common::stderr`.
