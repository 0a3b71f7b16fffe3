//! Fuzzes [`fuzz::urls`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::urls::seeds()), |input: &[u8]| {
    fuzz::urls::run(input);
});
