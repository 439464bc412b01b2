//! A second line of defence: the secrets of the calls in flight are redacted from every diagnostic,
//! log line and panic message, whoever wrote it.

use super::secret_index::SecretIndex;
use crate::sync::lock;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

/// Redacting shorter text would garble messages; longer text is not worth a copy on every call.
const LENGTHS: RangeInclusive<usize> = 4..=(64 << 10);

static LIVE: Mutex<SecretIndex> = Mutex::new(SecretIndex::new());

/// Secrets that are redacted for as long as this lives.
#[derive(Default)]
pub(crate) struct Secrets(Mutex<BTreeSet<Arc<[u8]>>>);

impl Secrets {
    pub(crate) fn learn(&self, found: Vec<Cow<'_, str>>) {
        let mut known = lock(&self.0);
        let trimmed = found.iter().map(|text| text.trim());
        let worth_keeping = trimmed.filter(|text| LENGTHS.contains(&text.len()));
        for spelling in worth_keeping.flat_map(spellings) {
            if known.insert(spelling.clone()) {
                lock(&LIVE).insert(spelling);
            }
        }
    }
}

impl Drop for Secrets {
    fn drop(&mut self) {
        for spelling in lock(&self.0).iter() {
            lock(&LIVE).remove(spelling);
        }
    }
}

/// The secret as it is, and as `Debug` and JSON would quote it.
fn spellings(secret: &str) -> Vec<Arc<[u8]>> {
    let mut spellings = vec![secret.as_bytes().into()];
    let is_never_escaped = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    if !secret.bytes().all(is_never_escaped) {
        let as_json = serde_json::Value::from(secret).to_string();
        for quoted in [format!("{secret:?}"), as_json] {
            spellings.push(quoted.as_bytes()[1..quoted.len() - 1].into());
        }
    }
    spellings
}

pub(crate) fn redact(text: &mut String) {
    let found = lock(&LIVE).find_in(text.as_bytes());
    if found.is_empty() {
        return;
    }
    let mut redacted = String::new();
    let mut copied = 0;
    for secret in found {
        redacted += &text[copied..secret.start];
        redacted += "(sensitive)";
        copied = secret.end;
    }
    *text = redacted + &text[copied..];
}
