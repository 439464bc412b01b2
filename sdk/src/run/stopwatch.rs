use std::time::Instant;

/// Times a step for the debug log, and reads no clock when that is off.
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(tracing::enabled!(tracing::Level::DEBUG).then(Instant::now))
    }

    pub(crate) fn milliseconds(&self) -> Option<f64> {
        self.0
            .map(|started| started.elapsed().as_micros() as f64 / 1000.0)
    }
}
