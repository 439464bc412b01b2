//! Each of Terraform's commands on each kind of type, at one size and at ten times that.

use crate::meter::measure;
use crate::{Table, built, rest};
use serde_json::Value as Json;
use std::path::PathBuf;
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, read, tool};
use tfsdk_tests::items::Items;

const ROUNDS: usize = 3;
const USUAL: usize = 100;
const STATE: &str = "terraform.tfstate";

struct Subject {
    title: &'static str,
    tf: Workspace,
    provider: PathBuf,
    type_name: &'static str,
    arguments: &'static str,
    imported_by: &'static str,
    /// The arguments of its `list` block, if it has one.
    list: Option<&'static str>,
}

fn subjects(api: &Items) -> [Subject; 3] {
    let (fx, local) = (
        built("terraform-provider-fx"),
        built("terraform-provider-local"),
    );
    let mut forwarding = Host::TERRAFORM.workspace(&fx, "hashicorp/random");
    forwarding.env("FX_RELEASE", "forwarding");
    forwarding.env("TFSDK_FALLBACK", tool("terraform-provider-random", "3.9.0"));
    [
        Subject {
            title: "`#[rest]`",
            tf: rest::ours(api),
            provider: fx.clone(),
            type_name: "fx_item",
            arguments: "name = \"item ${count.index}\"",
            imported_by: "id",
            list: Some("provider = fx"),
        },
        Subject {
            title: "Hand-written",
            tf: Host::TERRAFORM.workspace(&local, "hashicorp/local"),
            provider: local,
            type_name: "local_directory",
            arguments: "path = \"out/${count.index}\"",
            imported_by: "path",
            list: Some("provider = local\nconfig { path = \"out\" }"),
        },
        Subject {
            title: "Fallback",
            tf: forwarding,
            provider: fx,
            type_name: "random_id",
            arguments: "byte_length = 8",
            imported_by: "b64_url",
            list: None,
        },
    ]
}

impl Subject {
    /// Each command, with its wall seconds and the provider's CPU seconds.
    fn run_each(mut self, count: usize) -> Vec<(String, f64, f64)> {
        let (type_name, arguments) = (self.type_name, self.arguments);
        let hcl = format!("resource \"{type_name}\" \"it\" {{\ncount = {count}\n{arguments}\n}}\n");
        self.tf.configure(&hcl);
        let mut found = vec![
            self.measure("apply", &["apply", "-auto-approve"]),
            self.measure("plan", &["plan", "-detailed-exitcode"]),
        ];
        let imports = self.take_imports();
        self.tf.configure(&(hcl + &imports));
        found.push(self.measure("import", &["plan"]));
        if let Some(list) = self.list {
            let block = format!("list \"{type_name}\" \"all\" {{\nlimit = {count}\n{list}\n}}");
            self.tf.configure("").write("main.tfquery.hcl", block);
            found.push(self.measure("query", &["query"]));
            assert_eq!(self.tf.run(&["query", "-json"]).listed().len(), count);
        }
        self.tf.abandon();
        found
    }

    fn measure(&mut self, name: &str, arguments: &[&str]) -> (String, f64, f64) {
        let [wall, cpu, _] = measure(&mut self.tf, &self.provider, arguments);
        (format!("{}, {name}", self.title), wall, cpu)
    }

    /// An `import` block for each object, none of which is then in the state.
    fn take_imports(&self) -> String {
        let state: Json = serde_json::from_str(&read(&self.tf, STATE)).unwrap();
        std::fs::remove_file(self.tf.path(STATE)).unwrap();
        let block = |instance: &Json| {
            let (index, id) = (
                &instance["index_key"],
                &instance["attributes"][self.imported_by],
            );
            format!(
                "import {{\nto = {}.it[{index}]\nid = {id}\n}}\n",
                self.type_name
            )
        };
        let instances = state["resources"][0]["instances"].as_array().unwrap();
        instances.iter().map(block).collect()
    }
}

pub(crate) fn run() {
    let (mut walls, mut cpus) = (Table::default(), Table::default());
    for (column, count) in [(0, USUAL), (1, 10 * USUAL)].repeat(ROUNDS) {
        let api = Items::start();
        for (name, wall, cpu) in subjects(&api).into_iter().flat_map(|it| it.run_each(count)) {
            walls.record(&name, column, wall);
            cpus.record(&name, column, cpu);
        }
    }
    walls.print_growth("Wall s, 100 objects");
    println!();
    cpus.print_growth("Provider's CPU s, 100 objects");
}
