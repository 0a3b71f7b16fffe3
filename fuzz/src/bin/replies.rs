//! Fuzzes [`fuzz::replies`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::replies::seeds()), |input: &[u8]| {
    fuzz::replies::run(input);
});
