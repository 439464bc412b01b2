//! What an author waits for `exercise`, beside the least that a run of the CLI takes.

use crate::{median, rest, rounded, timed};
use tfsdk_tests::items::Items;

pub(crate) fn run() {
    println!("| Arguments | Steps | Wall s | In plans of one resource |\n|---|--:|--:|--:|");
    for (arguments, name) in [(10, "fx_ten"), (50, "fx_fifty")] {
        let (api, example) = (
            Items::start(),
            format!("resource \"{name}\" \"it\" {{ name = \"it\" }}"),
        );
        let mut tf = rest::ours(&api);
        tf.configure(&example);
        let plan = |_| timed(|| tf.run(&["plan"]).assert_success().succeeded()).0;
        let plan = median((0..9).map(plan).collect());
        let (seconds, report) = timed(|| tf.exercise(&format!("{name}.it"), &example).try_run());
        assert!(report.failures.is_empty(), "{report}");
        println!(
            "| {arguments} | {} | {} | {:.0} |",
            report.tried.len(),
            rounded(seconds),
            seconds / plan
        );
    }
}
