//! Deletes the object behind Terraform's back, by destroying it from a copy of the state.

use super::advice;
use super::haste::Refresh;
use super::imports::Importer;
use super::session::{Config, Session, errors};
use crate::state::STATE;
use crate::{Change, Outcome};
use std::fs;

const AGAIN: &str = "create with every argument set";

impl Session<'_> {
    /// Then creates it again as `fullest`, since until now only updates have set the optional arguments.
    pub(super) fn check_deletion(&mut self, fullest: Config) {
        if self.is_stuck {
            return self.skip("delete", "an earlier failure could not be undone");
        }
        if !self.delete_twice() || !self.check_gone() {
            return self.skip(AGAIN, "the object is not gone");
        }
        self.state_after_delete = None;
        self.config = fullest;
        let config = self.config.clone();
        let step = self.begin(
            AGAIN,
            format!("# Apply this, and plan:\n{}", config.example.hcl()),
        );
        let reported = self.report.failures.len();
        if self.apply(&step, &config).is_some() {
            self.check_created(&step);
        } else if self.settings.outlives_delete && self.stored().is_none() {
            let refusal = self
                .report
                .failures
                .drain(reported..)
                .next()
                .map(|it| it.problem);
            self.report.tried.pop();
            self.skip(
                AGAIN,
                &format!(
                    "the first object outlives `delete`, and {}",
                    refusal.unwrap_or_default()
                ),
            );
        }
    }

    /// Returns whether the first succeeded.
    fn delete_twice(&mut self) -> bool {
        let hcl = self.config.example.hcl();
        let step = self.begin("delete", format!("# Apply this, and destroy it:\n{hcl}"));
        let (deleted, state) = self.destroy_from_copy(&hcl);
        if !deleted.succeeded() {
            self.fail(
                &step,
                format!("the destroy fails: {}", errors(&deleted)),
                advice::DELETE_FAILS,
            );
            return false;
        }
        self.state_after_delete = Some(state);

        let how =
            "# Apply this, delete the object through the API, and destroy with -refresh=false:";
        let step = self.begin("second delete", format!("{how}\n{hcl}"));
        let (again, _) = self.destroy_from_copy(&hcl);
        if !again.succeeded() {
            self.fail(
                &step,
                format!("deleting it again fails: {}", errors(&again)),
                advice::SECOND_DELETE_FAILS,
            );
        }
        true
    }

    /// Returns the copy too.
    fn destroy_from_copy(&mut self, hcl: &str) -> (Outcome, String) {
        self.refresh = Refresh::Needed;
        let copy = self.tf.saved_state().expect("there is a state");
        let (state, target) = (
            format!("-state={copy}"),
            format!("-target={}", self.address()),
        );
        let arguments = [
            "destroy",
            "-json",
            "-auto-approve",
            "-refresh=false",
            &state,
            &target,
        ];
        (self.tf.configure(hcl).run(&arguments), copy)
    }

    /// Returns whether the object can now be created again.
    fn check_gone(&mut self) -> bool {
        const NAME: &str = "plan after a delete behind Terraform's back";
        if self.settings.outlives_delete {
            self.skip(NAME, "you say that it outlives `delete`");
            return self.adopt_state_after_delete();
        }
        let hcl = self.config.example.hcl();
        let step = self.begin(
            NAME,
            format!("# Apply this, destroy it from a copy of the state, and plan:\n{hcl}"),
        );
        let plan = self.tf.try_plan(&hcl);
        if !plan.succeeded() {
            self.fail(
                &step,
                format!("the plan fails: {}", errors(&plan)),
                advice::READ_FAILS_WHEN_GONE,
            );
            return self.adopt_state_after_delete();
        }
        if plan.change(self.address()) == Change::Create {
            return true;
        }
        let problem = "the object is not planned again".to_owned();
        if self.import_finds_nothing(&hcl) {
            self.fail(&step, problem, advice::READ_MISSES_DELETION);
            return self.adopt_state_after_delete();
        }
        self.fail(&step, problem, advice::NOT_DELETED);
        false
    }

    /// A second opinion on whether the object exists.
    fn import_finds_nothing(&mut self, hcl: &str) -> bool {
        let has_worked = !self
            .report
            .failures
            .iter()
            .any(|it| it.remedy == advice::IMPORT_FAILS.remedy);
        let block = self.import_block(Importer::Id).ok().filter(|_| has_worked);
        block.is_some_and(|block| {
            !self
                .plan_import(&format!("{hcl}\n{block}"), &[])
                .succeeded()
        })
    }

    /// Returns whether there is such a state.
    pub(super) fn adopt_state_after_delete(&mut self) -> bool {
        let Some(copy) = self.state_after_delete.take() else {
            return false;
        };
        fs::copy(self.tf.path(copy), self.tf.path(STATE))
            .expect("cannot write in the scratch folder");
        true
    }
}
