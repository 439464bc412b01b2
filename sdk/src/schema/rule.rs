//! Rules that span several attributes of one object.

use super::{ObjectSchema, Rule, list_names};
use crate::Error;
use crate::value::{Path, Value};

impl ObjectSchema {
    /// An unknown may turn out to be null, so it counts neither as set nor as unset.
    pub(super) fn judge(&self, rule: &Rule, object: &Value) -> Option<Error> {
        let is_absent = |name: &String| {
            self.get(name)
                .is_none_or(|attribute| attribute.is_absent(object.get(name)))
        };
        let is_set = |name: &&String| !is_absent(name) && !object.get(name).is_unknown();
        let missing = || Error::new("Missing argument").detail(rule.describe());
        match rule {
            Rule::OneOf(_, names) if rule.demands_one() && names.iter().all(is_absent) => {
                Some(missing())
            }
            Rule::OneOf(_, names) if rule.is_exclusive() => {
                let set: Vec<_> = names.iter().filter(is_set).collect();
                let second = Path::root().attribute(set.get(1)?);
                let detail = format!(
                    "{} are set together. {}",
                    list_names(set, "and"),
                    rule.describe()
                );
                Some(
                    Error::new("Conflicting arguments")
                        .detail(detail)
                        .at(second),
                )
            }
            Rule::Requires(name, others) if is_set(&name) && others.iter().all(is_absent) => {
                Some(missing().at(Path::root().attribute(name)))
            }
            _ => None,
        }
    }
}
