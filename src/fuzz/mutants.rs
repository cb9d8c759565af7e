//! Seeded fuzzing for the tests of each parser.

/// A second or two for the slowest parser.
const ROUNDS: usize = 3000;

const AWKWARD: [&str; 24] = [
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\"",
    "\\",
    ",",
    ";",
    "[",
    "]",
    ".",
    "-",
    "?",
    "0",
    "1",
    "9",
    "é",
    "\u{301}",
    "İ",
    "\u{feff}",
    "-1",
    "1e999",
    "18446744073709551615",
];

/// Hands `parse` the samples with pieces cut, copied and replaced. It must not panic, and says whether it took the
/// text. Some must be taken and some not, or the fuzzing has missed its mark.
pub fn mutants(samples: &[&str], mut parse: impl FnMut(&str) -> bool) {
    let (mut random, mut taken) = (fastrand::Rng::with_seed(11), 0);
    for _ in 0..ROUNDS {
        let mut text: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
        for _ in 0..random.usize(1..4) {
            let mut span = |longest: usize| {
                let start = random.usize(..=text.len());
                start..(start + random.usize(..=longest)).min(text.len())
            };
            let (place, copied) = (span(2), span(60));
            let piece = if random.u8(..4) == 0 {
                text[copied].to_vec()
            } else {
                AWKWARD[random.usize(..AWKWARD.len())].chars().collect()
            };
            text.splice(place, piece);
        }
        let text = String::from_iter(text);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&text)));
        taken += usize::from(outcome.unwrap_or_else(|_| panic!("it failed on {text:?}")));
    }
    assert!(0 < taken && taken < ROUNDS, "{taken} of {ROUNDS} were taken");
}
