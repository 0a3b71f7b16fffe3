//! A campaign of faults between the command and an object store.

use std::collections::BTreeMap;

use integration::campaign::{Dice, together};
use integration::proxy::{Fault, Saboteur, Then};

/// Checks that each read gives all its `lines` or fails. `read` runs the command against the store
/// at the port that it is given, and returns the exit code and the output.
pub(crate) fn give_every_row_or_an_error(
    store: u16,
    lines: usize,
    read: impl Fn(u16) -> (i32, String) + Copy + Send + 'static,
) {
    let read = move |fault: Option<Fault>| {
        let store = Saboteur::new(store, fault).unwrap();
        let (code, text) = read(store.port);
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        lines.sort();
        (code, lines, store)
    };
    let (code, whole, clean) = read(None);
    assert_eq!((code, whole.len()), (0, lines));
    let (mut dice, runs) = Dice::from_environment(12).unwrap();
    let statuses = [403, 404, 500, 503].map(Then::Status);
    let mut tally = BTreeMap::<i32, usize>::new();
    for wave in 0..runs.div_ceil(6) {
        let fault = |then| Fault { lasts: wave % 2 == 1, ..dice.fault(clean.turns(), then) };
        let faults: Vec<_> =
            statuses.into_iter().chain([Then::Close, Then::Stall]).map(fault).collect();
        let outcomes = together(faults.iter().map(|&fault| move || read(Some(fault)))).unwrap();
        for (fault, (code, lines, store)) in faults.iter().zip(outcomes) {
            assert!(store.broken().is_some(), "{fault:?}");
            // Exit code 8 is a refusal during planning, and 13 is a failure while reading.
            assert!(matches!(code, 8 | 13) || code == 0 && lines == whole, "{fault:?}: {code}");
            *tally.entry(code).or_default() += 1;
        }
    }
    println!("runs with a failing store, by exit code: {tally:?}");
}
