//! Generated providers: how a large one runs, and what authors pay to compile.

use crate::peer::launch;
use crate::{Table, block_on, built, median, rounded, timed};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tfsdk_tests::certificate::Credentials;
use tfsdk_tests::client::framed;
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::{call, checkout};

const FIELDS: [&str; 6] = [
    "#[tf(replace)] a#: String",
    "b#: Option<String>",
    "#[tf(default = 1, range(max = 9))] c#: u32",
    "d#: Option<Vec<String>>",
    "e#: Option<bool>",
    "#[tf(stable)] f#: Computed<String>",
];

fn resource(number: usize, edit: usize) -> String {
    let field = |index: usize| {
        format!(
            "/// What field {index} is for.\n{},\n",
            FIELDS[index % 6].replacen("#:", &format!("{index}:"), 1)
        )
    };
    let fields: String = (0..30).map(field).collect();
    format!(
        "use tfsdk::prelude::*;
        #[resource(\"many_r{number}\")]
        pub struct R {{ {fields} }}
        impl Lifecycle for R {{
            type Provider = crate::Many;
            async fn create(&mut self, _: &Context<crate::Many>) -> Result<()> {{ self.f5.set(\"{edit}\".into()); Ok(()) }}
            async fn read(self, _: &Context<crate::Many>) -> Result<Option<Self>> {{ Ok(Some(self)) }}
            async fn update(&mut self, _: &Self, cx: &Context<crate::Many>) -> Result<()> {{ self.create(cx).await }}
            async fn delete(&self, _: &Context<crate::Many>) -> Result<()> {{ Ok(()) }}
        }}"
    )
}

/// A crate with one file for each resource type of 30 attributes.
fn generate(types: usize, default_features: bool) -> PathBuf {
    let root = built("generated");
    let _ = fs::remove_dir_all(root.join("src"));
    fs::create_dir_all(root.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = \"many\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\ntfsdk = {{ path = {:?}, default-features = {default_features} }}\n\
         [profile.release.package.many]\nopt-level = 0\n",
        checkout().join("sdk")
    );
    let modules: String = (0..types)
        .map(|number| format!("mod r{number};\n"))
        .collect();
    let listed: String = (0..types).map(|number| format!("r{number}::R,")).collect();
    let main = format!(
        "{modules}use tfsdk::prelude::*;
        #[provider(\"many\", source = \"bench/many\", resources({listed}))]
        pub struct Many;
        impl Configure for Many {{ type Client = (); async fn configure(self) -> Result<()> {{ Ok(()) }} }}
        fn main() -> std::process::ExitCode {{ tfsdk::main::<Many>() }}"
    );
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    fs::write(root.join("src/main.rs"), main).unwrap();
    (0..types).for_each(|number| {
        fs::write(root.join(format!("src/r{number}.rs")), resource(number, 0)).unwrap()
    });
    root
}

fn cargo(root: &Path, arguments: &[&str]) -> String {
    let output = Command::new("cargo")
        .args(arguments)
        .current_dir(root)
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("CARGO_INCREMENTAL")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn large() {
    let root = generate(1000, true);
    cargo(&root, &["build", "--release"]);
    let providers = [
        (built("terraform-provider-local"), "local_file"),
        (root.join("target/release/many"), "many_r500"),
    ];
    let (mut table, certificate) = (Table::default(), Credentials::from_seed(1).pem());
    for (column, (provider, type_name)) in (0..30).flat_map(|_| providers.iter().enumerate()) {
        table.record(
            "Spawn to handshake line, TLS on, ms",
            column,
            launch(provider, &certificate).0,
        );
        let (seconds, process) = timed(|| {
            let process = Process::start(&mut command(provider));
            let validate = async {
                let client = process.connect().await;
                call!(
                    client,
                    "ValidateResourceConfig",
                    validate_resource_config {
                        type_name: type_name.to_string()
                    }
                )
                .await
            };
            assert!(block_on(validate).diagnostics.is_empty());
            process
        });
        table.record(
            "Spawn to the first answer about one type, ms",
            column,
            seconds * 1e3,
        );
        let (seconds, schema) = timed(|| {
            block_on(async {
                process
                    .connect()
                    .await
                    .send("GetProviderSchema", framed(&[]))
                    .await
            })
        });
        assert!(schema.unwrap()[0].len() > [1_000, 1_000_000][column]);
        table.record("Serving the full schema, ms", column, seconds * 1e3);
    }
    table.print(
        ["Local provider", "1,000 types", "Difference"],
        |local, large| format!("{:+.1}", large - local),
    );
}

pub(crate) fn compile() {
    println!("| Measure | Result |\n|---|--:|");
    for (default_features, label) in [(false, "no features"), (true, "default features")] {
        let root = generate(1, default_features);
        let tree = cargo(
            &root,
            &["tree", "--edges", "normal,build", "--prefix", "none"],
        );
        let crates: BTreeSet<_> = tree
            .lines()
            .skip(1)
            .map(|line| line.split(' ').take(2).collect::<Vec<_>>())
            .collect();
        let _ = fs::remove_dir_all(root.join("target/debug"));
        let (seconds, _) = timed(|| cargo(&root, &["build"]));
        println!(
            "| Cold debug build of a minimal provider, {label} | {seconds:.0} s, {} crates |",
            crates.len()
        );
    }
    let root = generate(100, true);
    cargo(&root, &["build"]);
    let rebuild = |edit| {
        fs::write(root.join("src/r50.rs"), resource(50, edit)).unwrap();
        timed(|| cargo(&root, &["build"])).0
    };
    println!(
        "| Debug rebuild of 100 types after a one-line edit | {} s |",
        rounded(median((1..=5).map(rebuild).collect()))
    );
}
