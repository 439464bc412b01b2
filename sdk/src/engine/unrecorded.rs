//! Attributes whose real value an import could not learn: the unreadable ones, and those that its
//! handler left as [gaps](crate::Gaps).
//!
//! State has null for them, and private state lists them. The first plan that configures one then
//! changes the state, and so can take it off the list.

use super::private::Private;
use crate::Gaps;
use crate::schema::{Attribute, Schema, Site};
use crate::value::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// No field can have this name.
const PRIVATE_KEY: &str = "tfsdk.unrecorded";

/// By the path of their [`Site`]. Each has the JSON of what `import` put there, for a Rust field that
/// cannot be null.
#[derive(Default)]
pub(super) struct Unrecorded(BTreeMap<String, String>);

impl Unrecorded {
    /// Takes the values that are not known out of an imported state.
    pub(super) fn take_from(schema: &Schema, state: &mut Value, gaps: &Gaps) -> Self {
        let mut unrecorded = Self::default();
        let is_unreadable = |it: &Attribute, _: &str, _: &Value| it.unreadable;
        schema
            .shape
            .visit_sites(state, &Value::Null, &is_unreadable, &mut |site| {
                unrecorded.take(site)
            });
        unrecorded.take_gaps(schema, state, gaps);
        unrecorded
    }

    /// For a state that comes without its private part: each argument that is null, though it cannot be.
    pub(super) fn lacking_in(schema: &Schema, state: &mut Value) -> Self {
        let mut unrecorded = Self::default();
        let is_lacking = |it: &Attribute, _: &str, value: &Value| {
            value.is_null() && !it.shape.nullable && !it.shape.computed && !it.shape.write_only
        };
        schema
            .shape
            .visit_sites(state, &Value::Null, &is_lacking, &mut |site| {
                let stand_in = json::encode(&site.attribute.placeholder());
                unrecorded
                    .0
                    .insert(site.path.into(), stand_in.unwrap_or_default());
            });
        unrecorded
    }

    /// After a read, which may have learnt more than the import did.
    pub(super) fn renew(mut self, schema: &Schema, state: &mut Value, gaps: &Gaps) -> Self {
        if !self.0.is_empty() {
            let unreadable = schema.shape.sites_where(&|it| it.unreadable);
            self.0.retain(|path, _| unreadable.contains(path));
        }
        self.take_gaps(schema, state, gaps);
        self
    }

    fn take_gaps(&mut self, schema: &Schema, state: &mut Value, gaps: &Gaps) {
        let left = gaps.left();
        if left.is_empty() {
            return;
        }
        let is_gap = |it: &Attribute, path: &str, value: &Value| {
            let is_untouched = |stand_in: &Value| stand_in == value || it.is_absent(value);
            !it.is_read_only() && left.get(path).is_some_and(is_untouched)
        };
        schema
            .shape
            .visit_sites(state, &Value::Null, &is_gap, &mut |site| {
                // To list an unreadable one would be to forget it in the other elements too.
                if site.attribute.unreadable {
                    *site.value = site.attribute.absent();
                } else {
                    self.take(site);
                }
            });
    }

