//! The data sources that search a resource's list: for one object by its name, and for all.

use super::mapping::Entry;
use super::naming;
use super::resource::Resource;
use std::collections::BTreeSet;
use tfsdk_model::Type;

/// The first of these that an object has is what people know it by.
const NAMES: [&str; 6] = ["name", "username", "slug", "title", "display_name", "email"];

/// Where the mapping says nothing of them.
pub(super) fn add(resources: &mut [Resource], mapping: &Entry) {
    let names = resources
        .iter()
        .flat_map(|it| [Some(it.type_name.clone()), it.rest.plural.clone()]);
    let mut taken = BTreeSet::from_iter(names.flatten());
    for resource in resources
        .iter_mut()
        .filter(|it| it.rest.data_source && it.rest.has_list())
    {
        let given = &mapping.value["resources"][&resource.name];
        if given["find_by"].is_null() {
            resource.rest.find_by.extend(name_of(resource));
        }
        if given["plural"].is_null() {
            resource.rest.plural = Some(plural_of(resource)).filter(|it| taken.insert(it.clone()));
        }
    }
}

fn name_of(resource: &Resource) -> Option<String> {
    let listed = NAMES.iter().filter(|it| resource.listed.contains(**it));
    let mut fields = listed.filter_map(|it| resource.object.field(it));
    let field = fields.find(|it| it.ty == Type::String && !it.tf.unreadable && !it.has_secret())?;
    (!resource.rest.use_of(&field.name).is_key()).then(|| field.name.clone())
}

/// The provider's name stays as it is.
fn plural_of(resource: &Resource) -> String {
    let prefix = resource
        .type_name
        .strip_suffix(&resource.name)
        .unwrap_or_default();
    prefix.to_owned() + &naming::plural(&resource.name)
}
