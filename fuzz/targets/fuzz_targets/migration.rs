#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tickwright_fuzz_targets::migration(input);
});
