//! `tracing` events as the JSON lines that the host merges into its own log.

mod spans;

use super::{Launch, variable};
use crate::diagnostic::secrets;
use serde_json::{Map, Value};
use spans::Spans;
use std::time::SystemTime;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use tracing_core::span::Current;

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
        let _ = tracing::subscriber::set_global_default(HostLog {
            level,
            spans: Spans::default(),
        });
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

struct HostLog {
    level: LevelFilter,
    spans: Spans,
}

impl Subscriber for HostLog {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        let origin = metadata.target().split("::").next().unwrap_or_default();
        *metadata.level() <= self.level && !TRANSPORT_CRATES.contains(&origin)
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.level)
    }

    fn new_span(&self, attributes: &Attributes<'_>) -> Id {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        let parent = parent(attributes.parent(), attributes.is_contextual());
        self.spans.open(attributes.metadata(), parent, fields)
    }

    fn record(&self, span: &Id, values: &Record<'_>) {
        let mut fields = Fields::default();
        values.record(&mut fields);
        self.spans.add_fields(span, fields);
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, span: &Id) {
        spans::enter(span);
    }

    fn exit(&self, span: &Id) {
        spans::exit(span);
    }

    fn current_span(&self) -> Current {
        self.spans.current()
    }

    fn clone_span(&self, span: &Id) -> Id {
        self.spans.hold(span);
        span.clone()
    }

    fn try_close(&self, span: Id) -> bool {
        self.spans.release(&span)
    }

    fn event(&self, event: &Event<'_>) {
        let parent = parent(event.parent(), event.is_contextual());
        let mut line = self.spans.fields_within(parent);
        event.record(&mut line);
        let Fields(mut line) = line;
        line.entry("@message").or_insert("".into());
        line.insert(
            "@level".into(),
            event
                .metadata()
                .level()
                .as_str()
                .to_ascii_lowercase()
                .into(),
        );
        line.insert("@module".into(), event.metadata().target().into());
        // The host takes any other number of digits for plain text.
        line.insert(
            "@timestamp".into(),
            humantime::format_rfc3339_micros(SystemTime::now())
                .to_string()
                .into(),
        );
        super::write_to_host(&format!("{}\n", Value::Object(line)));
    }
}

fn parent(named: Option<&Id>, is_contextual: bool) -> Option<Id> {
    if is_contextual {
        spans::innermost()
    } else {
        named.cloned()
    }
}
