//! Which crate of a split provider has each type.

use crate::names::Scope;
use std::collections::BTreeMap;

/// Each crate costs a little to build, so a service with fewer types than this shares one.
const ENOUGH_FOR_A_CRATE: usize = 20;

/// The crate for each of `modules`, which has a name once for each type.
/// A type in `earlier` stays where it is, since
/// its author may have written code around it, and the rest of its service joins it.
pub(super) fn assign(modules: &[&str], earlier: &BTreeMap<&str, &str>) -> Vec<String> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    for module in modules {
        *sizes.entry(service(module)).or_default() += 1;
    }
    let settled = BTreeMap::from_iter(earlier.iter().map(|(it, group)| (service(it), group)));
    let group_of = |module: &str| {
        let service = service(module);
        match earlier.get(module).or(settled.get(service).copied()) {
            Some(group) => (*group).to_owned(),
            None if sizes[service] >= ENOUGH_FOR_A_CRATE => Scope::default().module(service),
            None => format!("other_{}", String::from_iter(service.chars().take(1))),
        }
    };
    modules.iter().map(|it| group_of(it)).collect()
}

/// Such as `ec2`, for `ec2_fleet`.
fn service(module: &str) -> &str {
    module.split('_').next().unwrap_or(module)
}
