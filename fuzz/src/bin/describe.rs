//! Fuzzes [`fuzz::describe`].
#![no_main]

libfuzzer_sys::fuzz_target!(init: fuzz::sow(&fuzz::describe::seeds()), |input: &[u8]| {
    fuzz::describe::run(input);
});
