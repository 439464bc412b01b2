//! The provider's cost at one size and at ten times that, called directly.

use crate::cost::Cost;
use crate::direct::{fixture, fixture_on, start};
use crate::{Table, block_on, built};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::ops::Range;
use tfsdk::value::json::encode;
use tfsdk_proto::tfplugin6::RawState;
use tfsdk_tests::call;
use tfsdk_tests::client::text;
use tfsdk_tests::mock::{Answer, Mock};
use tfsdk_tests::process::command;
use tfsdk_tests::values::{Resource, in_parallel};

/// Between the first size and the last, the values outgrow the processor's cache.
const SETS: [(usize, &str); 3] = [
    (100, "Planning a set of 100 objects, CPU ms"),
    (1000, "of 1,000"),
    (20_000, "of 20,000"),
];

/// What it costs to plan a set in which one element is edited and the order is reversed.
async fn plan_a_set(collection: &str, size: usize, cost: Cost) -> f64 {
    let process = cost.start(&built("terraform-provider-fx"));
    let resource = Resource::of(&process.connect().await.configured().await, "fx_in_blocks").await;
    let mut elements: Vec<_> = (0..size)
        .map(|number| json!({"name": format!("element-{number}")}))
        .collect();
    let state = resource
        .apply(&None, &resource.encode(&json!({collection: elements})))
        .await
        .new_state;
    elements[0]["a"] = true.into();
    elements.reverse();
    let config = resource.encode(&json!({collection: elements}));
    let (spent, planned) = cost.of(&process, resource.plan(&state, &config)).await;
    assert!(planned.diagnostics.is_empty() && planned.planned_state != state);
    spent
}

/// CPU milliseconds to plan a set of addresses in which one is edited and the rest are written in another form.
async fn plan_a_parsed_set(size: usize) -> f64 {
    let (process, gauge) = start(&mut fixture("numbers"), "fx_gauge").await;
    let config = |peers: Vec<String>| gauge.encode(&json!({"name": "a", "peers": peers}));
    let before = config((0..size).map(|it| format!("1::{it:x}")).collect());
    let after = config((1..=size).rev().map(|it| format!("1::0:{it:x}")).collect());
    let state = gauge.apply(&None, &before).await.new_state;
    let started = process.cpu_seconds();
    let planned = gauge.plan(&state, &after).await;
    assert!(planned.diagnostics.is_empty() && planned.planned_state != state);
    (process.cpu_seconds() - started) * 1e3
}

/// CPU milliseconds to plan a collection that gets other elements, in the reverse order.
async fn plan_a_roster(field: &str, size: usize, edit: fn(usize) -> [Json; 2]) -> f64 {
    let api = Mock::start(|_| Answer::empty(500));
    let (process, roster) = start(&mut fixture_on(&api.url), "fx_roster").await;
    let before = Json::from_iter((0..size).map(|it| edit(it)[0].take()));
    let after = Json::from_iter((0..size).rev().map(|it| edit(it)[1].take()));
    let [state, config] = [before, after].map(|elements| {
        let mut object = json!({"name": "a", "seat": []});
        object[field] = elements;
        roster.encode(&object)
    });
    let (spent, planned) = Cost::CpuMilliseconds
        .of(&process, roster.plan(&state, &config))
        .await;
    assert!(planned.diagnostics.is_empty() && planned.requires_replace.is_empty());
    spent
}

fn another_case(number: usize) -> [Json; 2] {
    [
        json!(format!("host{number}")),
        json!(format!("HOST{number}")),
    ]
}

fn another_note(number: usize) -> [Json; 2] {
    ["old", "new"].map(|note| json!({"row": number.to_string(), "note": note}))
}

/// CPU milliseconds to refresh a set that has a list of its own, in which the order is reversed.
async fn read_members(size: usize) -> f64 {
    let names = Vec::from_iter((0..size).map(|it| format!("user{it}")));
    let listed = Json::from_iter(names.iter().rev().cloned());
    let api = Mock::start(move |asked| match asked.target.ends_with("/members") {
        true => Answer::json(200, listed.clone()),
        false => Answer::json(200, json!({"name": "a"})),
    });
    let (process, roster) = start(&mut fixture_on(&api.url), "fx_roster").await;
    let state = roster.encode(&json!({"name": "a", "seat": [], "members": names}));
    let (spent, read) = Cost::CpuMilliseconds
        .of(&process, roster.read(&state))
        .await;
    assert_eq!(text(&read.diagnostics), "");
    assert_eq!(roster.decode(&read.new_state), roster.decode(&state));
    spent
}

/// CPU milliseconds to replace every element of such a set, by two requests for each.
async fn write_members(size: usize) -> f64 {
    let names = |range: Range<usize>| Vec::from_iter(range.map(|it| format!("user{it}")));
    let mut held = BTreeSet::from_iter(names(0..size));
    let api = Mock::start(move |asked| {
        let name = asked.target.rsplit('/').next().unwrap();
        match (&*asked.method, name) {
            ("GET", "members") => return Answer::json(200, json!(held)),
            ("GET", _) => return Answer::json(200, json!({"name": "a"})),
            ("PUT", _) => held.insert(name.to_owned()),
            _ => held.remove(name),
        };
        Answer::empty(204)
    });
    let (process, roster) = start(&mut fixture_on(&api.url), "fx_roster").await;
    let [state, config] = [0..size, size..2 * size]
        .map(|range| roster.encode(&json!({"name": "a", "seat": [], "members": names(range)})));
    let (spent, applied) = Cost::CpuMilliseconds
        .of(&process, roster.apply(&state, &config))
        .await;
    assert_eq!(text(&applied.diagnostics), "");
    assert_eq!(api.writes().len(), 2 * size);
    spent
}