    fn take(&mut self, site: Site<'_>) {
        let found = std::mem::replace(site.value, site.attribute.absent());
        let shape = &site.attribute.shape;
        let is_needed = !shape.nullable && !shape.computed;
        let stand_in = json::encode(&found).ok().filter(|_| is_needed);
        self.0
            .insert(site.path.into(), stand_in.unwrap_or_default());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn load(private: &Private, schema: &Schema, state: &Value) -> Self {
        let mut listed: BTreeMap<String, String> = private.get(PRIVATE_KEY).unwrap_or_default();
        if listed.is_empty() {
            return Self(listed);
        }
        let known = schema.shape.sites_where(&|_| true);
        let is_stale = |path: &String| !known.contains(path);
        let stale = Vec::from_iter(
            listed
                .iter()
                .filter(|it| is_stale(it.0))
                .map(|it| it.1.clone()),
        );
        listed.retain(|path, _| !is_stale(path));
        let mut unrecorded = Self(listed);
        if !stale.is_empty() {
            unrecorded.list_renamed(schema, state.clone(), &stale);
        }
        unrecorded
    }

    /// After a move, or once an old name is dropped, nothing says which attribute an entry was for. So
    /// each that it could have been is listed: those that have no value, or only a stand-in.
    fn list_renamed(&mut self, schema: &Schema, mut state: Value, stand_ins: &[String]) {
        let stand_in_for = |it: &Attribute, value: &Value| {
            let fits = |text: &&String| {
                let decoded = json::decode(text.as_bytes(), &it.shape.ty());
                decoded.is_ok_and(|found| {
                    it.shape.can_hold(&found) && (value.is_null() || found == *value)
                })
            };
            stand_ins.iter().find(fits).cloned()
        };
        let may_be_one = |it: &Attribute, _: &str, value: &Value| {
            let is_blank = it.is_absent(value)
                || *value == it.placeholder()
                || stand_in_for(it, value).is_some();
            (it.unreadable && is_blank)
                || (value.is_null() && it.is_required() && !it.shape.write_only)
        };
        schema
            .shape
            .visit_sites(&mut state, &Value::Null, &may_be_one, &mut |site| {
                let stand_in = stand_in_for(site.attribute, site.value).unwrap_or_default();
                self.0.entry(site.path.into()).or_insert(stand_in);
            });
    }

    pub(super) fn store(&self, private: &mut Private) {
        private.set(PRIVATE_KEY, Some(&self.0).filter(|it| !it.is_empty()));
    }

    /// The attributes that are unreadable or listed.
    fn visit(
        &self,
        schema: &Schema,
        value: &mut Value,
        other: &Value,
        each: &mut dyn FnMut(Site<'_>),
    ) {
        if schema.has_unreadable() || !self.0.is_empty() {
            let is_chosen =
                |it: &Attribute, path: &str, _: &Value| it.unreadable || self.0.contains_key(path);
            schema.shape.visit_sites(value, other, &is_chosen, each);
        }
    }

    /// A reply may have a value in one element, and lack it in another.
    fn holds(&self, site: &Site<'_>) -> bool {
        let Site {
            attribute, value, ..
        } = site;
        let is_blank = attribute.is_absent(value) || attribute.default.as_ref() == Some(value);
        self.0.contains_key(site.path) && (attribute.unreadable || is_blank)
    }

    /// Opening a state gives it defaults, which say nothing about an imported object.
    pub(super) fn erase(&self, schema: &Schema, state: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        self.visit(schema, state, &Value::Null, &mut |site| {
            if self.holds(&site) {
                *site.value = site.attribute.absent();
            }
        });
    }

    /// The prior state, as if the object had been created with all that is now wanted. What is not
    /// known to differ is no reason for replacement.
    pub(super) fn as_if_created_with(
        &self,
        schema: &Schema,
        prior: Value,
        wanted: &Value,
    ) -> Value {
        self.adopt_where(schema, prior, wanted, &mut |_| true)
    }

    /// The prior state as handlers get it. What the user wrote differs from it, and so is work for
    /// `update`. But a value that would replace the object is taken on trust, and so is the default of an
    /// unreadable argument, which the user may never have thought of.
    pub(super) fn prior_for(
        &self,
        schema: &Schema,
        prior: Value,
        wanted: &Value,
        config: &Value,
        gaps: &Gaps,
    ) -> Assumed {
        let mut taken_on_trust = BTreeSet::new();
        if self.0.is_empty() {
            return Assumed {
                state: self.with_stand_ins(schema, prior, gaps),
                taken_on_trust,
            };
        }
        let mut written = BTreeSet::new();
        self.visit(schema, &mut config.clone(), &Value::Null, &mut |site| {
            written.extend((!site.attribute.is_absent(site.value)).then(|| site.path.to_owned()));
        });
        let mut prior = self.adopt_where(schema, prior, wanted, &mut |site| {
            let is_trusted =
                site.replaces || (site.attribute.unreadable && !written.contains(site.path));
            let is_partly_trusted =
                is_trusted || site.attribute.shape.any_attribute(&|it| it.replace);
            taken_on_trust.extend(
                (is_partly_trusted && site.is_given_a_value())
                    .then(|| site.attribute.name.to_string()),
            );
            is_trusted
        });
        // An update sends what differs from the stand-in.
        self.visit(schema, &mut prior, wanted, &mut |site| {
            let is_hidden_change =
                site.value.is_null() && !site.attribute.shape.nullable && site.is_given_a_value();
            let Some(wanted) = site.other.filter(|it| {
                is_hidden_change && site.attribute.shape.means_same(it, &self.stand_in(&site))
            }) else {
                return;
            };
            match site.attribute.other_than(wanted) {
                Some(other) => {
                    gaps.give(site.path, other.clone());
                    *site.value = other;
                }
                None => _ = taken_on_trust.insert(site.attribute.name.to_string()),
            }
        });
        Assumed {
            state: self.with_stand_ins(schema, prior, gaps),
            taken_on_trust,
        }
    }

    /// A value that is not known yet matches anything.
    fn adopt_where(
        &self,
        schema: &Schema,
        mut prior: Value,
        wanted: &Value,
        is_adopted: &mut dyn FnMut(&Site<'_>) -> bool,
    ) -> Value {
        if self.0.is_empty() {
            return prior;
        }
        self.visit(schema, &mut prior, wanted, &mut |site| {
            if !self.holds(&site) {
                return;
            }
            match site.other.filter(|_| is_adopted(&site)) {
                Some(wanted) if wanted.is_wholly_known() => *site.value = wanted.clone(),
                Some(wanted) if !wanted.is_left_to_provider() => *site.value = Value::UNKNOWN,
                // Opening the state may have given it a default.
                _ => *site.value = site.attribute.absent(),
            }
        });
        prior
    }

    /// A state that the author's struct can hold.
    pub(super) fn with_stand_ins(&self, schema: &Schema, mut state: Value, gaps: &Gaps) -> Value {
        self.visit(schema, &mut state, &Value::Null, &mut |site| {
            let shape = &site.attribute.shape;
            if site.value.is_unknown() {
                *site.value = Value::Null;
            }
            let is_gap =
                site.attribute.is_absent(site.value) && (self.holds(&site) || !shape.nullable);
            if site.value.is_null() && !shape.nullable {
                *site.value = self.stand_in(&site);
            } else if site.attribute.block {
                *site.value = shape.with_defaults(std::mem::take(site.value));
            }
            if is_gap {
                gaps.give(site.path, site.value.clone());
            }
        });
        state
    }

    fn stand_in(&self, site: &Site<'_>) -> Value {
        let ty = site.attribute.shape.ty();
        let imported = self.0.get(site.path);
        let imported = imported.and_then(|it| json::decode(it.as_bytes(), &ty).ok());
        imported.unwrap_or_else(|| site.attribute.placeholder())
    }

    /// Gives each ignored argument the stand-in that the prior state has, so that it is no change.
    pub(super) fn fill_ignored(
        &self,
        schema: &Schema,
        wanted: &mut Value,
        gaps: &Gaps,
    ) -> Ignored<'_> {
        let mut is_any_ignored = false;
        self.visit(schema, wanted, &Value::Null, &mut |site| {
            is_any_ignored |= is_ignored(site.attribute, site.value);
        });
        let as_sent = is_any_ignored.then(|| wanted.clone());
        if is_any_ignored {
            self.visit(schema, wanted, &Value::Null, &mut |site| {
                if is_ignored(site.attribute, site.value) {
                    *site.value = self.stand_in(&site);
                    gaps.give(site.path, site.value.clone());
                }
            });
        }
        Ignored {
            unrecorded: self,
            as_sent,
        }
    }

    /// Without those that an apply has given a value.
    pub(super) fn less_recorded(&self, schema: &Schema, state: &mut Value) -> Self {
        let mut left = self.0.clone();
        self.visit(schema, state, &Value::Null, &mut |site| {
            if !site.attribute.is_absent(site.value) {
                left.remove(site.path);
            }
        });
        Self(left)
    }
}

/// A prior state, with what is assumed of it.
pub(super) struct Assumed {
    pub(super) state: Value,
    /// The arguments whose wanted value the object may lack, with no plan to give it that.
    pub(super) taken_on_trust: BTreeSet<String>,
}

impl Site<'_> {
    fn is_given_a_value(&self) -> bool {
        self.other
            .is_some_and(|it| !self.attribute.is_absent(it) && !it.is_left_to_provider())
    }
}

/// Remembers which arguments were given a stand-in because of `ignore_changes`.
pub(super) struct Ignored<'a> {
    unrecorded: &'a Unrecorded,
    /// `None` if no argument was.
    as_sent: Option<Value>,
}

impl Ignored<'_> {
    /// A stand-in is for handlers, never for the host.
    pub(super) fn erase(&self, schema: &Schema, result: &mut Value) {
        let Some(as_sent) = &self.as_sent else {
            return;
        };
        self.unrecorded.visit(schema, result, as_sent, &mut |site| {
            if site
                .other
                .is_some_and(|sent| is_ignored(site.attribute, sent))
            {
                *site.value = Value::Null;
            }
        });
    }
}

/// A required argument is null only where `ignore_changes` has given it the null of an import.
fn is_ignored(attribute: &Attribute, wanted: &Value) -> bool {
    wanted.is_null() && attribute.is_required()
}
