//! Finds the servers that the [`Options`](crate::Options) name, and opens a session on one of them.

mod candidates;
mod doctor;
mod failover;
#[cfg(feature = "glue")]
mod glue;
#[cfg(feature = "zookeeper")]
mod zookeeper;

use std::time::Duration;

pub use self::doctor::Check;

/// How often a wait checks its interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
