//! Runs cases until it has made enough steps: `simulate STEPS [FIRST_SEED]`.
//!
//! It counts the cases that break each rule, and shows the first of each, shrunk.

use std::collections::BTreeMap;
use std::process::ExitCode;
use tfsdk_simulation::{Case, in_process, shrink};

fn main() -> ExitCode {
    let argument = |index| Some(std::env::args().nth(index)?.parse().expect("a number"));
    let (wanted, first_seed) = (argument(1).unwrap_or(2000), argument(2).unwrap_or(0));
    let (mut steps, mut finds) = (0, BTreeMap::new());
    for seed in first_seed.. {
        if steps >= wanted {
            break;
        }
        let case = Case::random(seed);
        let Err(breach) = in_process::run(&case) else {
            steps += case.steps.len() as u64;
            continue;
        };
        steps += breach.step as u64 + 1;
        let count = finds.entry(breach.rule).or_insert(0);
        *count += 1;
        if *count == 1 {
            let (case, breach) = shrink(case, breach);
            println!("Seed {seed}: {breach}\n{case}\n");
        }
    }
    println!("{steps} steps; cases that broke a rule: {finds:?}");
    ExitCode::from(u8::from(!finds.is_empty()))
}
