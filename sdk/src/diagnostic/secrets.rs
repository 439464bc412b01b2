//! A second line of defence: the secrets of the calls in flight are redacted from every diagnostic,
//! log line and panic message, whoever wrote it.

use super::encodings::find_decoded;
use super::secret_index::{SHORTEST, SecretIndex};
use crate::sync::lock;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

/// More is not worth a copy on every call. All that follows this much of a secret is redacted.
const LONGEST: usize = 64 << 10;

static LIVE: Mutex<SecretIndex> = Mutex::new(SecretIndex::new());

type Watcher = dyn Fn(&str) + Send + Sync;

/// Texts that are redacted from all diagnostics and logs, for as long as this lives. The SDK does that
/// for sensitive attributes. Keep one in the client for other secrets, such as a session's token.
///
/// ```
/// let secrets = tfsdk::Secrets::default();
/// secrets.learn(["a/b c"]);
/// assert_eq!(tfsdk::redact("bad token=a%2Fb+c"), "bad token=(sensitive)");
/// ```
#[derive(Default)]
pub struct Secrets {
    known: Mutex<BTreeSet<Arc<[u8]>>>,
    watcher: OnceLock<Box<Watcher>>,
}

impl Secrets {
    /// Adds these. One of fewer than four bytes is left out.
    pub fn learn(&self, found: impl IntoIterator<Item: AsRef<str>>) {
        let mut known = lock(&self.known);
        for text in found {
            let text = text.as_ref().trim();
            let head = &text.as_bytes()[..text.len().min(LONGEST)];
            if text.len() < SHORTEST || known.contains(head) {
                continue;
            }
            let head = Arc::<[u8]>::from(head);
            known.insert(head.clone());
            lock(&LIVE).insert(head);
            if let Some(watcher) = self.watcher.get() {
                watcher(text);
            }
        }
    }

    /// Those learnt so far.
    pub fn known(&self) -> Vec<String> {
        let known = lock(&self.known);
        known
            .iter()
            .map(|it| String::from_utf8_lossy(it).into())
            .collect()
    }

    /// Has `watcher` told of each that is learnt from now on. Only the first call counts.
    pub fn watch(&self, watcher: impl Fn(&str) + Send + Sync + 'static) {
        self.watcher.get_or_init(|| Box::new(watcher));
    }

    /// The text, with `mask` in place of each of these secrets.
    pub fn replace_in(&self, text: &str, mask: &str) -> String {
        let mut index = SecretIndex::new();
        lock(&self.known)
            .iter()
            .for_each(|it| index.insert(it.clone()));
        replace(&index, text, mask)
    }
}

impl Drop for Secrets {
    fn drop(&mut self) {
        for secret in lock(&self.known).iter() {
            lock(&LIVE).remove(secret);
        }
    }
}

/// The text without any of the live [`Secrets`], also where they are escaped, percent-encoded or in
/// base64. Diagnostics and logs go through this by themselves. Call it before you shorten a text, since
/// half of a secret is not found.
pub fn redact(text: &str) -> String {
    replace(&lock(&LIVE), text, "(sensitive)")
}

fn replace(secrets: &SecretIndex, text: &str, mask: &str) -> String {
    if secrets.is_empty() {
        return text.to_owned();
    }
    let mut found = find_decoded(text.as_bytes(), &|decoded| {
        let mut found = secrets.find_in(decoded);
        for head in found.iter_mut().filter(|it| it.len() >= LONGEST) {
            head.end = decoded.len();
        }
        found
    });
    found.sort_by_key(|range| range.start);
    let (mut redacted, mut copied) = (Vec::new(), 0);
    for secret in found {
        if secret.start >= copied {
            redacted.extend(&text.as_bytes()[copied..secret.start]);
            redacted.extend(mask.as_bytes());
        }
        copied = copied.max(secret.end);
    }
    redacted.extend(&text.as_bytes()[copied..]);
    String::from_utf8_lossy(&redacted).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_however_it_is_encoded() {
        let secrets = Secrets::default();
        secrets.learn(["p\"a/s s+<é😀\n>"]);
        for spelling in [
            r#"p\"a\/s s+\u003C\u00e9\ud83d\ude00\n\u003e"#,
            r#"p\\\"a/s s+<é😀\\n>"#,
            r#"p\"a/s s+<\u{e9}\u{1f600}\n>"#,
            r#"p"a/s s+<\xc3\xa9\xf0\x9f\x98\x80\n>"#,
            "p%22a%2fs%20s+%3C%C3%A9%F0%9F%98%80%0A%3E",
            "p%22a%2Fs+s%2B%3C%C3%A9%F0%9F%98%80%0A%3E",
            "p%5C%22a%2Fs+s%2B%3C%5Cu00e9%F0%9F%98%80%5Cn%3E",
            "p&quot;a&#x2F;s s+&lt;&#233;😀\n&gt;",
            "bWU6cCJhL3Mgcys8w6nwn5iACj4",
        ] {
            let text = format!("refused: {spelling}.");
            assert_eq!(secrets.replace_in(&text, "*"), "refused: *.", "{spelling}");
        }
    }

    #[test]
    fn no_part_of_a_very_long_secret_is_left() {
        let secret = String::from_iter((0..LONGEST).map(|it| format!("{it},")));
        let secrets = Secrets::default();
        secrets.learn([&secret]);
        assert_eq!(secrets.replace_in(&format!("bad: {secret}"), "*"), "bad: *");
    }
}
