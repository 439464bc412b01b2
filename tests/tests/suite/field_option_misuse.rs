//! What the self-check says to mistaken uses of `renamed_from`, `alias`, `unreadable` and `unordered`.

use tfsdk::prelude::*;
use tfsdk_tests::assert_contains;

#[provider("bad", source = "tests/bad", resources(Misused))]
struct Bad {
    #[tf(unreadable)]
    token: String,
}

impl Configure for Bad {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[resource("bad_misused")]
struct Misused {
    #[tf(renamed_from = "same")]
    same: String,
    #[tf(renamed_from = "same")]
    taken: String,
    #[tf(alias = "Old Name")]
    invalid: String,
    #[tf(alias = "count")]
    reserved: String,
    #[tf(block, alias = "old_block")]
    block: Vec<Cell>,
    grid: Vec<Vec<Cell>>,
    #[tf(alias = "old_login")]
    login: Login,
    #[tf(identity, alias = "old_id")]
    id: String,
    #[tf(identity, unreadable)]
    region: String,
    #[tf(unordered)]
    set: Set<String>,
    #[tf(block)]
    loose: Vec<Loose>,
}

#[derive(Object)]
struct Cell {
    #[tf(alias = "old")]
    new: String,
}

#[derive(Object)]
struct Login {
    #[tf(unreadable)]
    password: WriteOnly<String>,
}

#[derive(Object)]
struct Loose {
    #[tf(renamed_from = "old")]
    value: Dynamic,
}

impl Lifecycle for Misused {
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

#[test]
fn each_misuse_is_named() {
    let report = tfsdk::check::<Bad>().unwrap_err();
    for flaw in [
        "Bad::token: `unreadable` is for resources",
        "Misused::same: the old name `same` is its present name",
        "Misused::taken: the old name `same` also names another field",
        "Misused::invalid: the old name `Old Name` is no valid name",
        "Misused::reserved: Terraform reserves the name of this `alias`",
        "Misused::block: a `block` cannot have an `alias`",
        "Cell::new: a field inside a tuple or a collection of collections cannot have an `alias`",
        "Misused::login: an object with `WriteOnly` fields cannot have an `alias`",
        "Login::password: a `WriteOnly` value is never stored or read",
        "Misused::id: an identity has no aliases",
        "Misused::region: a `key` or `identity` field must come back from the API",
        "Misused::set: `unordered` is for a `Vec`",
        "Misused::loose: `renamed_from` cannot be used inside a list or map block",
    ] {
        assert_contains(&report, flaw);
    }
}
