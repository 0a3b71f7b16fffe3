//! Fuzzes [`fuzz::splits`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::splits::seeds()), |input: &[u8]| {
    fuzz::splits::run(input);
});
