//! Plan hooks and `Validate` in unit tests, with no CLI.

use serde_json::json;
use tfsdk::prelude::*;
use tfsdk_test::{Change, plan, unknown, validate};

#[provider("acme", source = "acme/acme", resources(Disk))]
struct Acme;

impl Configure for Acme {
    /// The region.
    type Client = &'static str;

    async fn configure(self, _: &ConfigureContext) -> Result<Self::Client> {
        unreachable!("the tests give the client")
    }
}

#[resource("acme_disk")]
struct Disk {
    #[tf(range(min = 1))]
    size: u32,
    reserved: Option<u32>,
    region: Computed<String>,
}

impl Validate for Disk {
    fn validate(config: &mut Config<Self>) -> Result<()> {
        let field = Self::fields();
        match (config.get(field.size), config.get(field.reserved)) {
            (Known::Value(size), Known::Value(Some(reserved))) if reserved > size => {
                Err(Error::new("More is reserved than there is").at(field.reserved))
            }
            _ => Ok(()),
        }
    }
}

impl Lifecycle for Disk {
    type Provider = Acme;

    async fn create(&mut self, _: &Context<Acme>) -> Result<()> {
        unreachable!("nothing is applied")
    }

    async fn read(self, _: &Context<Acme>) -> Result<Option<Self>> {
        unreachable!("nothing is refreshed")
    }

    async fn delete(&self, _: &Context<Acme>) -> Result<()> {
        unreachable!("nothing is applied")
    }

    async fn plan(plan: &mut Plan<Self>, cx: &PlanContext<Acme>) -> Result<()> {
        let field = Self::fields();
        if plan.is_destroy() {
            return Err(Error::new("Disks are for ever"));
        }
        if let Some(region) = cx.client() {
            plan.set(field.region, region.to_string())?;
        }
        if plan.get(field.size).known() < plan.prior()?.map(|prior| prior.size) {
            cx.warn(Error::new("It may shrink").at(field.size));
            plan.force_replace(field.size);
        }
        Ok(())
    }
}

#[test]
fn validation_waits_for_unknowns() {
    validate::<Disk>(json!({"size": 1, "reserved": 2}))
        .assert_error_at("More is reserved", "reserved");
    validate::<Disk>(json!({"size": unknown(), "reserved": 2})).assert_success();
    validate::<Disk>(json!({})).assert_error_at("is required", "size");
}

#[test]
fn a_disk_that_may_shrink_is_replaced() {
    let prior = json!({"size": 10, "region": "north"});
    let planned = plan::<Disk>(Some("north"), prior, json!({"size": unknown()}));
    assert_eq!(planned.change(), Change::Replace);
    assert_eq!(planned.replaced_because_of(), ["size"]);
    planned.assert_warning_at("It may shrink", "size");
}

#[test]
fn every_kind_of_change_can_be_planned() {
    let prior = || json!({"size": 10, "region": "north"});
    let change = |size: u32| plan::<Disk>(Some("north"), prior(), json!({"size": size})).change();
    assert_eq!([10, 11].map(change), [Change::None, Change::Update]);
    for (client, region) in [(Some("south"), json!("south")), (None, unknown())] {
        let created = plan::<Disk>(client, json!(null), json!({"size": 1}));
        assert_eq!(
            (created.change(), created.value("region")),
            (Change::Create, region)
        );
    }
    plan::<Disk>(None, prior(), json!(null)).assert_error_at("for ever", "");
    plan::<Disk>(None, prior(), json!({"size": 0})).assert_error_at("at least 1", "size");
}

#[test]
#[should_panic(expected = "`Disk` has no attribute `sise`")]
fn a_misspelt_name_is_refused() {
    validate::<Disk>(json!({"sise": 1}));
}

#[test]
#[should_panic(expected = "is not of type number")]
fn a_value_of_another_type_is_refused() {
    validate::<Disk>(json!({"size": "big"}));
}
