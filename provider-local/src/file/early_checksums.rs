//! The provider's `plan_checksums`: the digests of a new file are known at plan.

use super::plan::{FileResource, Origin, PlannedContent, digests_field};
use crate::Local;
use crate::digests::Digests;
use crate::disk::Payload;
use tfsdk::prelude::*;

pub(super) fn plan<R: FileResource>(
    plan: &mut Plan<R>,
    content: &PlannedContent,
    cx: &PlanContext<Local>,
) -> Result<()> {
    let machine = cx.client();
    let is_enabled = machine.is_some_and(|machine| machine.settings.plan_checksums);
    // A source may change between plan and apply.
    if !is_enabled || content.origin == Origin::Source {
        return Ok(());
    }
    let Some(content) = content.known() else {
        return Ok(());
    };
    let digests = Digests::of(&mut content.open()?)?;
    plan.set_flattened(digests_field(), &digests)
}
