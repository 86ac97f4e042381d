//! The binary, run as a user would on throwaway projects. One file per feature.

mod adoption;
mod audit;
mod cache;
mod capture;
mod ci_reports;
#[cfg(target_os = "linux")]
mod cleanup;
mod confinement;
mod conformance;
mod culprits;
mod diff;
mod diff_base;
mod docs;
mod drill;
mod expectations;
mod explain;
mod faults;
mod fixes;
mod guides;
mod init;
mod live;
mod loading;
mod other_hosts;
mod outputs;
mod payloads;
mod record;
mod released;
mod repositories;
mod schema;
mod several_hosts;
mod snapshots;
mod support;
mod system;
mod workflow;
mod world;
