//! The property test of planning: see `tfsdk_tests::random`. `scripts/random-plans` runs it for longer.

use crate::{FIXTURE, setting};
use std::collections::BTreeMap;
use tfsdk_tests::host::Host;
use tfsdk_tests::random::{Case, Tally, Trial, shrink};
use tfsdk_tests::run_under;

const STEPS_IN_A_CASE: u64 = 8;

fn every_step_plans_and_applies_as_the_manual_says(host: Host) {
    let fixture = std::env::var_os("TFSDK_FIXTURE").map_or(FIXTURE.into(), Into::into);
    let trial = Trial { host, fixture };
    let cases_in_a_run = setting("TFSDK_CASES", 25);
    let runs = setting("TFSDK_STEPS", 200).div_ceil(cases_in_a_run * STEPS_IN_A_CASE);
    let first_seed = setting("TFSDK_FIRST_SEED", 0) + seeds_of(host);
    let mut tally = Tally::new();
    let mut reports = String::new();
    for run in 0..runs {
        let seeds = (0..cases_in_a_run).map(|index| first_seed + run * cases_in_a_run + index);
        let cases: Vec<_> = seeds
            .map(|seed| Case::random(seed, host.protocol, STEPS_IN_A_CASE as usize))
            .collect();
        let report = report_faults(&trial, &cases, &mut tally);
        // At once, since a long run goes on.
        print!("{report}");
        reports += &report;
    }
    println!("{host:?} passed {tally:?}");
    assert!(reports.is_empty(), "{reports}");
    for exercised in [
        "no change",
        "updates",
        "replacements",
        "with unknowns",
        "imports",
        "failed on purpose",
    ] {
        assert!(
            tally.contains_key(exercised),
            "nothing in {tally:?} is {exercised:?}"
        );
    }
}

/// Each host tries other cases.
fn seeds_of(host: Host) -> u64 {
    (u64::from(host.name == "tofu") * 10 + u64::from(host.protocol)) * 1_000_000
}

/// One shrunk case for each kind of fault.
fn report_faults(trial: &Trial, cases: &[Case], tally: &mut Tally) -> String {
    let faults = cases.iter().zip(trial.run(cases, tally));
    let by_kind: BTreeMap<_, _> = faults
        .filter_map(|(case, fault)| Some((fault.clone()?.kind, (case, fault?))))
        .collect();
    let mut report = String::new();
    for (case, fault) in by_kind.into_values() {
        let (case, fault) = if setting("TFSDK_SHRINK", 1) == 1 {
            shrink(trial, case.clone(), fault)
        } else {
            (case.clone(), fault)
        };
        report += &format!(
            "\n{} at step {} of {case}{}\n",
            fault.kind, fault.step, fault.detail
        );
    }
    report
}

run_under!(both_clis_and_protocols: every_step_plans_and_applies_as_the_manual_says);
