//! Fuzzes [`fuzz::frames`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::frames::seeds()), |input: &[u8]| {
    fuzz::frames::run(input);
});
