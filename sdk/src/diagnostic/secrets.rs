//! A second line of defence: the secrets of the calls in flight are struck from every diagnostic,
//! log line and panic message, whoever wrote it.

use crate::sync::lock;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

/// Striking shorter text would garble messages; longer text is not worth a copy on every call.
const LENGTHS: RangeInclusive<usize> = 4..=(64 << 10);

fn live() -> MutexGuard<'static, BTreeMap<u64, Vec<String>>> {
    static LIVE: Mutex<BTreeMap<u64, Vec<String>>> = Mutex::new(BTreeMap::new());
    lock(&LIVE)
}

/// Secrets that are struck for as long as this lives.
pub(crate) struct Secrets(u64);

impl Secrets {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn learn(&self, found: Vec<Cow<'_, str>>) {
        let trimmed = found.iter().map(|text| text.trim());
        let worth_keeping: Vec<_> = trimmed
            .filter(|text| LENGTHS.contains(&text.len()))
            .map(str::to_owned)
            .collect();
        if !worth_keeping.is_empty() {
            live().entry(self.0).or_default().extend(worth_keeping);
        }
    }
}

impl Drop for Secrets {
    fn drop(&mut self) {
        live().remove(&self.0);
    }
}

/// Strikes each secret as it is, and as `Debug` and JSON would quote it.
pub(crate) fn redact(text: &mut String) {
    let mut present = Vec::new();
    for secret in live().values().flatten() {
        let quoted = [
            format!("{secret:?}"),
            serde_json::Value::from(&**secret).to_string(),
        ];
        let forms = quoted
            .iter()
            .map(|quoted| &quoted[1..quoted.len() - 1])
            .chain([&**secret]);
        present.extend(forms.filter(|form| text.contains(form)).map(str::to_owned));
    }
    // Longest first, so that one secret inside another does not leave the rest showing.
    present.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
    present.dedup();
    for form in present {
        *text = text.replace(&form, "(sensitive)");
    }
}
