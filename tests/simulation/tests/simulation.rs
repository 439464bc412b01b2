//! A quick slice of the simulation, and some of it under the real CLIs. `scripts/simulate` runs more.

use serde_json::{Value as Json, json};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tfsdk_simulation::api::{Api, Delivery};
use tfsdk_simulation::host::{Configuration, Host, Report};
use tfsdk_simulation::{Case, in_process, shrink};
use tfsdk_test::{Change, Outcome, Workspace};
use tfsdk_tests::host::Host as Cli;
use tfsdk_tests::mock::{Answer, Asked, Mock};
use tfsdk_tests::run_under;

#[test]
fn random_cases_keep_the_rules() {
    for seed in 0..150 {
        let case = Case::random(seed);
        if let Err(breach) = in_process::run(&case) {
            let (case, breach) = shrink(case, breach);
            panic!("seed {seed}: {breach}\n{case}");
        }
    }
}

/// Time is real here, so there are no outages, which take minutes to give up on.
fn the_clis_agree(cli: Cli) {
    let first_seed = if cli == Cli::TERRAFORM { 1000 } else { 2000 };
    std::thread::scope(|scope| {
        for seed in first_seed..first_seed + 4 {
            scope.spawn(move || {
                let mut case = Case::random(seed);
                case.steps.truncate(8);
                case.steps.iter_mut().for_each(|step| step.outage = None);
                let api = Arc::new(Mutex::new(Api::new(&case)));
                let mut host = Real::start(cli, api.clone());
                let outcome = tfsdk_simulation::run(&case, &api, &mut host);
                host.workspace.abandon();
                outcome.unwrap_or_else(|breach| panic!("seed {seed}: {breach}\n{case}"));
            });
        }
    });
}

run_under!(both_clis: the_clis_agree);

struct Real {
    workspace: Workspace,
    server: Mock,
}

impl Real {
    fn start(cli: Cli, api: Arc<Mutex<Api>>) -> Self {
        Self {
            workspace: cli.workspace(env!("CARGO_BIN_EXE_terraform-provider-sim"), "tests/sim"),
            server: Mock::start(move |asked| answer(&mut api.lock().unwrap(), asked)),
        }
    }

    fn configure(&self, configuration: &Configuration) {
        let mut file = json!({"provider": {"sim": {
            "url": format!("{}/v1", self.server.url),
            "team": configuration.team,
            "takes_idempotency_key": configuration.takes_idempotency_key,
        }}});
        let mut imports = Vec::new();
        let resources = configuration.resources.iter().enumerate();
        for (slot, resource) in resources.filter(|(_, it)| !it.arguments.is_null()) {
            let mut arguments = resource.arguments.clone();
            if resource.ignores_password {
                arguments["lifecycle"] = json!({"ignore_changes": ["password"]});
            }
            file["resource"][&resource.type_name][format!("r{slot}")] = arguments;
            let to = format!("{}.r{slot}", resource.type_name);
            imports.extend(
                resource
                    .import_id
                    .iter()
                    .map(|id| json!({"to": to, "id": id})),
            );
        }
        file["import"] = imports.into();
        self.workspace.write("case.tf.json", file.to_string());
    }

    fn stored(&self, slot: usize) -> Option<Json> {
        let text = std::fs::read(self.workspace.path("terraform.tfstate")).ok()?;
        let state: Json = serde_json::from_slice(&text).ok()?;
        let mut resources = state["resources"].as_array()?.iter();
        resources
            .find(|it| it["name"] == format!("r{slot}"))
            .cloned()
    }
}

fn answer(api: &mut Api, asked: &Asked) -> Answer {
    match api.receive(&asked.to_http()) {
        Delivery::Answered(response) => response.into(),
        Delivery::Refused | Delivery::Dropped => Answer::hang_up(),
    }
}

/// The CLI folds warnings that have one summary, and an import's error has no address. So a message
/// that may be anybody's counts for all.
fn reports(
    configuration: &Configuration,
    planned: &Outcome,
    applied: Option<&Outcome>,
) -> Vec<Report> {
    let runs = [planned].into_iter().chain(applied);
    let diagnostics = Vec::from_iter(
        runs.flat_map(|it| it.events("diagnostic"))
            .map(|it| &it["diagnostic"])
            .filter(|it| it["summary"] != "Provider development overrides are in effect"),
    );
    let report = |(slot, resource): (usize, &tfsdk_simulation::host::Resource)| {
        let address = format!("{}.r{slot}", resource.type_name);
        let said = |severity: &str| {
            let is_its = |it: &&&Json| {
                it["severity"] == severity && (it["address"] == address || it["address"].is_null())
            };
            let text =
                |it: &&Json| format!("{}: {}", it["summary"], it["detail"].as_str().unwrap());
            Vec::from_iter(diagnostics.iter().filter(is_its).map(text))
        };
        let is_blamed = diagnostics
            .iter()
            .any(|it| it["address"] == address && it["severity"] == "error");
        Report {
            change: if planned.succeeded() {
                planned.change(&address)
            } else {
                Change::None
            },
            errors: said("error"),
            warnings: said("warning"),
            was_held_up: !is_blamed
                && diagnostics.iter().any(|it| {
                    it["severity"] == "error" && (applied.is_none() || it["address"].is_null())
                }),
        }
    };
    configuration
        .resources
        .iter()
        .enumerate()
        .map(report)
        .collect()
}

impl Host for Real {
    fn plan(&mut self, configuration: &Configuration) -> Vec<Report> {
        self.configure(configuration);
        reports(configuration, &self.workspace.run(&["plan", "-json"]), None)
    }

    fn apply(&mut self, configuration: &Configuration) -> Vec<Report> {
        self.configure(configuration);
        let planned = self.workspace.run(&["plan", "-json", "-out=saved"]);
        let applied = planned
            .succeeded()
            .then(|| self.workspace.run(&["apply", "-json", "saved"]));
        reports(configuration, &planned, applied.as_ref())
    }

    fn state(&self, slot: usize) -> Json {
        self.stored(slot).unwrap_or_default()["instances"][0]["attributes"].clone()
    }

    fn forget(&mut self, slot: usize) {
        if let Some(resource) = self.stored(slot) {
            let address = format!("{}.r{slot}", resource["type"].as_str().unwrap());
            self.workspace
                .run(&["state", "rm", &address])
                .assert_success();
        }
    }

    fn let_pass(&mut self, time: Duration) {
        std::thread::sleep(time);
    }
}
