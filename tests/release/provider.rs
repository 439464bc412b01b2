//! A provider as written against release 0.1.0, with every macro and option that it had.
//!
//! Frozen: if this stops compiling, so do users' providers. Add to it, but change nothing.
#![allow(deprecated)]

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use tfsdk::Registry;
use tfsdk::prelude::*;

mod renamed {
    pub(super) use ::tfsdk as sdk;
}

/// Uses every option.
#[derive(Provider)]
#[provider(
    "frozen",
    source = "example.com/tests/frozen",
    version = "1.2.0",
    protocol = 6,
    meta = Meta,
    register = register,
    resources(Types, Options, Zone),
    data_sources(DerivedData, ShortData),
    ephemerals(DerivedEphemeral, ShortEphemeral),
    actions(DerivedAction, ShortAction),
    lists(Zones),
    functions(join, self::old_name)
)]
#[tf(deprecated = "Use another provider.")]
pub(crate) struct Frozen {
    #[tf(env = "FROZEN_TOKEN")]
    token: Sensitive<String>,
}

impl Configure for Frozen {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[provider("frozen", source = "tests/frozen", protocol = 5)]
pub(crate) struct Short;

impl Configure for Short {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[derive(Object)]
struct Meta {
    module: Option<String>,
}

fn register(registry: &mut Registry<Frozen>) {
    registry.resource::<Registered>();
}

macro_rules! lifecycles {
    ($($resource:ty),*) => {$(
        impl Lifecycle for $resource {
            type Provider = Frozen;

            async fn create(&mut self, _: &Context<Frozen>) -> Result<()> {
                Ok(())
            }

            async fn read(self, _: &Context<Frozen>) -> Result<Option<Self>> {
                Ok(Some(self))
            }

            async fn update(&mut self, _: &Self, _: &Context<Frozen>) -> Result<()> {
                Ok(())
            }

            async fn delete(&self, _: &Context<Frozen>) -> Result<()> {
                Ok(())
            }
        }
    )*};
}
lifecycles!(Types, Options, Zone, Registered);

/// Every type of field.
#[derive(Resource)]
#[resource("frozen_types", timeouts)]
struct Types {
    string: String,
    optional: Option<String>,
    computed: Computed<String>,
    computed_optional: Computed<Option<String>>,
    sensitive: Sensitive<String>,
    write_only: WriteOnly<String>,
    write_only_optional: WriteOnly<Option<String>>,
    path: PathBuf,
    bytes: ByteString,
    boolean: bool,
    integer: i64,
    float: f64,
    number: Number,
    parsed: Parsed<std::net::IpAddr>,
    json: Json<Foreign>,
    duration: Duration,
    time: SystemTime,
    list: Vec<String>,
    set: Set<String>,
    btree_set: BTreeSet<String>,
    hash_set: HashSet<String>,
    btree_map: BTreeMap<String, u8>,
    hash_map: HashMap<String, u8>,
    tuple: (String, bool),
    anything: Dynamic,
    object: Rule,
    choice: Peer,
    host: Host,
    pin: Pin,
    code: Code,
    default_style: DefaultStyle,
    snake: Snake,
    kebab: Kebab,
    lower: Lower,
    upper: Upper,
    screaming: Screaming,
    pascal: Pascal,
}

/// Every option of a field or a type.
#[resource("frozen_options")]
#[tf(deprecated = "Use another resource.", crate = renamed::sdk)]
#[tf(exactly_one_of(a, b), at_most_one_of(c, d), at_least_one_of(e, peer))]
struct Options {
    /// Has a description.
    #[tf(default = 443)]
    default_value: u16,
    #[tf(default = "5m")]
    default_text: Duration,
    #[tf(default)]
    default_bare: bool,
    #[tf(required)]
    required: Option<String>,
    #[tf(optional)]
    optional: Computed<String>,
    #[tf(stable)]
    stable: Computed<String>,
    #[tf(replace)]
    replace: String,
    #[tf(sensitive)]
    sensitive: String,
    #[tf(block)]
    required_block: Rule,
    #[tf(block)]
    group_block: Meta,
    #[tf(block)]
    optional_block: Option<Rule>,
    #[tf(block, length(min = 1, max = 3))]
    list_block: Vec<Rule>,
    #[tf(block)]
    set_block: Set<Rule>,
    #[tf(block)]
    map_block: BTreeMap<String, Rule>,
    #[tf(flatten, replace, sensitive, conflicts_with(c), requires(a))]
    peer: Option<Peer>,
    #[tf(flatten, required)]
    size: Option<Size>,
    #[tf(flatten, stable)]
    outputs: Outputs,
    #[tf(serde)]
    serde: Foreign,
    #[tf(private)]
    private: u32,
    #[tf(private, rename = "stored_name")]
    private_renamed: Option<String>,
    #[tf(rename = "type")]
    kind: String,
    #[tf(deprecated = "Leave it out.")]
    deprecated: Option<String>,
    #[tf(range(min = -1, max = 9))]
    range: i8,
    #[tf(length(min = 1, max = 9))]
    length: String,
    #[tf(pattern = "^[a-z]+$")]
    pattern: String,
    #[tf(one_of("a", "b"))]
    one_of_strings: String,
    #[tf(one_of(1, 2))]
    one_of_numbers: u8,
    #[tf(validate = is_even)]
    validate: u8,
    #[tf(conflicts_with(c, d))]
    conflicts: Option<bool>,
    #[tf(requires(a, e))]
    requires: Option<bool>,
    a: Option<bool>,
    b: Option<bool>,
    c: Option<bool>,
    d: Option<bool>,
    e: Option<bool>,
}

fn is_even(number: &u8) -> Result<()> {
    match number % 2 {
        0 => Ok(()),
        _ => Err("it must be even".into()),
    }
}

#[derive(Object)]
#[tf(crate = renamed::sdk)]
struct Rule {
    #[tf(key)]
    name: String,
}

#[derive(Object)]
enum Peer {
    #[tf(rename = "ip")]
    Address(String),
    #[tf(length(min = 1))]
    GroupName(String),
}

#[derive(Object)]
enum Size {
    Bytes(u64),
    Blocks(u64),
}

#[derive(Object)]
struct Outputs {
    serial: Computed<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
struct Foreign {
    label: String,
    weight: Option<u8>,
}

#[derive(FieldType)]
#[tf(length(max = 253), pattern = "^[a-zA-Z.]+$", equal = Self::is_same)]
#[tf(format = "a host name", crate = renamed::sdk)]
struct Host(String);

impl Host {
    fn is_same(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

#[derive(FieldType)]
#[tf(range(min = 2, max = 8), one_of(2, 4), validate = is_even, sensitive)]
struct Pin(u8);

#[derive(PartialEq, FieldType)]
#[tf(parsed, format = "digits", equal = PartialEq::eq)]
struct Code(u32);

impl std::str::FromStr for Code {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(FieldType)]
enum DefaultStyle {
    ReadOnly,
    #[tf(rename = "rw")]
    ReadWrite,
}

macro_rules! styles {
    ($($name:ident $style:literal),*) => {$(
        #[derive(FieldType)]
        #[tf(rename_all = $style)]
        enum $name {
            ReadOnly,
        }
    )*};
}
styles!(
    Snake "snake_case",
    Kebab "kebab-case",
    Lower "lowercase",
    Upper "UPPERCASE",
    Screaming "SCREAMING_SNAKE_CASE",
    Pascal "PascalCase"
);

/// Every option of a resource.
#[resource(
    "frozen_zone",
    timeouts(create = "1m", read = "2m", update = "3m", delete = "4m"),
    upgrades(ZoneV0, ZoneV1),
    version = 3,
    identity(upgrades(ZoneV1), version = 2),
    moved_from(Registered),
    moved_from("frozen_domain", state = ZoneV1),
    moved_from("dns_zone", state = ZoneV1, provider = "other/dns", version = 1)
)]
struct Zone {
    #[tf(identity)]
    name: String,
}

#[resource("frozen_registered")]
struct Registered {
    name: String,
}

#[derive(Deserialize)]
struct ZoneV0 {
    domain: Option<String>,
}

#[derive(Deserialize)]
struct ZoneV1 {
    name: String,
}

#[derive(Object)]
struct ZoneIdentity {
    name: String,
}

impl TryFrom<ZoneV0> for ZoneV1 {
    type Error = &'static str;

