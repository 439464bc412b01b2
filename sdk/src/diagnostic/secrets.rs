//! A second line of defence: the secrets of the calls in flight are struck from every diagnostic,
//! log line and panic message, whoever wrote it.

use crate::schema::{Attribute, Kind, Shape};
use crate::sync::lock;
use crate::value::Value;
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

    pub(crate) fn learn(&self, shape: &Shape, value: &Value) {
        let mut found = Vec::new();
        collect(shape, value, false, &mut found);
        if !found.is_empty() {
            live().entry(self.0).or_default().extend(found);
        }
    }
}

impl Drop for Secrets {
    fn drop(&mut self) {
        live().remove(&self.0);
    }
}

fn collect(shape: &Shape, value: &Value, mut is_secret: bool, found: &mut Vec<String>) {
    is_secret |= shape.is_secret();
    let mut note = |text: &str| {
        if is_secret && LENGTHS.contains(&text.trim().len()) {
            found.push(text.trim().to_owned());
        }
    };
    match (&shape.kind, value) {
        (_, Value::String(text)) => note(text),
        (_, Value::Bytes(bytes)) if is_secret => note(&String::from_utf8_lossy(bytes)),
        (_, Value::Number(number)) if is_secret => note(&number.to_string()),
        (Kind::Object(object), _) => {
            let may_hold_one =
                |it: &&Attribute| is_secret || it.shape.is_secret() || !it.shape.is_primitive();
            for attribute in object.attributes.iter().filter(may_hold_one) {
                collect(
                    &attribute.shape,
                    value.get(&attribute.name),
                    is_secret,
                    found,
                );
            }
        }
        (Kind::Dynamic, _) => value
            .children()
            .for_each(|child| collect(shape, child, is_secret, found)),
        _ => {
            if let Value::Map(entries) = value {
                entries.keys().for_each(|key| note(key));
            }
            let children = shape.elements().iter().cycle().zip(value.children());
            children.for_each(|(element, child)| collect(element, child, is_secret, found));
        }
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
