//! `tracing` events as the JSON lines that the host merges into its own log.

use super::{Launch, variable};
use crate::diagnostic::secrets;
use serde_json::{Map, Value};
use std::time::SystemTime;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::Registry;

/// Their events describe frames and headers, an API token among them.
const TRANSPORT_CRATES: [&str; 5] = ["h2", "hyper", "hyper_util", "rustls", "tonic"];
/// The host does not parse lines over 64 KiB, and JSON escapes can take six bytes for one.
const MAX_FIELD_BYTES: usize = 8 << 10;

pub(super) fn level(launch: Launch) -> LevelFilter {
    match variable("TF_LOG_PROVIDER").or_else(|| variable("TF_LOG")) {
        Some(level) => parse_level(&level),
        None if launch == Launch::ForDebugging => LevelFilter::DEBUG,
        None => LevelFilter::OFF,
    }
}

/// With logging off nothing is installed, and events cost one comparison.
pub(super) fn install(launch: Launch) {
    let level = level(launch);
    if level != LevelFilter::OFF {
        // An author's own subscriber, installed earlier, stays.
        let write = |line| super::write_to_host(&format!("{line}\n"));
        let _ = tracing::subscriber::set_global_default(
            Registry::default().with(HostLog { level, write }),
        );
    }
}

/// As the host reads it, to which `1` is no level, and so trace.
fn parse_level(level: &str) -> LevelFilter {
    match &*level.to_ascii_uppercase() {
        "OFF" => LevelFilter::OFF,
        "ERROR" => LevelFilter::ERROR,
        "WARN" => LevelFilter::WARN,
        "INFO" => LevelFilter::INFO,
        "DEBUG" => LevelFilter::DEBUG,
        _ => LevelFilter::TRACE,
    }
}

#[derive(Clone, Default)]
struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, text: &str) {
        let mut text = secrets::redact(text);
        if let Some(end) = (MAX_FIELD_BYTES..text.len()).find(|end| text.is_char_boundary(*end)) {
            text.replace_range(end.., "… (cut)");
        }
        let name = if field.name() == "message" {
            "@message"
        } else {
            field.name().trim_start_matches('@')
        };
        if !text.is_empty() {
            self.0.insert(name.to_owned(), text.into());
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

struct HostLog<W> {
    level: LevelFilter,
    write: W,
}

impl<W: Fn(Value) + 'static> Layer<Registry> for HostLog<W> {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, Registry>) -> bool {
        let origin = metadata.target().split("::").next().unwrap_or_default();
        *metadata.level() <= self.level && !TRANSPORT_CRATES.contains(&origin)
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.level)
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, cx: Context<'_, Registry>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = cx.span(id) {
            span.extensions_mut().insert(fields);
        }
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, cx: Context<'_, Registry>) {
        if let Some(span) = cx.span(id)
            && let Some(fields) = span.extensions_mut().get_mut::<Fields>()
        {
            values.record(fields);
        }
    }

    fn on_event(&self, event: &Event<'_>, cx: Context<'_, Registry>) {
        let mut fields = fields_around(event, &cx);
        event.record(&mut fields);
        let Fields(mut line) = fields;
        let level = event.metadata().level().as_str().to_ascii_lowercase();
        // The host takes any other number of digits for plain text.
        let time = humantime::format_rfc3339_micros(SystemTime::now());
        line.entry("@message").or_insert("".into());
        line.insert("@level".into(), level.into());
        line.insert("@module".into(), event.metadata().target().into());
        line.insert("@timestamp".into(), time.to_string().into());
        (self.write)(Value::Object(line));
    }
}

/// Of two spans that have a field of one name, the inner one counts.
fn fields_around(event: &Event<'_>, cx: &Context<'_, Registry>) -> Fields {
    let mut all = Fields::default();
    for span in cx
        .event_scope(event)
        .into_iter()
        .flat_map(|it| it.from_root())
    {
        if let Some(Fields(own)) = span.extensions().get() {
            all.0.extend(own.clone());
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;
    use tracing::{field, info, info_span};

    #[test]
    fn a_line_has_the_fields_of_the_spans_around_it() {
        let (sender, lines) = std::sync::mpsc::channel();
        let write = move |line| sender.send(line).unwrap();
        let level = LevelFilter::INFO;
        let fields = || {
            info!("here");
            let mut line: Value = lines.try_recv().unwrap();
            line.as_object_mut()
                .unwrap()
                .retain(|key, _| !key.starts_with('@'));
            line
        };
        tracing::subscriber::with_default(
            Registry::default().with(HostLog { level, write }),
            || {
                let outer = info_span!("outer", a = 1, b = 1, late = field::Empty);
                let inner = outer.in_scope(|| info_span!("inner", b = 2));
                outer.record("late", 3);
                drop(outer);
                let kept = inner.in_scope(tracing::Span::current);
                drop(inner);
                assert_eq!(
                    kept.in_scope(fields),
                    json!({"a": "1", "b": "2", "late": "3"})
                );
                let alone = kept.in_scope(|| info_span!(parent: None, "alone", c = 4));
                assert_eq!(alone.in_scope(fields), json!({"c": "4"}));
                assert_eq!(fields(), json!({}));
            },
        );
    }
}