    fn try_from(old: ZoneV0) -> Result<Self, Self::Error> {
        let name = old.domain.ok_or("it has no domain")?;
        Ok(Self { name })
    }
}

impl From<ZoneV1> for Zone {
    fn from(old: ZoneV1) -> Self {
        Self { name: old.name }
    }
}

impl From<ZoneV1> for ZoneIdentity {
    fn from(old: ZoneV1) -> Self {
        Self { name: old.name }
    }
}

impl From<Registered> for Zone {
    fn from(other: Registered) -> Self {
        Self { name: other.name }
    }
}

impl Import for Zone {
    async fn import(id: &str, _: &Context<Frozen>) -> Result<Option<Self>> {
        Ok(Some(Self { name: id.into() }))
    }
}

impl ImportByIdentity for Zone {
    type Identity = ZoneIdentity;

    async fn import_by_identity(it: ZoneIdentity, _: &Context<Frozen>) -> Result<Option<Self>> {
        Ok(Some(Self { name: it.name }))
    }
}

#[derive(Object)]
struct Zones {
    name: String,
}

impl List for Zones {
    type Resource = Zone;

    async fn list(self, results: &mut ListResults<'_, Zone>, _: &Context<Frozen>) -> Result<()> {
        results.add("A zone", &Zone { name: self.name }).await;
        Ok(())
    }
}

/// Each kind of handle that the derives generate, at its type.
#[expect(dead_code)]
fn handles() {
    let _: tfsdk::Field<Options, String> = Options::fields().kind;
    let _: tfsdk::Field<Options, Outputs> = Options::fields().outputs;
    let _: tfsdk::PrivateField<Options, u32> = Options::fields().private;
    let _: tfsdk::Field<Peer, Option<String>> = Peer::fields().group_name;
}

#[derive(DataSource)]
#[data_source("frozen_derived")]
struct DerivedData {
    name: String,
}

#[data_source("frozen_short")]
#[tf(deprecated = "Use another data source.")]
struct ShortData;

#[derive(Ephemeral)]
#[ephemeral("frozen_derived")]
struct DerivedEphemeral {
    name: String,
}

#[ephemeral("frozen_short")]
struct ShortEphemeral;

#[derive(Action)]
#[action("frozen_derived")]
struct DerivedAction {
    name: String,
}

#[action("frozen_short")]
struct ShortAction;

macro_rules! handlers {
    ($data_source:ty, $ephemeral:ty, $action:ty) => {
        impl Lookup for $data_source {
            type Provider = Frozen;

            async fn lookup(&mut self, _: &Context<Frozen>) -> Result<()> {
                Ok(())
            }
        }

        impl Open for $ephemeral {
            type Provider = Frozen;

            async fn open(&mut self, _: &Context<Frozen>) -> Result<()> {
                Ok(())
            }
        }

        impl Invoke for $action {
            type Provider = Frozen;

            async fn invoke(self, _: &Context<Frozen>) -> Result<()> {
                Ok(())
            }
        }
    };
}
handlers!(DerivedData, DerivedEphemeral, DerivedAction);
handlers!(ShortData, ShortEphemeral, ShortAction);

/// Joins words.
#[function]
fn join(
    /// What goes between them.
    separator: Option<String>,
    words: Variadic<String>,
) -> Result<String> {
    Ok(words.join(&separator.unwrap_or_default()))
}

#[function("renamed", deprecated = "Use `join`.", crate = renamed::sdk)]
fn old_name(value: Dynamic) -> Dynamic {
    value
}
