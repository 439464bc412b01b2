//! Strings that match a `pattern`.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// In the order that APIs are likeliest to take them.
const CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// How often to repeat what may be repeated, so that some match meets a `length` too.
const REPEATS: [u32; 7] = [3, 1, 8, 12, 16, 32, 64];
const VARIANTS: usize = 4;

/// Likely matches: the provider's own validator has the last word.
pub fn matches(pattern: &str) -> Vec<String> {
    let parsed = ParserBuilder::new()
        .unicode(false)
        .utf8(false)
        .build()
        .parse(pattern);
    let mut found = Vec::new();
    for (hir, repeats) in parsed.iter().flat_map(|hir| REPEATS.map(|it| (hir, it))) {
        found.extend((0..VARIANTS).map(|variant| Sampler { repeats, variant }.text(hir)));
    }
    found
}

#[derive(Clone, Copy)]
struct Sampler {
    repeats: u32,
    variant: usize,
}

impl Sampler {
    fn text(self, hir: &Hir) -> String {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => String::new(),
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
            HirKind::Class(class) => self.character(class).into_iter().collect(),
            HirKind::Capture(capture) => self.text(&capture.sub),
            HirKind::Concat(parts) => parts.iter().map(|part| self.text(part)).collect(),
            HirKind::Alternation(options) => self.text(&options[self.variant % options.len()]),
            HirKind::Repetition(repeated) => {
                let count = self
                    .repeats
                    .clamp(repeated.min, repeated.max.unwrap_or(u32::MAX));
                // Repeats inside repeats would multiply.
                let inner = Self {
                    repeats: self.repeats.min(3),
                    ..self
                };
                inner.text(&repeated.sub).repeat(count as usize)
            }
        }
    }

    fn character(self, class: &Class) -> Option<char> {
        let class = match class {
            Class::Bytes(bytes) => bytes.clone(),
            Class::Unicode(unicode) => unicode.to_byte_class()?,
        };
        let is_in = |byte: &u8| {
            class
                .iter()
                .any(|range| (range.start()..=range.end()).contains(byte))
        };
        let others = (b' '..=b'~').filter(|byte| !byte.is_ascii_alphanumeric());
        let allowed = CHARACTERS.bytes().chain(others).filter(is_in);
        allowed.cycle().nth(self.variant).map(char::from)
    }
}

#[cfg(test)]
mod tests {
    use super::matches;
    use std::collections::BTreeSet;

    #[test]
    fn each_pattern_gets_several_matches() {
        for pattern in [
            r"^[A-Z]{2}-\d{4}$",
            r"^(eu|us)-[^a-z\s]+$",
            r"^#?[0-9a-f]{6}$",
            r"(?i)^x.y\.z$",
        ] {
            let regex = regex_lite::Regex::new(pattern).unwrap();
            let found = BTreeSet::from_iter(matches(pattern));
            assert!(
                found.len() > 2 && found.iter().all(|it| regex.is_match(it)),
                "{pattern}: {found:?}"
            );
        }
    }
}
