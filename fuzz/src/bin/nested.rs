//! Fuzzes [`fuzz::nested`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::nested::seeds()), |input: &[u8]| {
    fuzz::nested::run(input);
});
