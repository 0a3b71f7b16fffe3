//! Real Apache Hive, started from its Maven artifacts and reachable on loopback only.

mod distribution;
mod loopback;
mod server;
mod settings;

pub use distribution::{Distribution, HIVE_4_0, Jars};
pub use server::{Lab, Lifetime, Server};
