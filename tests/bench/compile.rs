//! What authors pay to compile.

use crate::meter::measure_cargo;
use crate::{built, cargo, median, rounded};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use tfsdk_tests::checkout;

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
pub(crate) fn generate(types: usize, default_features: bool) -> PathBuf {
    let root = built("generated");
    let _ = fs::remove_dir_all(root.join("src"));
    fs::create_dir_all(root.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = \"many\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\ntfsdk = {{ path = {:?}, default-features = {default_features} }}\n",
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
        impl Configure for Many {{ type Client = (); async fn configure(self, _: &ConfigureContext) -> Result<()> {{ Ok(()) }} }}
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

fn count_crates(root: &Path) -> f64 {
    let tree = cargo(
        root,
        &["tree", "--edges", "normal,build", "--prefix", "none"],
    );
    let dependencies = tree.lines().skip(1);
    let versions = dependencies.map(|line| Vec::from_iter(line.split(' ').take(2)));
    BTreeSet::from_iter(versions).len() as f64
}

pub(crate) fn run() {
    println!("| Measure | Result |\n|---|--:|");
    let show = |measure, figure| println!("| {measure} | {} |", rounded(figure));
    show(
        "Crates with default features",
        count_crates(&generate(1, true)),
    );
    let root = generate(1, false);
    show("Crates with no features", count_crates(&root));
    let _ = fs::remove_dir_all(root.join("target"));
    let [wall, ..] = measure_cargo(&root, &["build"]);
    show("Cold debug build with no features, wall s", wall);

    let root = generate(100, false);
    let [_, cpu, memory] = measure_cargo(&root, &["build"]);
    show("Debug build of 100 types, CPU s", cpu);
    show("its peak memory, MiB", memory);
    let rebuild = |edit| {
        fs::write(root.join("src/r50.rs"), resource(50, edit)).unwrap();
        measure_cargo(&root, &["build"])[0]
    };
    show(
        "Rebuild after editing a handler, wall s",
        median((1..=5).map(rebuild).collect()),
    );
}
