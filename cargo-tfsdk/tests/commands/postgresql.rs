//! The whole road: SDKv2's state on a real server, a role in Rust beside the rest in Go, and back.

use crate::Project;
use crate::port::port;
use std::path::{Path, PathBuf};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::postgresql::Postgresql;
use tfsdk_tests::{assert_contains, assert_lacks};

const SOURCE: &str = "cyrilgdn/postgresql";
const ROLE: &str = "src/types/resources/role.rs";

fn provider_block(server: &Postgresql) -> String {
    format!(
        "provider \"postgresql\" {{\nhost = \"127.0.0.1\"\nport = {}\nsslmode = \"disable\"\n}}",
        server.port
    )
}

fn config(server: &Postgresql, limit: u8) -> String {
    format!(
        r#"{provider}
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
        provider = provider_block(server)
    )
}

/// Follows the guide.
fn with_the_role_in_rust(project: &Project, go: &Path) -> PathBuf {
    port(project, go, SOURCE, "postgresql_role").unwrap();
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

/// The schema's `policy` is a computed block, which Go takes in no other syntax.
#[test]
fn scaffolds_plan_as_go_does_with_no_edit() {
    let (go, project) = (
        tool("terraform-provider-postgresql", "1.26.0"),
        Project::new(),
    );
    let said = port(&project, &go, SOURCE, "all").unwrap();
    assert_lacks(said, "\n  ");
    assert_contains(
        project.read("src/types/resources/schema.rs"),
        "plain)]\n    policy: Computed<Set<Policy>>",
    );
    let (ported, server) = (project.build("postgresql"), Postgresql::start());
    let mut tf = Host::TERRAFORM.workspace(&ported, SOURCE);
    tf.assert_same_schema(&go);

    let example = format!(
        r#"{}
        resource "postgresql_schema" "it" {{
          name = "app"
          policy {{ usage = true }}
        }}"#,
        provider_block(&server)
    );
    let exercise = tf.exercise("postgresql_schema.it", &example);
    let report = exercise
        .skip("database")
        .skip("owner")
        .skip("policy.role")
        // It would leave two blocks that differ only in zeros, which Go takes for one.
        .skip("policy.usage")
        .skip("policy.usage_with_grant")
        .assert_plans_like(&go);
    assert_contains(&report, "tried    set `policy.create`");
    assert_lacks(&report, "the original cannot apply");
}

#[test]
fn a_port_takes_over_the_state_of_sdkv2_and_gives_it_back() {
    let go = tool("terraform-provider-postgresql", "1.26.0");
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

        // Rust leaves this provider block to Go, which must see that an argument is removed.
        let left_to_go = with_another
            .replace("sslmode", "connect_timeout = 9\nsslmode")
            .replace("login            = true", "");
        tf.env("PSQL", "never run")
            .apply(&left_to_go)
            .assert_change("postgresql_role.app", Change::Update);
        assert_eq!(
            server.query("select rolcanlogin from pg_roles where rolname = 'app'"),
            "f"
        );
        tf.env("PSQL", &server.psql).apply(&with_another);

        tf.use_binary(&go).plan(&with_another).assert_no_changes();
        tf.use_binary(&ported).destroy();
        assert_eq!(
            server.query("select count(*) from pg_roles where rolname !~ '^pg_'"),
            "1"
        );
    }
}
