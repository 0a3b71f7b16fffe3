//! On demand.
#![cfg(test)]
