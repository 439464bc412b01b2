//! The codecs: against themselves with random values, and against Terraform with awkward ones.
//!
//! `TFSDK_VALUES=1000000` runs longer.

use crate::{fixture, late, setting};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};
use tfsdk::prelude::*;
use tfsdk::schema::Shape;
use tfsdk::value::{Type, Value, json, msgpack};
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

fn random_text(rng: &mut Rng) -> String {
    (0..rng.choice([0, 1, 5, 40, 300]).unwrap())
        .map(|_| {
            if rng.bool() {
                rng.char('\0'..='\x7f')
            } else {
                rng.char(..)
            }
        })
        .collect()
}

fn random_number(rng: &mut Rng) -> Number {
    match rng.u8(..4) {
        0 => (rng.i64(..) >> rng.u8(..64)).into(),
        1 => rng.i128(..).into(),
        2 => Number::try_from(f64::from_bits(rng.u64(..)))
            .ok()
            .filter(Number::is_finite)
            .unwrap_or_default(),
        _ => format!("{}.{}e{}", rng.i128(..), rng.u128(..), rng.i32(-500..500))
            .parse()
            .unwrap(),
    }
}

fn random_type(rng: &mut Rng, depth: u8) -> Type {
    let mut inner = rng.fork();
    let mut next = || random_type(&mut inner, depth - 1);
    match rng.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => Type::Bool,
        1 => Type::Number,
        2 => Type::String,
        3 => Type::List(next().into()),
        4 => Type::Set(next().into()),
        5 => Type::Map(next().into()),
        6 => Type::Tuple((0..rng.u8(..4)).map(|_| next()).collect()),
        _ => Type::Object(
            (0..rng.u8(..4))
                .map(|_| (random_text(rng), next()))
                .collect(),
        ),
    }
}

fn random_value(rng: &mut Rng, ty: &Type, may_be_unknown: bool) -> Value {
    let (count, mut keys, roll) = (0..rng.u8(..4), rng.fork(), rng.u8(..12));
    let mut next = |ty: &Type| random_value(rng, ty, may_be_unknown);
    match ty {
        _ if roll == 0 => Value::Null,
        _ if roll == 1 && may_be_unknown => Value::UNKNOWN,
        Type::Bool => keys.bool().into(),
        Type::Number => Value::Number(random_number(&mut keys)),
        Type::String => Value::String(random_text(&mut keys)),
        Type::List(element) => Value::List(count.map(|_| next(element)).collect()),
        Type::Set(element) => Value::Set(count.map(|_| next(element)).collect()),
        Type::Map(element) => Value::Map(
            count
                .map(|_| (random_text(&mut keys), next(element)))
                .collect(),
        ),
        Type::Tuple(types) => Value::List(types.iter().map(next).collect()),
        Type::Object(types) => Value::Map(
            types
                .iter()
                .map(|(name, ty)| (name.clone(), next(ty)))
                .collect(),
        ),
        _ => {
            let ty = random_type(&mut keys, 3);
            Dynamic::new(ty.clone(), next(&ty)).unwrap().into()
        }
    }
}

#[test]
fn every_value_survives_msgpack_and_json() {
    for seed in 0..setting("TFSDK_VALUES", 3000) {
        let mut rng = Rng::with_seed(seed);
        let ty = Type::Tuple(vec![random_type(&mut rng, 4), Type::Dynamic]);
        assert_eq!(
            Type::from_json(ty.to_json().to_string().as_bytes()).unwrap(),
            ty,
            "seed {seed}"
        );
        let (known, partial) = (
            random_value(&mut rng, &ty, false),
            random_value(&mut rng, &ty, true),
        );
        assert_eq!(
            msgpack::decode(&msgpack::encode(&partial, &ty).unwrap(), &ty).unwrap(),
            partial,
            "seed {seed}"
        );
        assert_eq!(
            json::decode(json::encode(&known).unwrap().as_bytes(), &ty).unwrap(),
            known,
            "seed {seed}"
        );
    }
}

#[derive(Object)]
struct Inner {
    number: Option<Number>,
    tuple: Option<(Option<bool>, Option<ByteString>)>,
}

#[derive(Object)]
struct Outer {
    text: Option<Sensitive<String>>,
    anything: Dynamic,
    list: Option<Vec<Option<Inner>>>,
    set: Computed<Option<Set<Option<Inner>>>>,
    map: Option<BTreeMap<String, Option<Vec<Option<Number>>>>>,
    #[tf(flatten)]
    inner: Inner,
}

