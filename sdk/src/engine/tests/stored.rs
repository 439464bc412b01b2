//! Numbers and spellings through plans, upgrades and moves, and state that must always open.

use super::host::Host;
use crate::engine::move_state::MoveResourceState;
use crate::engine::upgrade::UpgradeResourceState;
use crate::engine::{Encoded, RawState};
use crate::value::{Type, Value, json, msgpack};
use crate::{
    Computed, Configure, Context, Dynamic, FieldType, Json, Lifecycle, Number, Object, Parsed,
    Provider, Resource, Result,
};
use serde::Deserialize;
use serde_json::json;
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

const ELEVENTH: &str = "0.0909090909090909090909090909090909090909";

#[derive(Provider)]
#[provider("shelf", source = "tests/shelf", resources(Job))]
#[tf(crate = crate)]
struct Shelf;

impl Configure for Shelf {
    type Client = ();

    async fn configure(self, _: &crate::ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[derive(FieldType)]
#[tf(crate = crate)]
enum Tier {
    Free,
}

#[derive(Object)]
#[tf(crate = crate)]
struct Step {
    name: String,
    wait: Option<Duration>,
}

#[derive(Resource, Default)]
#[resource("shelf_job", timeouts, upgrades(JobV0), moved_from("shelf_task", state = JobV0))]
#[tf(crate = crate)]
struct Job {
    ratio: Option<f64>,
    exact: Option<Number>,
    read_limit: Option<Duration>,
    write_limit: Option<Duration>,
    at: Option<SystemTime>,
    steps: Option<Vec<Step>>,
    doc: Option<Json>,
    extra: Option<Dynamic>,
    tier: Option<Tier>,
    address: Computed<Parsed<IpAddr>>,
    note: Option<String>,
    login: Option<Json<Login>>,
}

#[derive(serde::Serialize, Deserialize)]
struct Login {
    user: String,
}

#[derive(Deserialize)]
struct JobV0 {
    share: Option<f64>,
    exact: Option<f64>,
    limits: Option<LimitsV0>,
    created: Option<SystemTime>,
    #[serde(default)]
    stages: Vec<StageV0>,
    policy: Option<String>,
    payload: Option<serde_json::Value>,
    credentials: Option<Json<Login>>,
    note: Option<String>,
}

#[derive(Deserialize)]
struct LimitsV0 {
    read: String,
    write: String,
}

#[derive(Deserialize)]
struct StageV0 {
    label: String,
    pause: Option<Duration>,
}

impl From<JobV0> for Job {
    fn from(old: JobV0) -> Self {
        let duration = |text: &str| humantime::parse_duration(text).unwrap();
        let steps = old.stages.into_iter().rev().map(|stage| Step {
            name: stage.label,
            wait: stage.pause,
        });
        Self {
            ratio: old.share,
            exact: old.exact.map(|it| it.try_into().unwrap()),
            read_limit: old.limits.as_ref().map(|it| duration(&it.read)),
            write_limit: old.limits.as_ref().map(|it| duration(&it.write)),
            at: old.created,
            steps: Some(steps.collect()),
            doc: old.policy.map(|it| Json(it.parse().unwrap())),
            extra: old
                .payload
                .map(|it| Dynamic::from_json(&it["value"]).unwrap()),
            note: old.note,
            login: old.credentials,
            ..Self::default()
        }
    }
}

impl Lifecycle for Job {
    type Provider = Shelf;

    async fn create(&mut self, _: &Context<Shelf>) -> Result<()> {
        self.address.set(Parsed([127, 0, 0, 1].into()));
        Ok(())
    }

    async fn read(self, _: &Context<Shelf>) -> Result<Option<Self>> {
        Ok(Some(self))
    }

    async fn update(&mut self, _: &Self, cx: &Context<Shelf>) -> Result<()> {
        self.create(cx).await
    }

    async fn delete(&self, _: &Context<Shelf>) -> Result<()> {
        Ok(())
    }
}

fn host() -> Host {
    let host = Host::new::<Shelf, Job>();
    host.configure(json!({}));
    host
}

/// An attribute as it will be stored, with all its digits.
fn text_of(host: &Host, state: &Encoded, name: &str) -> String {
    let resource = host.engine.provider().resources.get(Job::NAME).unwrap();
    let state = state.decode_as(resource.schema().wire_type()).unwrap();
    json::encode(state.get(name)).unwrap()
}

fn upgrade(host: &Host, version: i64, stored: &str) -> Encoded {
    let request = UpgradeResourceState {
        type_name: Job::NAME.into(),
        version,
        state: RawState::Json(stored.to_owned().into()),
    };
    host.ask(&request).clean()
}

/// Checks both an upgrade and a move.
#[track_caller]
fn assert_converts(stored: &str, name: &str, expected: &str) {
    let host = host();
    assert_eq!(text_of(&host, &upgrade(&host, 0, stored), name), expected);
    let moved = host.ask(&MoveResourceState {
        target_type_name: Job::NAME.into(),
        source_provider_address: "tests/shelf".into(),
        source_type_name: "shelf_task".into(),
        source_version: 0,
        source_state: RawState::Json(stored.to_owned().into()),
        source_private: Default::default(),
    });
    assert_eq!(text_of(&host, &moved.clean().state, name), expected);
}

#[test]
fn a_conversion_keeps_all_digits() {
    for number in ["0.9998999999999999", ELEVENTH, "100000000000000000001"] {
        assert_converts(&format!(r#"{{"share": {number}}}"#), "ratio", number);
        assert_converts(&format!(r#"{{"exact": {number}}}"#), "exact", number);
        let dynamic = format!(r#"{{"value":[{number}],"type":["list","number"]}}"#);
        assert_converts(&format!(r#"{{"payload": {dynamic}}}"#), "extra", &dynamic);
        let doc = format!("\"[ {number} ]\"");
        assert_converts(&format!(r#"{{"policy": {doc}}}"#), "doc", &doc);
    }
}

#[test]
fn a_conversion_keeps_each_value_its_own_spelling() {
    let stored = r#"{"note": "1m0s", "limits": {"write": "60000ms", "read": "60s"}}"#;
    assert_converts(stored, "read_limit", r#""60s""#);
    assert_converts(stored, "write_limit", r#""60000ms""#);
}

#[test]
fn a_conversion_brings_no_dropped_keys_into_another_attribute() {
    let stored = json!({"credentials": r#"{"user": "a", "password": "x"}"#});
    assert_converts(
        &stored.to_string(),
        "login",
        &json!(r#"{"user":"a"}"#).to_string(),
    );
}

#[test]
fn an_old_form_holds_times_and_durations() {
    let time = r#""2030-01-31T12:00:00.50+02:00""#;
    assert_converts(&format!(r#"{{"created": {time}}}"#), "at", time);
    assert_converts(
        r#"{"stages": [{"label": "a", "pause": "60s"}, {"label": "b", "pause": "1m0s"}]}"#,
        "steps",
        r#"[{"name":"b","wait":"1m0s"},{"name":"a","wait":"60s"}]"#,
    );
}

#[test]
fn an_empty_string_that_the_type_cannot_hold_is_none() {
    let host = host();
    let stored = json!({
        "tier": "", "address": "", "at": "", "doc": "", "note": "",
        "steps": [{"name": "", "wait": ""}],
    });
    let state = host.state(&upgrade(&host, 1, &stored.to_string()));
    for name in ["tier", "address", "at", "doc"] {
        assert_eq!(state[name], json!(null), "{name}");
    }
    assert_eq!(state["note"], "");
    assert_eq!(state["steps"], json!([{"name": "", "wait": null}]));

    let old = r#"{"created": "", "note": "", "stages": [{"label": "", "pause": ""}]}"#;
    assert_converts(old, "at", "null");
    assert_converts(old, "note", r#""""#);
}

#[test]
fn an_edit_to_a_long_number_in_json_shows_and_applies() {
    let host = host();
    for (before, after) in [
        ("100000000000000000001", "100000000000000000002"),
        ("100000000000000000000", "100000000000000000001"),
        ("9007199254740992", "9007199254740993"),
        ("0.10000000000000000001", "0.10000000000000000002"),
        ("1", "0.9998999999999999"),
        ("1", ELEVENTH),
    ] {
        let doc = |number| json!({"doc": format!(r#"{{"a": [{number}]}}"#)});
        let applied = host.ask(&host.apply_request(doc(before), doc(after)));
        let state = host.state(&applied.clean().state);
        assert_eq!(state["doc"], doc(after)["doc"]);
        let read = host.ask(&host.read_request(state.clone())).clean();
        assert_eq!(host.state(&read.instance.state), state);
    }
}

#[test]
fn a_float_survives_serde_json() {
    let number = Value::Number("0.9998999999999999".parse().unwrap());
    let dynamic = Dynamic::new(Type::Number, number).unwrap();
    assert_eq!(dynamic.to_json().unwrap(), json!(0.9998999999999999));
}

#[test]
fn durations_are_read_as_go_reads_them() {
    let nanos = |text: &str| Duration::from_value(text.into()).map(|it| it.as_nanos());
    for (text, expected) in [
        (".5h", 1_800_000_000_000),
        ("+5m", 300_000_000_000),
        ("1.s", 1_000_000_000),
        ("1h.5m", 3_630_000_000_000),
        ("1\u{b5}s1\u{3bc}s1us", 3000),
        ("1.9ns", 1),
        (
            "0.3333333333333333333333333333333333333333334h",
            1_200_000_000_000,
        ),
        ("+0", 0),
        ("-0s", 0),
        ("1day 2min", 86_520_000_000_000),
    ] {
        assert_eq!(nanos(text), Ok(expected), "{text}");
    }
    let huge = format!("+{}h", "9".repeat(50));
    for text in ["", "+", ".s", "5", "1.2.3s", "+-1s", "-5m", "1x", &huge] {
        assert!(nanos(text).is_err(), "{text}");
    }
}

#[test]
fn a_value_of_millions_of_elements_opens() {
    // Each map counted as eleven elements against a limit of four million.
    let ty = Type::List(Box::new(Type::Map(Box::new(Type::Bool))));
    let value = Value::List(vec![Value::Map(Default::default()); 400_000]);
    let packed = msgpack::encode(&value, &ty).unwrap();
    assert!(msgpack::decode(&packed, &ty).is_ok_and(|it| it == value));
    let stored = json::encode(&value).unwrap();
    assert!(json::decode(stored.as_bytes(), &ty).is_ok_and(|it| it == value));
}

#[test]
fn whatever_depth_is_sent_opens_again() {
    let (mut ty, mut full) = (Type::List(Box::new(Type::Bool)), Value::List(Vec::new()));
    let mut was_sent = Vec::new();
    for _ in 0..135 {
        for value in [full.clone(), Value::List(Vec::new())] {
            let ty = ty.clone();
            let value = Value::from(Dynamic { ty, value });
            let packed = msgpack::encode(&value, &Type::Dynamic);
            was_sent.push(packed.is_ok());
            if let Ok(packed) = packed {
                msgpack::decode(&packed, &Type::Dynamic).unwrap();
                json::decode(json::encode(&value).unwrap().as_bytes(), &Type::Dynamic).unwrap();
            }
        }
        ty = Type::List(Box::new(ty));
        full = Value::List(vec![full]);
    }
    // The depths that are tried lie on both sides of the limit.
    assert!(was_sent[..100].iter().all(|it| *it));
    assert_eq!(was_sent.last(), Some(&false));
}

#[test]
fn only_what_the_host_cannot_take_is_too_large() {
    // Zeroed pages that are never touched cost no memory.
    let reply = |size: usize| Encoded::Msgpack(vec![0; size].into()).within_limit();
    assert!(reply(300 << 20).is_ok());
    let error = reply(2 << 30).err().unwrap();
    assert!(error.to_string().contains("The reply is too large"));

    let host = host();
    let mut plan = host.plan_request(json!(null), json!({}));
    plan.config = Encoded::Msgpack(vec![0; 700 << 20].into());
    host.ask(&plan)
        .failed_with("The configuration is too large");
}
