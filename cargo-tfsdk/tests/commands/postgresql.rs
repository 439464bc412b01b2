//! The whole road: SDKv2's state on a real server, a role in Rust beside the rest in Go, and back.

use crate::Project;
use crate::port::{assert_all_types_are_identical, port};
use std::path::{Path, PathBuf};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::postgresql::Postgresql;

const SOURCE: &str = "cyrilgdn/postgresql";
const ROLE: &str = "src/types/resources/role.rs";

fn config(server: &Postgresql, limit: u8) -> String {
    format!(
        r#"
provider "postgresql" {{
  host    = "127.0.0.1"
  port    = {port}
  sslmode = "disable"
}}
resource "postgresql_role" "app" {{
  name             = "app"
  login            = true
  superuser        = false
  connection_limit = {limit}
}}
resource "postgresql_role" "bare" {{ name = "bare" }}
resource "postgresql_database" "app" {{
  name             = "app"
  owner            = postgresql_role.app.name
  connection_limit = {limit}
}}
resource "postgresql_schema" "app" {{
  name     = "app"
  database = postgresql_database.app.name
}}
resource "postgresql_grant" "app" {{
  database    = postgresql_database.app.name
  schema      = postgresql_schema.app.name
  role        = postgresql_role.bare.name
  object_type = "schema"
  privileges  = ["USAGE"]
}}"#,
        port = server.port
    )
}

/// Follows the guide.
fn with_the_role_in_rust(project: &Project, go: &Path) -> PathBuf {
    port(project, go, SOURCE, "postgresql_role").unwrap();
    project.edit(ROLE, "sdkv2(same_flags))]", "sdkv2)]");
    let defaults = [
        ("connection_limit", "Number", "i32", "-1"),
        ("encrypted_password", "bool", "bool", "true"),
        ("inherit", "bool", "bool", "true"),
        ("valid_until", "String", "String", "\"infinity\""),
    ];
    for (name, generated, ty, default) in defaults {
        project.edit(
            ROLE,
            &format!("{name}: Option<{generated}>"),
            &format!("#[tf(default = {default})] {name}: {ty}"),
        );
    }
    let without_handlers =
        |file, first: &str| project.read(file).split(first).next().unwrap().to_owned();
    project.write(
        ROLE,
        &(without_handlers(ROLE, "impl Lifecycle") + include_str!("postgresql/role.rs.in")),
    );
    let provider = without_handlers("src/provider.rs", "impl Configure");
    let nested = project
        .read("src/provider.rs")
        .split_once("#[derive(Object)]")
        .map(|(_, rest)| format!("#[derive(Object)]{rest}"));
    project.write(
        "src/provider.rs",
        &(provider + include_str!("postgresql/configure.rs.in") + &nested.unwrap_or_default()),
    );
    project.build("postgresql")
}

#[test]
fn a_port_takes_over_the_state_of_sdkv2_and_gives_it_back() {
    let go = tool("terraform-provider-postgresql", "1.26.0");
    assert_all_types_are_identical(&Project::new(), &go, SOURCE);
    let project = Project::new();
    let ported = with_the_role_in_rust(&project, &go);
    let server = Postgresql::start();
    let limits = || {
        server.query("select rolconnlimit, datconnlimit from pg_roles, pg_database where rolname = 'app' and datname = 'app'")
    };

    for host in [Host::TERRAFORM, Host::TOFU] {
        let mut tf = host.workspace(&ported, SOURCE);
        tf.env("PSQL", &server.psql);
        tf.assert_same_schema(&go);
        tf.use_binary(&go)
            .try_apply(&config(&server, 5))
            .assert_success();
        // SDKv2 stores some of its zeros only at a refresh.
        tf.run(&["apply", "-auto-approve", "-refresh-only"])
            .assert_success();
        tf.use_binary(&ported)
            .assert_takes_over(&go, &config(&server, 5));
        tf.run(&["plan", "-detailed-exitcode", "-refresh=false"])
            .assert_success();

        tf.apply(&config(&server, 7))
            .assert_change("postgresql_role.app", Change::Update)
            .assert_change("postgresql_database.app", Change::Update);
        assert_eq!(limits(), "7|7");
        server.query("alter role app nologin");
        let with_another = config(&server, 7)
            + "\nresource \"postgresql_role\" \"new\" { name = \"it's \\\"new\\\"\" }";
        tf.plan(&with_another).assert_drift("postgresql_role.app");
        tf.apply(&with_another);

        tf.use_binary(&go).plan(&with_another).assert_no_changes();
        tf.use_binary(&ported).destroy();
        assert_eq!(
            server.query("select count(*) from pg_roles where rolname !~ '^pg_'"),
            "1"
        );
    }
}
