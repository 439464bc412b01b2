//! Mistakes that only `tfsdk::check` can find.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tfsdk::prelude::*;
use tfsdk_tests::assert_contains;

#[provider(
    "bad",
    source = "tests/bad",
    resources(Flawed, Flawed),
    lists(Everything),
    functions(misplaced)
)]
struct Bad {
    nobody_sets: Computed<String>,
}

impl Configure for Bad {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[derive(Object)]
struct Tree {
    children: Vec<Tree>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Chain {
    next: Option<Box<Chain>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Either {
    Text(String),
    Number(u8),
}

#[derive(Object)]
struct Member {
    password: WriteOnly<String>,
    extra: Dynamic,
    #[tf(block)]
    block: Vec<Cell>,
}

#[derive(Object)]
struct Cell {
    id: Computed<String>,
}

#[resource("other_flawed", timeouts(create = "soon"))]
struct Flawed {
    #[tf(default = 5, range(min = 10))]
    low: u8,
    #[tf(default = "localhost")]
    address: Parsed<std::net::IpAddr>,
    #[tf(pattern = "(")]
    text: String,
    #[tf(range(min = 1))]
    id: String,
    #[tf(env = "X")]
    from_env: String,
    #[tf(block)]
    not_a_block: String,
    inside_out: Option<Computed<String>>,
    tree: Tree,
    #[tf(serde)]
    chain: Chain,
    #[tf(serde)]
    either: Either,
    members: Set<Member>,
    grid: Vec<Vec<Cell>>,
    #[tf(flatten)]
    cell: Cell,
}

impl Lifecycle for Flawed {
    type Provider = Bad;

    async fn create(&mut self, _: &Context<Bad>) -> Result<()> {
        Ok(())
    }

    async fn read(self, _: &Context<Bad>) -> Result<Option<Self>> {
        Ok(None)
    }

    async fn delete(&self, _: &Context<Bad>) -> Result<()> {
        Ok(())
    }
}

#[derive(Object)]
struct Everything;

impl List for Everything {
    type Resource = Flawed;

    async fn list(self, _: &mut ListResults<'_, Flawed>, _: &Context<Bad>) -> Result<()> {
        Ok(())
    }
}

#[function]
fn misplaced(first: Variadic<u8>, last: u8) -> bool {
    first.contains(&last)
}

#[test]
fn one_call_finds_every_flaw_by_name() {
    let report = tfsdk::check::<Bad>().unwrap_err();
    for flaw in [
        "Bad::nobody_sets: nothing here can set a `Computed` field",
        "the resource `other_flawed` is registered twice",
        "`other_flawed` must start with `bad_`",
        "Flawed: the `create` timeout is invalid",
        "Flawed::low: the default is invalid: The value must be at least 10",
        "Flawed::address: the default is invalid: The value is invalid: not a valid IpAddr",
        "Flawed::text: `pattern` is invalid",
        "Flawed::id: `range` is for numbers",
        "Flawed::id: two attributes are named `id`",
        "Flawed::from_env: `env` is for provider arguments",
        "Flawed::not_a_block: a `block` is an `Object`",
        "Flawed::inside_out: put the `Option` inside",
        "Tree::children: `suite::self_check::Tree` contains itself",
        "Chain::next: `Chain` contains itself",
        "Flawed::either: `Either` is an enum that is untagged",
        "Member::password: a set cannot hold `WriteOnly` fields",
        "Member::extra: a set cannot hold `Dynamic` values",
        "Member::block: a `block` cannot be inside an attribute",
        "Cell::id: Terraform cannot compute or default a field inside a `plain` attribute, a tuple or a collection of collections",
        "to be listed, `other_flawed` must be in `resources` and have `identity` fields",
        "parameter `first` of `misplaced`: only the last parameter can be `Variadic`",
    ] {
        assert_contains(&report, flaw);
    }
}

#[test]
fn debug_output_holds_no_secret() {
    use tfsdk::schema::{ObjectSchema, Shape};

    let mut schema = ObjectSchema::new("Login");
    let password = schema.attribute("password", Shape::string());
    password.sensitive().default_text("hunter2");
    assert_eq!(
        format!("{password:?}"),
        r#"Attribute { name: "password", .. }"#
    );
    assert!(!format!("{schema:?}").contains("hunter2"));

    let binary = std::env::current_exe().unwrap();
    let mut workspace = tfsdk_test::Workspace::new(binary, "example/login");
    workspace.env("PASSWORD", "hunter2");
    assert_eq!(format!("{workspace:?}"), "Workspace { .. }");
}
