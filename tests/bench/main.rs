//! The benchmark. `scripts/bench` builds and runs it; it prints Markdown tables.

mod aws;
mod batches;
mod commands;
mod compile;
mod cost;
mod direct;
mod exercise;
mod fallback;
mod growth;
mod meter;
mod peer;
mod replay;
mod rest;
mod secrets;
mod tools;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

const SECTIONS: [(&str, fn()); 11] = [
    ("peer", peer::run),
    ("growth", growth::run),
    ("commands", commands::run),
    ("tools", tools::run),
    ("rest", rest::run),
    ("batches", batches::run),
    ("exercise", exercise::run),
    ("fallback", fallback::run),
    ("large", aws::debug_builds),
    ("serving", aws::serving),
    ("compile", compile::run),
];

fn main() -> ExitCode {
    if let Some(provider) = std::env::var_os(meter::PROVIDER) {
        return meter::stand_in_for(provider);
    }
    let chosen: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen
        .iter()
        .find(|name| SECTIONS.iter().all(|(known, _)| known != name))
    {
        eprintln!(
            "there is no section `{unknown}`; choose from {:?}",
            SECTIONS.map(|(name, _)| name)
        );
        return ExitCode::FAILURE;
    }
    for (name, run) in SECTIONS
        .into_iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
    {
        println!("\n## {name}\n");
        run();
    }
    ExitCode::SUCCESS
}

/// A file or folder among the release builds.
fn built(name: &str) -> PathBuf {
    let this = std::env::current_exe().unwrap();
    this.ancestors().nth(2).unwrap().join("release").join(name)
}

/// With Cargo's default settings. Returns what it printed.
fn run_in_crate(root: &Path, command: &mut Command) -> String {
    let output = command
        .current_dir(root)
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("CARGO_INCREMENTAL")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn cargo(root: &Path, arguments: &[&str]) -> String {
    run_in_crate(root, Command::new("cargo").args(arguments))
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed().as_secs_f64(), result)
}

/// Two columns of samples for each measure, shown as medians and their ratio.
#[derive(Default)]
struct Table(Vec<(String, [Vec<f64>; 2])>);

impl Table {
    fn record(&mut self, measure: &str, column: usize, sample: f64) {
        if self.0.iter().all(|(name, _)| name != measure) {
            self.0.push((measure.to_owned(), Default::default()));
        }
        self.0
            .iter_mut()
            .filter(|(name, _)| name == measure)
            .for_each(|(_, samples)| samples[column].push(sample));
    }

    fn print_growth(self, usual: &str) {
        self.print([usual, "Ten times", "Ratio"], |small, large| {
            format!("{:.1}x", large / small)
        });
    }

    fn print(self, headings: [&str; 3], compare: fn(f64, f64) -> String) {
        println!("| Measure | {} |\n|---|--:|--:|--:|", headings.join(" | "));
        for (measure, samples) in self.0 {
            let [first, second] = samples.map(median);
            println!(
                "| {measure} | {} | {} | {} |",
                rounded(first),
                rounded(second),
                compare(first, second)
            );
        }
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// To three significant digits.
fn rounded(number: f64) -> String {
    format!(
        "{number:.*}",
        (2.0 - number.abs().log10().floor()).clamp(0.0, 4.0) as usize
    )
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(work)
}
