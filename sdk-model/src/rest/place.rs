//! A place in JSON, written `config.url`, `items.0` or `teams.*.id`; or as a JSON Pointer of RFC 6901,
//! for keys that have dots or slashes: `/labels/example.com~1owner`.

use jsonptr::{PointerBuf, Token};
use std::borrow::Cow;

/// The step that takes each element of an array.
pub const EACH: &str = "*";

/// The keys and indices on the way to it.
pub fn steps(place: &str) -> Vec<Cow<'_, str>> {
    fn decoded(step: &str) -> Cow<'_, str> {
        Token::from_encoded(step).map_or(step.into(), |it| it.decoded().into_owned().into())
    }
    match place.strip_prefix('/') {
        Some(pointer) => pointer.split('/').map(decoded).collect(),
        None => place.split_terminator('.').map(Cow::from).collect(),
    }
}

/// The place at the end of these steps, in the plainer form that can say it.
pub fn of(steps: &[impl AsRef<str>]) -> String {
    let steps = Vec::from_iter(steps.iter().map(AsRef::as_ref));
    if steps.iter().all(|it| is_plain(it) || *it == EACH) {
        return steps.join(".");
    }
    pointer(&steps)
}

/// The same, always as a JSON Pointer.
pub fn pointer(steps: &[impl AsRef<str>]) -> String {
    PointerBuf::from_tokens(steps.iter().map(AsRef::as_ref)).to_string()
}

/// Whether the key is a place as it stands.
pub fn is_plain(key: &str) -> bool {
    !key.contains(['.', '/']) && !matches!(key, "" | EACH)
}

#[test]
fn any_key_can_be_named() {
    assert_eq!(
        of(&["labels", "example.com/owner"]),
        "/labels/example.com~1owner"
    );
    assert_eq!(
        steps("/labels/example.com~1owner/~0"),
        ["labels", "example.com/owner", "~"]
    );
    assert_eq!(of(&steps("teams.*.id")), "teams.*.id");
}
