//! `tracing` events as the JSON lines that the host merges into its own log.

use super::{Launch, variable};
use crate::diagnostic::secrets;
use crate::sync::lock;
use serde_json::{Map, Value};
use std::fs::File;
use std::io::Write;
use std::sync::Mutex;
use std::time::SystemTime;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

/// Their events describe frames and headers, an API token among them.
const TRANSPORT_CRATES: [&str; 5] = ["h2", "hyper", "hyper_util", "rustls", "tonic"];
/// The host does not parse lines over 64 KiB, and JSON escapes can take six bytes for one.
const MAX_FIELD_BYTES: usize = 8 << 10;

/// Where records go, if not to stderr.
static RELAY: Mutex<Option<File>> = Mutex::new(None);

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
        let _ = tracing::subscriber::set_global_default(
            tracing_subscriber::registry().with(HostLog(level)),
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

#[cfg(unix)]
pub(super) fn write_to(relay: File) {
    *lock(&RELAY) = Some(relay);
}

fn write_record(record: &Value) {
    let line = format!("{record}\n");
    let _ = match &mut *lock(&RELAY) {
        Some(relay) => relay.write_all(line.as_bytes()),
        None => std::io::stderr().write_all(line.as_bytes()),
    };
}

#[derive(Clone, Default)]
struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, text: &str) {
        let mut text = text.to_owned();
        secrets::redact(&mut text);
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

struct HostLog(LevelFilter);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for HostLog {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        let origin = metadata.target().split("::").next().unwrap_or_default();
        *metadata.level() <= self.0 && !TRANSPORT_CRATES.contains(&origin)
    }

    fn register_callsite(&self, _: &'static Metadata<'static>) -> tracing::subscriber::Interest {
        tracing::subscriber::Interest::sometimes()
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.0)
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(fields);
        }
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        if let Some(span) = context.span(id)
            && let Some(fields) = span.extensions_mut().get_mut::<Fields>()
        {
            values.record(fields);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let mut line = Fields::default();
        for span in context
            .event_scope(event)
            .into_iter()
            .flat_map(|scope| scope.from_root())
        {
            line.0.extend(
                span.extensions()
                    .get::<Fields>()
                    .cloned()
                    .unwrap_or_default()
                    .0,
            );
        }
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
        write_record(&Value::Object(line));
    }
}