#[test]
fn conversion_to_a_struct_and_back_changes_nothing() {
    fn survives<T: FieldType + PartialEq + std::fmt::Debug>(value: T) {
        let ty = T::shape().ty();
        let sent = msgpack::encode(&value.to_value().unwrap(), &ty).unwrap();
        assert_eq!(
            T::from_value(msgpack::decode(&sent, &ty).unwrap()).unwrap(),
            value
        );
    }
    let ty = Shape::ty(&Outer::shape());
    for seed in 0..setting("TFSDK_VALUES", 3000) {
        let mut rng = Rng::with_seed(seed);
        let value = random_value(&mut rng, &ty, false);
        assert_eq!(
            Option::<Outer>::from_value(value.clone())
                .unwrap()
                .to_value()
                .unwrap(),
            value,
            "seed {seed}"
        );
        survives((
            rng.u64(..),
            rng.i128(..),
            rng.i8(..),
            ByteString(rng.u64(..).to_be_bytes().into()),
        ));
        survives((
            Some(f64::from_bits(rng.u64(..))).filter(|it| !it.is_nan()),
            Some(f32::from_bits(rng.u32(..))).filter(|it| !it.is_nan()),
        ));
        survives((
            Duration::from_nanos(rng.u64(..)),
            SystemTime::UNIX_EPOCH - Duration::from_nanos(rng.u64(..)),
        ));
    }
}

#[test]
fn unknowns_keep_their_refinements() {
    let not_null = b"\xc7\x03\x0c\x81\x01\xc2";
    let value = msgpack::decode(not_null, &Type::String).unwrap();
    assert!(value.is_unknown());
    assert_eq!(msgpack::encode(&value, &Type::String).unwrap(), not_null);
}

#[test]
fn what_would_crash_terraform_is_not_encoded() {
    let mixed = [serde_json::json!(1), serde_json::json!("a")]
        .map(|it| Dynamic::from_json(&it).unwrap().into());
    let refused = msgpack::encode(
        &Value::List(mixed.into()),
        &Type::List(Type::Dynamic.into()),
    );
    assert_eq!(
        refused.unwrap_err().to_string(),
        "the elements must have one type, not both number and string"
    );
}

#[test]
fn numbers_compare_as_in_terraform() {
    let ascending = [
        "-1e400",
        "-1.5",
        "-1",
        "0",
        "1e-400",
        "0.1",
        "9007199254740992",
        "9007199254740993",
        "1e19",
        "1e400",
    ];
    let numbers = ascending.map(|text| text.parse::<Number>().unwrap());
    assert!(numbers.windows(2).all(|pair| pair[0] < pair[1]));
    for (spelling, shortest) in [
        ("-0.0", "0"),
        ("1.50e1", "15"),
        ("+.5", "0.5"),
        ("12e-4", "0.0012"),
        ("1E20", "100000000000000000000"),
    ] {
        assert_eq!(spelling.parse::<Number>().unwrap().to_string(), shortest);
    }
    assert!(
        ["", ".", "1e", "e1", "--1", "1.2.3", "NaN", "0x10", "1 "]
            .iter()
            .all(|text| text.parse::<Number>().is_err())
    );
}

const AWKWARD: [&str; 20] = [
    "1e400",
    "-1e-400",
    "1 / 3",
    "9007199254740993",
    "18446744073709551616",
    "pow(2, -30)",
    "0.5",
    "\"\"",
    r#""e\u0301 \u0000 \U0001F600""#,
    "[]",
    "{}",
    "[[], {}, [[null]], { \"e\\u0301\" = {} }]",
    "tolist([])",
    "toset([[1, \"a\"], [2, \"b\"]])",
    "tomap({ a = tolist([\"x\"]), \"\" = tolist([]) })",
    "{ untyped = null }",
    "tostring(null)",
    "[tonumber(null), tolist([tobool(null)])]",
    "{ known = 1, later = terraform_data.late.output }",
    "toset([\"a\", \"prefix-${terraform_data.late.id}\"])",
];

fn awkward_values_come_back_unchanged(host: Host) {
    let mut hcl = late("[1, \"x\"]");
    // OpenTofu 1.11 drops the type of a null argument before the provider sees it.
    let values = AWKWARD.map(|value| {
        if host.name == "tofu" && value == "tostring(null)" {
            "[tostring(null)]"
        } else {
            value
        }
    });
    for (index, value) in values.iter().enumerate() {
        // In a tuple, since `==` then compares the types of nulls too.
        let same = ["provider::fx::echo(V)", "fx_echo.rN.output"]
            .map(|echoed| format!("[{echoed}] == [V]"))
            .join(", ");
        let case = format!(
            "resource \"fx_echo\" \"rN\" {{ input = [V] }}\noutput \"oN\" {{ value = [{same}] }}\n"
        );
        hcl += &case
            .replace("[fx_echo.rN.output]", "fx_echo.rN.output")
            .replace('N', &index.to_string())
            .replace('V', value);
    }
    let mut tf = fixture(host);
    // The second apply compares what has been through state.
    for applied in [tf.apply(&hcl), tf.apply(&hcl)] {
        (0..AWKWARD.len())
            .for_each(|index| _ = applied.assert_output(&format!("o{index}"), vec![true, true]));
    }
}

run_under!(both_clis_and_protocols: awkward_values_come_back_unchanged);
