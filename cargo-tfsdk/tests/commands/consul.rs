//! A type of a Go provider moves to `#[rest]`, on its real server, by the steps of the guide.

use crate::port::port;
use crate::{Project, finish, succeed};
use tfsdk_tests::consul::Consul;
use tfsdk_tests::host::tool;
use tfsdk_tests::{assert_contains, assert_lacks, checkout};

const POLICY: &str = "src/types/resources/acl_policy.rs";
const SETTINGS: &str = "tests/port/own_settings.rs";

const REST: &str = r#"#[rest(
    provider = Consul,
    path = "/acl/policy/{id}",
    create(path = "/acl/policy", method = PUT),
    update = replace,
    case = pascal,
    clear = zero,
    gone(status(403), says = "ACL not found")
)]
pub struct"#;

const CONFIGURE: &str = r#"type Client = tfsdk_rest::Client;

    async fn configure(self, _: &ConfigureContext) -> Result<Self::Client> {
        let address = self.address.trim_start_matches("http://");
        tfsdk_rest::Client::builder(format!("http://{address}/v1"))
            .secret_header("X-Consul-Token", self.token.ok_or("set `token`")?.expose())
            .health_path("/status/peers")
            .build()
    }
}
"#;

fn move_the_policy(project: &Project) {
    let go = tool("terraform-provider-consul", "2.23.0");
    port(project, &go, "hashicorp/consul", "consul_acl_policy").unwrap();
    let rest = format!(
        "[dependencies]\ntfsdk-rest = {{ path = {:?} }}",
        checkout().join("sdk-rest")
    );
    project.edit("Cargo.toml", "[dependencies]", &rest);

    project.write(
        POLICY,
        project.read(POLICY).split("impl Lifecycle").next().unwrap(),
    );
    project.edit(POLICY, "pub struct", REST);
    project.edit(POLICY, "    id:", "    #[rest(name = \"ID\")]\n    id:");

    let provider = project.read("src/provider.rs");
    let (start, end) = (
        provider.find("type Client").unwrap(),
        provider.find("#[derive(Object)]").unwrap(),
    );
    project.write(
        "src/provider.rs",
        &[&provider[..start], CONFIGURE, &provider[end..]].concat(),
    );
    project.edit(
        "src/provider.rs",
        "    address: Option<String>",
        "    #[tf(env = \"CONSUL_HTTP_ADDR\")]\n    address: String",
    );
    project.edit(
        "src/provider.rs",
        "    token:",
        "    #[tf(env = \"CONSUL_HTTP_TOKEN\")]\n    token:",
    );

    let example = "resource \"consul_acl_policy\" \"example\" {\n  name  = \"example\"\n  rules = \"acl = \\\"read\\\"\"\n}\n";
    project.write("examples/resources/consul_acl_policy/resource.tf", example);
    // Only Consul Enterprise has the first two.
    let settings =
        r#"EXAMPLE).skip("namespace").skip("partition").values("rules", ["acl = \"write\""])"#;
    let tests = project.read("tests/port/acl_policy.rs");
    project.write(
        "tests/port/acl_policy.rs",
        &tests.replace("example\", EXAMPLE)", &format!("example\", {settings}")),
    );
    project.edit(SETTINGS, "= None", "= Some(\"CONSUL_HTTP_ADDR\")");
}

#[test]
fn its_state_goes_over_and_comes_back_and_its_writes_are_compared() {
    let (project, consul) = (Project::new(), Consul::start());
    move_the_policy(&project);
    project.build("consul");
    let test = |filter: &str| {
        let mut cargo = project.cargo(&["test", "--test", "port", filter]);
        cargo.env("TF_ACC", "1").envs(consul.variables());
        cargo
    };

    let said = finish(&mut test("")).unwrap_err();
    assert_contains(&said, "5 passed; 1 failed");
    assert_contains(&said, "edits_are_sent_as_in_go ... FAILED");
    assert_contains(&said, "writes.consul_acl_policy.CreateIndex");
    assert_lacks(&said, Consul::TOKEN);

    let accepted = [
        "CreateIndex",
        "Datacenters",
        "Description",
        "Hash",
        "ID",
        "ModifyIndex",
    ]
    .map(|it| format!("(\"writes.consul_acl_policy.{it}\", \"Consul takes both alike\")"));
    project.edit(SETTINGS, "&[];", &format!("&[{}];", accepted.join(", ")));
    assert_contains(succeed(&mut test("edits_are_sent")), "1 passed");
    assert_lacks(consul.policies(), "example");
}
