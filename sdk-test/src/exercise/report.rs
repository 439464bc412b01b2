use std::fmt;

/// What an [`Exercise`](super::Exercise) did. It displays all of that.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The resource's address.
    pub address: String,
    /// The steps that ran, such as ``change `ttl` ``, whether or not they failed.
    pub tried: Vec<String>,
    /// The steps that did not, each with its reason.
    pub skipped: Vec<String>,
    /// What is wrong, each thing once.
    pub failures: Vec<Failure>,
}

/// A mistake that an exercise has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The attribute at fault, if it is about one.
    pub argument: Option<String>,
    /// The step that showed it.
    pub step: String,
    /// What happened.
    pub problem: String,
    /// Where the mistake probably is, such as `update`.
    pub handler: &'static str,
    /// What to do about it.
    pub remedy: &'static str,
    /// The HCL that reproduces it.
    pub hcl: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            address,
            tried,
            skipped,
            failures,
        } = self;
        writeln!(
            f,
            "{address}: {} tried, {} skipped, {} failed",
            tried.len(),
            skipped.len(),
            failures.len()
        )?;
        for step in tried {
            writeln!(f, "  tried    {step}")?;
        }
        for step in skipped {
            writeln!(f, "  skipped  {step}")?;
        }
        failures
            .iter()
            .try_for_each(|failure| write!(f, "\n{failure}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "FAILED at: {}", self.step)?;
        if let Some(argument) = &self.argument {
            writeln!(f, "  argument:       {argument}")?;
        }
        writeln!(
            f,
            "  problem:        {}",
            self.problem.replace('\n', "\n    ")
        )?;
        writeln!(f, "  likely handler: {}", self.handler)?;
        writeln!(f, "  remedy:         {}", self.remedy)?;
        writeln!(f, "  to reproduce:\n\n{}", self.hcl)
    }
}
