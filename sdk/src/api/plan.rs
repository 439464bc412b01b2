use super::decode::decode;
use super::scope::Scope;
use crate::schema::{Attribute, Likeness};
use crate::value::{Path, Value};
use crate::{
    Attributes, Computed, Error, FieldPath, FieldType, Flatten, Known, Object, PrivateField, Result,
};
use serde_core::{Serialize, de::DeserializeOwned};
use std::marker::PhantomData;
use std::sync::Arc;

/// The plan as the SDK made it, and what a hook has done to it.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) planned: Value,
    pub(crate) private: Attributes,
    pub(crate) first_private: Option<Attributes>,
    pub(crate) replace: Vec<Path>,
    /// The computed attributes that the hook has decided.
    pub(crate) decided: Vec<Path>,
    /// The arguments that the hook has given their prior value.
    pub(crate) kept: Vec<Path>,
    /// The arguments whose change is no reason for replacement.
    pub(crate) excused: Vec<Path>,
}

/// The planned change to a resource `R`, as [`Lifecycle::plan`](crate::Lifecycle::plan) sees it.
///
/// For a replacement the hook is called twice: first with the old object, as for an update, and then
/// without it, to plan the new one as a create.
pub struct Plan<R> {
    scope: Arc<Scope>,
    pub(crate) draft: Draft,
    resource: PhantomData<fn() -> R>,
}

impl<R: Object> Plan<R> {
    pub(crate) fn new(scope: &Arc<Scope>, draft: Draft) -> Self {
        Self {
            scope: scope.clone(),
            draft,
            resource: PhantomData,
        }
    }

    /// The resource's type, such as `acme_record`.
    pub fn type_name(&self) -> &str {
        &self.scope.type_name
    }

    /// Whether the resource has this field: for [hooks](crate::Hooks::plan) that serve every type.
    pub fn has<T>(&self, field: impl Into<FieldPath<R, T>>) -> bool {
        let path = field.into().path;
        self.scope
            .schema()
            .is_some_and(|schema| schema.locate(&path).is_some())
    }

    /// Whether a new object is being planned, so that there is no state.
    pub fn is_create(&self) -> bool {
        self.scope.prior.is_null()
    }

    /// Whether the object is to be destroyed. To refuse, return an error.
    pub fn is_destroy(&self) -> bool {
        self.draft.planned.is_null()
    }

    /// Whether, so far, the object is to be replaced.
    pub fn is_replace(&self) -> bool {
        !self.draft.replace.is_empty()
    }

    /// Whether, so far, nothing at all is to change.
    pub fn is_unchanged(&self) -> bool {
        !self.is_replace() && self.draft.planned == self.scope.prior
    }

    /// A private field as it is stored. The field is `R`'s own, or that of a struct flattened into it.
    pub fn private<Owner, T: DeserializeOwned + Default>(
        &self,
        field: PrivateField<Owner, T>,
    ) -> Result<T> {
        Ok(self.draft.private.private(field.name)?)
    }

    /// A private field as the first plan left it, when the hook runs again just before the apply. So a hook
    /// can repeat a choice that it could not work out again. It is `None` in the first plan, and before Terraform 1.16.
    pub fn first_planned<Owner, T: DeserializeOwned + Default>(
        &self,
        field: PrivateField<Owner, T>,
    ) -> Result<Option<T>> {
        let first = self.draft.first_private.as_ref();
        Ok(first.map(|it| it.private(field.name)).transpose()?)
    }

    /// The object as it is in state; `None` for a create.
    pub fn prior(&self) -> Result<Option<R>> {
        if self.is_create() {
            return Ok(None);
        }
        let state = Attributes::from_value_of_object(self.scope.prior.clone())?;
        decode(&mut state.with(&self.draft.private)).map(Some)
    }

    /// A field as planned, or as configured if it is write-only. It is unknown in a destroy.
    pub fn get<T>(&self, field: impl Into<FieldPath<R, T>>) -> Known<T> {
        if self.is_destroy() {
            Known::Unknown
        } else {
            field.into().read(&self.draft.planned)
        }
    }

    /// Whether the argument differs from the prior state, or may turn out to.
    pub fn changed<T>(&self, field: impl Into<FieldPath<R, T>>) -> bool {
        self.scope.changed(&field.into().attribute_paths())
    }

    /// Whether the user wrote the argument.
    pub fn is_configured<T>(&self, field: impl Into<FieldPath<R, T>>) -> bool {
        self.scope.is_configured(&field.into().attribute_paths())
    }

    /// Makes a computed value known at plan, unless the user configured it. The hook runs again at
    /// apply, and must then set the same value.
    pub fn set<T: FieldType>(
        &mut self,
        field: impl Into<FieldPath<R, Computed<T>>>,
        value: T,
    ) -> Result<()> {
        self.decide(field.into().path, value.to_value()?);
        Ok(())
    }

