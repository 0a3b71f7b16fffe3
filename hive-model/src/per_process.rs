//! State that a forked child must not inherit.

use std::sync::OnceLock;
use std::{mem, process};

/// A value that starts afresh in each process.
///
/// A forked child has none of its parent's other threads, so the parent's runtime would never answer
/// it and the parent's locks may be held for ever. It also shares the parent's sockets. The child
/// therefore neither uses nor drops the value that it inherits.
pub struct PerProcess<T: Default> {
    process_id: u32,
    value: T,
    /// Only a child sets this, so no thread of the parent can hold its lock at a fork.
    in_child: OnceLock<Box<PerProcess<T>>>,
}

impl<T: Default> PerProcess<T> {
    /// This process's value.
    pub fn get(&self) -> &T {
        if self.is_own() { &self.value } else { self.in_child.get_or_init(Box::default).get() }
    }

    /// The id alone does not decide, since a descendant may get the id of an ancestor that has ended.
    fn is_own(&self) -> bool {
        self.in_child.get().is_none() && self.process_id == process::id()
    }
}

impl<T: Default> Default for PerProcess<T> {
    fn default() -> PerProcess<T> {
        PerProcess { process_id: process::id(), value: T::default(), in_child: OnceLock::new() }
    }
}

impl<T: Default> Drop for PerProcess<T> {
    fn drop(&mut self) {
        if !self.is_own() {
            mem::forget(mem::take(&mut self.value));
        }
    }
}

#[test]
fn an_inherited_value_is_neither_used_nor_dropped() {
    use std::sync::Arc;

    let value = Arc::new(7);
    let made_in =
        |process_id| PerProcess { process_id, value: value.clone(), in_child: OnceLock::new() };
    assert_eq!(**made_in(process::id()).get(), 7);
    assert_eq!(Arc::strong_count(&value), 1);
    assert_eq!(**made_in(process::id() + 1).get(), 0);
    assert_eq!(Arc::strong_count(&value), 2);
}
