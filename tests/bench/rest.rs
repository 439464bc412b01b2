//! `#[rest]` beside Go's `restapi`, on an API in memory.

use crate::meter::measure;
use crate::{Table, built, rounded, timed};
use serde_json::json;
use std::time::Duration;
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::items::Items;

const ROUNDS: usize = 3;
const PLAN: [&str; 2] = ["plan", "-detailed-exitcode"];
const APPLY: [&str; 2] = ["apply", "-auto-approve"];
const LATENCY: Duration = Duration::from_millis(100);
const MIB: f64 = (1 << 20) as f64;

pub(crate) fn run() {
    let mut table = Table::default();
    for (measure, managed, all) in [
        ("1,000 objects", 1000, 1000),
        ("3 objects among 5,000", 3, 5000),
        ("30 objects among 5,000", 30, 5000),
    ] {
        plans(
            &mut table,
            &format!("`plan`, {measure}, wall s"),
            managed,
            all,
        );
    }
    table.print(["restapi 3.0.0", "Ours", "Ratio"], |go, ours| {
        format!("{:.2}x", go / ours)
    });
    println!(
        "\n| A reply of small objects | MiB | Peak memory, MiB | Ratio | CPU s |\n|---|--:|--:|--:|--:|"
    );
    for objects in [55_000, 550_000] {
        long_field(objects);
        long_list(objects);
    }
}

pub(crate) fn ours(api: &Items) -> Workspace {
    let mut tf = Host::TERRAFORM.workspace(built("terraform-provider-fx"), "tests/fx");
    tf.env("FX_RELEASE", "bench").env("FX_URL", &api.mock.url);
    tf
}

fn our_items(api: &Items, count: usize) -> Workspace {
    let mut tf = ours(api);
    tf.configure(&format!(
        "resource \"fx_item\" \"it\" {{\ncount = {count}\nname = \"item ${{count.index}}\"\n}}"
    ));
    tf.run(&APPLY).assert_success();
    tf
}

fn gos_items(api: &Items, count: usize) -> Workspace {
    let mut tf = Host::TERRAFORM.workspace(
        tool("terraform-provider-restapi", "3.0.0"),
        "mastercard/restapi",
    );
    tf.configure(&format!(
        r#"provider "restapi" {{
          uri                  = "{}"
          write_returns_object = true
        }}
        resource "restapi_object" "it" {{
          count                   = {count}
          path                    = "/items"
          data                    = jsonencode({{ name = "item ${{count.index}}" }})
          ignore_server_additions = true
        }}"#,
        api.mock.url
    ));
    tf.run(&APPLY).assert_success();
    tf
}

fn plans(table: &mut Table, measure: &str, managed: usize, all: usize) {
    let sides = [gos_items, our_items].map(|make| {
        let api = Items::start();
        api.store().add_unmanaged(all - managed);
        let tf = make(&api, managed);
        api.store().delay = LATENCY;
        (tf, api)
    });
    for (column, (tf, _)) in (0..ROUNDS).flat_map(|_| sides.iter().enumerate()) {
        table.record(
            measure,
            column,
            timed(|| tf.run(&PLAN).assert_success().succeeded()).0,
        );
    }
    sides.into_iter().for_each(|(tf, _)| tf.abandon());
}

/// One object has them all, in a field that the struct lacks.
fn long_field(objects: usize) {
    let api = Items::start();
    let tf = our_items(&api, 1);
    let mut store = api.store();
    let (id, mut item) = store.items.pop_first().unwrap();
    store.add_unmanaged(objects);
    item["history"] = std::mem::take(&mut store.items).into_values().collect();
    let bytes = item.to_string().len();
    store.items.insert(id, item);
    drop(store);
    report("In a field that is ignored", bytes, tf);
}

fn long_list(objects: usize) {
    let api = Items::start();
    let tf = our_items(&api, 20);
    let mut store = api.store();
    store.add_unmanaged(objects);
    store.page_size = usize::MAX / 1000;
    let bytes = json!(Vec::from_iter(store.items.values()))
        .to_string()
        .len();
    drop(store);
    report("As the one page of a `batch`", bytes, tf);
}

fn report(case: &str, bytes: usize, mut tf: Workspace) {
    let [_, cpu, peak] = measure(&mut tf, &built("terraform-provider-fx"), &PLAN);
    let reply = bytes as f64 / MIB;
    println!(
        "| {case} | {} | {} | {:.1}x | {} |",
        rounded(reply),
        rounded(peak),
        peak / reply,
        rounded(cpu)
    );
    tf.abandon();
}