    /// Like [`set`](Self::set), for all the computed fields of a flattened struct. Those that are
    /// unset in `values` become unknown.
    pub fn set_flattened<T: Flatten>(
        &mut self,
        field: impl Into<FieldPath<R, T>>,
        values: &T,
    ) -> Result<()> {
        let parent = field.into().path;
        let mut attributes = Attributes::new();
        values.to_inline(&mut attributes);
        if let Value::Map(entries) = attributes.into_value()? {
            for (name, value) in entries {
                self.decide(parent.attribute(&name), value);
            }
        }
        Ok(())
    }

    /// Makes a computed value "known after apply", unless the user configured it. If nothing else
    /// changed, this makes an update.
    pub fn mark_unknown<T>(&mut self, field: impl Into<FieldPath<R, Computed<T>>>) {
        self.decide(field.into().path, Value::UNKNOWN);
    }

    /// Replaces the object, naming `field` as the reason. Does nothing in a create or destroy.
    pub fn force_replace<T>(&mut self, field: impl Into<FieldPath<R, T>>) {
        if !self.is_create() && !self.is_destroy() {
            self.draft.replace.extend(field.into().attribute_paths());
        }
    }

    /// Makes the plan an update, whatever has asked for a replacement so far.
    pub fn update_in_place(&mut self) {
        self.draft.replace.clear();
    }

    /// Lets `update` handle a change of this `replace` field, such as a disk that grows. A change of
    /// another `replace` field still replaces the object.
    pub fn withdraw_replace<T>(&mut self, field: impl Into<FieldPath<R, T>>) {
        for path in field.into().attribute_paths() {
            self.draft.excuse(path);
        }
    }

    /// Ignores the user's edit of an argument, and plans its stored value. The edit then causes neither
    /// a replacement nor an update. Given a computed field, it keeps the stored value in this plan, as
    /// `stable` does in every plan.
    ///
    /// Terraform does not let a provider ignore an argument's being added, nor its being removed unless it
    /// has a `default` or the resource is `sdkv2`. So this does nothing then, nor in a create or destroy.
    pub fn keep_prior<T>(&mut self, field: impl Into<FieldPath<R, T>>) {
        if self.is_create() || self.is_destroy() {
            return;
        }
        for path in field.into().attribute_paths() {
            self.draft.keep_prior(&self.scope, path);
        }
    }

    /// Sets a private field for the `update` or `delete` that carries out this plan, the `delete` of a
    /// replacement included. The field is `R`'s own, or that of a struct flattened into it.
    pub fn set_private<Owner, T: Serialize>(&mut self, field: PrivateField<Owner, T>, value: T) {
        self.draft.private.set_private(field.name, &value);
    }

    fn decide(&mut self, path: Path, value: Value) {
        self.draft.decide(&self.scope, path, value);
    }
}

impl Draft {
    fn excuse(&mut self, path: Path) {
        self.replace.retain(|reason| !reason.starts_with(&path));
        self.excused.push(path);
    }

    fn keep_prior(&mut self, scope: &Scope, path: Path) {
        let Some(attribute) = scope
            .schema()
            .and_then(|schema| schema.planned_attribute(&path))
        else {
            return scope.diagnostics.fail(Error::bug(format!(
                "`keep_prior` was given `{path}`, but Terraform lets a provider keep only a whole attribute: not a block, an element or a map entry."
            )));
        };
        let prior = path.find(&scope.prior);
        if path.find(&scope.desired).is_left_to_provider() {
            if !prior.is_null() || attribute.shape.nullable {
                self.excuse(path.clone());
                self.decide(scope, path, prior.clone());
            }
            return;
        }
        if host_takes_prior(attribute, path.find(&scope.config), prior) {
            path.put(&mut self.planned, prior.clone());
            self.kept.push(path.clone());
            self.excuse(path);
        }
    }

    /// Plans `value` for a computed attribute, unless the user configured it.
    fn decide(&mut self, scope: &Scope, path: Path, mut value: Value) {
        let Some((attribute, shape)) = scope.schema().and_then(|schema| schema.locate(&path))
        else {
            let mistake = Error::bug(format!("There is no attribute `{path}`."));
            return scope.diagnostics.fail(mistake);
        };
        if !path.find(&scope.desired).is_left_to_provider() {
            return;
        }
        let Some(slot) = path.find_mut(&mut self.planned) else {
            return;
        };
        let prior = path.find(&scope.prior);
        if value.is_wholly_known() && Likeness::Strict.holds(shape, &value, prior) {
            value = prior.clone();
        } else if attribute.replace && !attribute.is_frozen && !scope.prior.is_null() {
            self.replace.push(path.clone());
        }
        *slot = value;
        self.decided.push(path);
    }
}

/// Whether Terraform accepts a plan in which an argument has its prior value, not its configured one.
fn host_takes_prior(attribute: &Attribute, configured: &Value, prior: &Value) -> bool {
    let is_declared_computed = attribute.default.is_some() || attribute.keeps_zero;
    (!configured.is_null() || is_declared_computed)
        && !prior.is_null()
        && !attribute.shape.write_only
}
