//! What an author waits for `exercise`, beside the least that a run of the CLI takes.

use crate::{median, rest, rounded, timed};
use tfsdk_tests::items::Items;

pub(crate) fn run() {
    println!(
        "| Arguments | Steps | Wall s | Two runs of `terraform version` for each step, s | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (arguments, name) in [(10, "fx_ten"), (50, "fx_fifty")] {
        let (api, example) = (
            Items::start(),
            format!("resource \"{name}\" \"it\" {{ name = \"it\" }}"),
        );
        let mut tf = rest::ours(&api);
        let start = |_| timed(|| tf.run(&["version"]).assert_success().succeeded()).0;
        let start = median((0..9).map(start).collect());
        let (seconds, report) = timed(|| tf.exercise(&format!("{name}.it"), &example).try_run());
        assert!(report.failures.is_empty(), "{report}");
        let steps = report.tried.len();
        let starts = start * 2.0 * steps as f64;
        println!(
            "| {arguments} | {steps} | {} | {} | {:.1}x |",
            rounded(seconds),
            rounded(starts),
            seconds / starts
        );
    }
}
