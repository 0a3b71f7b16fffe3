//! Fuzzes [`fuzz::types`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::types::seeds()), |input: &[u8]| {
    fuzz::types::run(input);
});
