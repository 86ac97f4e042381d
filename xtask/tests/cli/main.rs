//! The binary, run as a user would on throwaway projects. One file per feature.

mod audit;
mod capture;
mod ci_reports;
mod conformance;
mod diff;
mod drill;
mod init;
mod live;
mod record;
mod schema;
mod support;