fn named(names: Range<usize>) -> Json {
    names.map(|it| json!({"name": format!("n{it}")})).collect()
}

/// CPU milliseconds to refresh that many objects, ten at a time, where every request gets one reply.
async fn refresh_each(type_name: &str, count: usize, reply: Json, expected: Found) -> f64 {
    let answer = Answer::json(200, reply);
    let api = Mock::start(move |_| answer.clone());
    let (process, resource) = start(&mut fixture_on(&api.url), type_name).await;
    let objects = named(0..count);
    let refreshes = in_parallel(count, 10, |number| {
        let (resource, state) = (resource.clone(), resource.encode(&objects[number]));
        async move {
            let read = resource.read(&state).await;
            assert_eq!(text(&read.diagnostics), "");
            let is_gone = resource.decode(&read.new_state).is_null();
            assert_eq!(is_gone, expected == Found::None);
        }
    });
    Cost::CpuMilliseconds.of(&process, refreshes).await.0
}

#[derive(Clone, Copy, PartialEq)]
enum Found {
    All,
    None,
}

/// CPU microseconds for each file and peak MiB, over the four calls of a plan, ten files at a time.
async fn plan_files(count: usize) -> (f64, f64) {
    let local = &mut command(built("terraform-provider-local"));
    let (writer, files) = start(local, "local_file").await;
    let mut stored = Vec::new();
    for number in 0..count {
        let config = files.encode(
            &json!({"filename": writer.scratch.path().join(number.to_string()), "content": "text"}),
        );
        stored.push((
            encode(&files.decode(&files.apply(&None, &config).await.new_state)).unwrap(),
            config,
        ));
    }
    let (process, files) = start(local, "local_file").await;
    let before = process.cpu_seconds();
    in_parallel(count, 10, |number| {
        let (files, (json, config)) = (files.clone(), stored[number].clone());
        async move {
            let raw_state = Some(RawState {
                json: json.into(),
                ..Default::default()
            });
            let upgraded = call!(
                files.client,
                "UpgradeResourceState",
                upgrade_resource_state {
                    type_name: files.name.clone(),
                    raw_state
                }
            )
            .await;
            let state = files.read(&upgraded.upgraded_state).await.new_state;
            let validated = call!(
                files.client,
                "ValidateResourceConfig",
                validate_resource_config {
                    type_name: files.name.clone(),
                    config: config.clone()
                }
            )
            .await;
            assert_eq!(
                (
                    text(&validated.diagnostics),
                    files.plan(&state, &config).await.planned_state
                ),
                (String::new(), state)
            );
        }
    })
    .await;
    (
        (process.cpu_seconds() - before) * 1e6 / count as f64,
        process.peak_megabytes(),
    )
}

pub(crate) fn run() {
    let mut table = Table::default();
    for (column, scale) in [(0, 1), (1, 10)].repeat(5) {
        for (size, measure) in SETS {
            table.record(
                measure,
                column,
                block_on(plan_a_set("plain_set", size * scale, Cost::CpuMilliseconds)),
            );
        }
        table.record(
            "1,000 with a `key`, CPU ms",
            column,
            block_on(plan_a_set("keyed_set", 1000 * scale, Cost::CpuMilliseconds)),
        );
        table.record(
            "1,000 `Parsed` values in another form, CPU ms",
            column,
            block_on(plan_a_parsed_set(1000 * scale)),
        );
        table.record(
            "1,000 with `ignore(case)` in another case, CPU ms",
            column,
            block_on(plan_a_roster("hosts", 1000 * scale, another_case)),
        );
        table.record(
            "1,000 edited blocks with a `replace` argument, CPU ms",
            column,
            block_on(plan_a_roster("seat", 1000 * scale, another_note)),
        );
        table.record(
            "Refreshing 1,000 `#[rest]` members, CPU ms",
            column,
            block_on(read_members(1000 * scale)),
        );
        table.record(
            "Replacing 200 of them, CPU ms",
            column,
            block_on(write_members(200 * scale)),
        );
        let count = 500 * scale;
        let (parent, others) = (json!({"rules": named(0..count)}), named(count..2 * count));
        table.record(
            "Refreshing 500 entries of one parent, CPU ms",
            column,
            block_on(refresh_each("fx_rule", count, parent, Found::All)),
        );
        table.record(
            "Finding 500 objects gone from a list of as many, CPU ms",
            column,
            block_on(refresh_each("fx_listed", count, others, Found::None)),
        );
        table.record(
            "Replaying 100 recorded refreshes, CPU ms",
            column,
            block_on(crate::replay::replay_refreshes(100 * scale)),
        );
        table.record(
            "Logging 500 lines with as many secrets, CPU ms",
            column,
            block_on(crate::secrets::log_secrets(500 * scale)),
        );
        let (cpu, memory) = block_on(plan_files(500 * scale));
        table.record("Planning 500 files, CPU µs for each", column, cpu);
        table.record("its peak memory, MiB", column, memory);
    }
    // A count does not vary, so one round will do.
    for (column, scale) in [(0, 1), (1, 10)] {
        let plan = plan_a_set("plain_set", 20_000 * scale, Cost::MillionInstructions);
        let measure = "Planning a set of 20,000, millions of instructions";
        table.record(measure, column, block_on(plan));
    }
    table.print_growth("That size");
}
