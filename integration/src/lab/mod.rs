//! Real servers, started from their published artifacts and reachable on loopback only.

mod beeline;
mod delay;
mod distribution;
mod emulators;
mod hdfs;
mod hive;
mod jwt;
mod kdc;
mod ldap;
mod link;
mod loopback;
mod maven;
mod metastore;
mod minio;
mod pki;
mod postgres;
mod process;
mod profile;
mod settings;
mod spark;
mod transactional;
mod zookeeper;

pub use beeline::beeline;
pub use delay::delayed;
pub use distribution::{
    DISTRIBUTIONS, Distribution, HIVE_1_2, HIVE_2_3, HIVE_3_1, HIVE_4_0, Jars, SPARK_3_5,
};
pub use emulators::Emulators;
pub use hdfs::Hdfs;
pub use hive::{Lab, Server};
pub use jwt::Issuer;
pub use kdc::{Kdc, REALM};
pub use ldap::{LDAP_PASSWORD, LDAP_USER};
pub use link::link;
pub use loopback::shim;
pub use minio::Minio;
pub use pki::{Gateway, Pki, STORE_PASSWORD};
pub use postgres::Postgres;
pub use process::{Lifetime, free_port};
pub use profile::{Cell, HTTP_PATH, PROFILES, Setup};
pub use spark::Format;
pub use zookeeper::ZooKeeper;
