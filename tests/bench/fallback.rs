//! A Go provider alone, and as the fallback of a provider that serves nothing itself, in turns.

use crate::{Table, built, timed};
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, tool};

const ROUNDS: usize = 7;
const SIZES: [(usize, &str); 2] = [
    (1, "`plan`, 1 resource, wall s"),
    (500, "`plan`, 500 resources, wall s"),
];

fn applied(count: usize) -> Workspace {
    let go = tool("terraform-provider-random", "3.9.0");
    let mut tf = Host::TERRAFORM.workspace(&go, "hashicorp/random");
    tf.env("FX_RELEASE", "forwarding").env("TFSDK_FALLBACK", go);
    let hcl = format!("resource \"random_id\" \"it\" {{\ncount = {count}\nbyte_length = 8\n}}");
    tf.configure(&hcl)
        .run(&["apply", "-auto-approve"])
        .assert_success();
    tf
}

pub(crate) fn run() {
    let providers = [
        tool("terraform-provider-random", "3.9.0"),
        built("terraform-provider-fx"),
    ];
    let mut table = Table::default();
    for (count, measure) in SIZES {
        let mut tf = applied(count);
        for (column, provider) in (0..ROUNDS).flat_map(|_| providers.iter().enumerate()) {
            tf.use_binary(provider);
            let (seconds, outcome) = timed(|| tf.run(&["plan", "-detailed-exitcode"]));
            outcome.assert_success();
            table.record(measure, column, seconds);
        }
    }
    table.print(
        ["hashicorp/random 3.9.0", "Forwarded to it", "Ratio"],
        |alone, forwarded| format!("{:.2}x", forwarded / alone),
    );
}
