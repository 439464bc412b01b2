//! Bodies as `application/x-www-form-urlencoded`.

use crate::document::Document;
use form_urlencoded::Serializer;

/// Nested names are written `a[b][0]`. Null and what is empty have an empty value, which is how a form clears.
pub(super) fn encode(body: &Document) -> String {
    let mut form = Serializer::new(String::new());
    for (name, value) in body.entries() {
        add(&mut form, name, value);
    }
    form.finish()
}

fn add(form: &mut Serializer<'_, String>, name: &str, value: &Document) {
    match value {
        Document::Object(entries) if !entries.is_empty() => {
            for (key, inner) in entries {
                add(form, &format!("{name}[{key}]"), inner);
            }
        }
        Document::Array(items) if !items.is_empty() => {
            for (index, inner) in items.iter().enumerate() {
                add(form, &format!("{name}[{index}]"), inner);
            }
        }
        _ => {
            form.append_pair(name, value.text().unwrap_or_default());
        }
    }
}
