//! The encodings in which a server may repeat a secret. No two encoders escape the same characters, so
//! the text is decoded, and not the secret encoded.

use base64::Engine as _;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use std::ops::Range;

/// As for JSON inside a form inside JSON.
const MOST_LAYERS: usize = 3;
/// That of the shortest secret.
const SHORTEST_BASE64: usize = 6;

/// If the text starts with an escape: its length, and what it stands for.
type Decoder = fn(&[u8]) -> Option<(usize, Vec<u8>)>;

const DECODERS: [Decoder; 5] = [backslash, percent, form, entity, base64];

/// What `find` finds in the text or any decoding of it, as ranges of the text.
pub(super) fn find_decoded(
    text: &[u8],
    find: &dyn Fn(&[u8]) -> Vec<Range<usize>>,
) -> Vec<Range<usize>> {
    find_in_layers(text, find, MOST_LAYERS)
}

fn find_in_layers(
    text: &[u8],
    find: &dyn Fn(&[u8]) -> Vec<Range<usize>>,
    layers: usize,
) -> Vec<Range<usize>> {
    let mut found = find(text);
    if layers == 0 {
        return found;
    }
    for decoded in DECODERS.into_iter().filter_map(|it| Decoded::of(text, it)) {
        let inner = find_in_layers(&decoded.bytes, find, layers - 1);
        found.extend(inner.into_iter().map(|range| decoded.source_of(range)));
    }
    found
}

struct Decoded {
    bytes: Vec<u8>,
    /// Where each byte came from.
    sources: Vec<Range<usize>>,
}

impl Decoded {
    /// `None` if the text has no such escape.
    fn of(text: &[u8], decoder: Decoder) -> Option<Self> {
        let mut at = (0..text.len()).find(|at| decoder(&text[*at..]).is_some())?;
        let mut decoded = Self {
            bytes: text[..at].to_vec(),
            sources: (0..at).map(|at| at..at + 1).collect(),
        };
        while at < text.len() {
            let length = match decoder(&text[at..]) {
                Some((length, bytes)) => {
                    decoded.bytes.extend(bytes);
                    length
                }
                None => {
                    decoded.bytes.push(text[at]);
                    1
                }
            };
            decoded.sources.resize(decoded.bytes.len(), at..at + length);
            at += length;
        }
        Some(decoded)
    }

    fn source_of(&self, range: Range<usize>) -> Range<usize> {
        self.sources[range.start].start..self.sources[range.end - 1].end
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

fn character(length: usize, code: u32) -> Option<(usize, Vec<u8>)> {
    Some((length, char::from_u32(code)?.to_string().into_bytes()))
}

/// The few bytes before `end`.
fn up_to(text: &[u8], end: u8) -> Option<&[u8]> {
    Some(&text[..text.iter().take(9).position(|it| *it == end)?])
}

/// As JSON, Rust and Python quote.
fn backslash(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let unit = |at: usize| number(text.get(at..at + 6)?.strip_prefix(b"\\u")?, 16);
    match text.strip_prefix(b"\\")? {
        [b'u', b'{', rest @ ..] => {
            let digits = up_to(rest, b'}')?;
            character(digits.len() + 4, number(digits, 16)?)
        }
        [b'u', ..] => character(6, unit(0)?).or_else(|| {
            let pair = char::decode_utf16([unit(0)? as u16, unit(6)? as u16]).next()?;
            character(12, pair.ok()?.into())
        }),
        [b'x', digits @ ..] => Some((4, vec![number(digits.get(..2)?, 16)? as u8])),
        [letter, ..] => {
            let control = b"nrtbf0".iter().position(|it| it == letter);
            Some((
                2,
                vec![control.map_or(*letter, |at| b"\n\r\t\x08\x0c\0"[at])],
            ))
        }
        [] => None,
    }
}

fn percent(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let digits = text.strip_prefix(b"%")?.get(..2)?;
    Some((3, vec![number(digits, 16)? as u8]))
}

fn form(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    text.starts_with(b"+")
        .then(|| (1, vec![b' ']))
        .or_else(|| percent(text))
}

/// As HTML and XML escape.
fn entity(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let name = up_to(text.strip_prefix(b"&")?, b';')?;
    let code = match name {
        [b'#', b'x' | b'X', digits @ ..] => number(digits, 16)?,
        [b'#', digits @ ..] => number(digits, 10)?,
        b"amp" => b'&'.into(),
        b"lt" => b'<'.into(),
        b"gt" => b'>'.into(),
        b"quot" => b'"'.into(),
        b"apos" => b'\''.into(),
        _ => return None,
    };
    character(name.len() + 2, code)
}

/// In either alphabet. Most words are base64 of something, but not of text.
fn base64(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&STANDARD, LENIENT);
    let standard = |byte: &u8| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(*byte),
    };
    let digits = || text.iter().map_while(standard);
    let start = Vec::from_iter(digits().take(SHORTEST_BASE64));
    let is_text = |bytes: Vec<u8>| {
        str::from_utf8(&bytes).map_or_else(|it| it.error_len().is_none(), |_| true)
    };
    if start.len() < SHORTEST_BASE64 || !ENGINE.decode(start).is_ok_and(is_text) {
        return None;
    }
    let mut run = Vec::from_iter(digits());
    // One digit alone holds no byte.
    run.truncate(run.len() - usize::from(run.len() % 4 == 1));
    Some((run.len(), ENGINE.decode(&run).ok()?))
}
