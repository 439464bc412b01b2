use crate::value::ValueError;
use crate::{Attributes, Error, Object, Result};
use serde_core::de::DeserializeOwned;

pub(crate) type Upgrade<T = Attributes> = Box<dyn Fn(&[u8]) -> Result<T> + Send + Sync>;

/// A chain of earlier forms of stored state, oldest first, that so far ends in `T`. Each form is a
/// serde struct that converts to the next with `From` or `TryFrom`.
pub struct Upgrades<T>(Vec<Upgrade<T>>);

pub(super) fn deserialize<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    super::old_form::read(json).map_err(|error| {
        let detail = format!("It does not fit `{}`.", std::any::type_name::<T>());
        Error::from(ValueError::from_serde(&error))
            .summary("Cannot read the stored state")
            .detail(detail)
    })
}

impl<T: DeserializeOwned + 'static> Upgrades<T> {
    /// A chain that starts with the form `T`.
    pub fn starting_with() -> Self {
        Self(vec![Box::new(deserialize)])
    }

    /// Adds the form that came next.
    pub fn then<Next>(self) -> Upgrades<Next>
    where
        Next: DeserializeOwned + TryFrom<T, Error: Into<Error>> + 'static,
    {
        let mut steps = self.map(|form| Next::try_from(form).map_err(Into::into));
        steps.push(Box::new(deserialize));
        Upgrades(steps)
    }

    pub(super) fn ending_in<Current: Object + TryFrom<T, Error: Into<Error>>>(
        self,
    ) -> Vec<Upgrade> {
        self.map(|form| {
            Ok(Attributes::of(
                &Current::try_from(form).map_err(Into::into)?,
            ))
        })
    }

    fn map<U: 'static>(self, convert: fn(T) -> Result<U>) -> Vec<Upgrade<U>> {
        self.0
            .into_iter()
            .map(|step| Box::new(move |json: &[u8]| convert(step(json)?)) as Upgrade<U>)
            .collect()
    }
}

/// What each `renamed_from` adds to a version. The host drops the attributes that a schema lacks
/// unless the version has changed, and a step this large leaves the author's own number readable,
/// whichever of renames and upgrades came first.
const RENAME_STEP: i64 = tfsdk_model::RENAME_STEP as i64;

/// A version number, and the way to it from each of the versions just before.
#[derive(Default)]
pub(crate) struct History {
    pub(super) declared: Option<u32>,
    pub(super) upgrades: Vec<Upgrade>,
    pub(super) renames: usize,
}

impl History {
    /// As the host is told it.
    pub(crate) fn version(&self) -> i64 {
        self.authors_version() + RENAME_STEP * self.renames as i64
    }

    fn authors_version(&self) -> i64 {
        self.declared.map_or(self.upgrades.len() as i64, i64::from)
    }

    fn oldest(&self) -> i64 {
        self.authors_version() - self.upgrades.len() as i64
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.oldest() < 0
    }

    /// `None` for the current form, under whichever names.
    pub(crate) fn upgrade_from(&self, stored: i64) -> Result<Option<&Upgrade>> {
        if stored > self.version() {
            let advice = "A later release of the provider wrote it: upgrade the provider.";
            return Err(self.unreadable(stored, advice));
        }
        let forms_behind = self.version().abs_diff(stored) % RENAME_STEP.unsigned_abs();
        match self.upgrades.len().checked_sub(forms_behind as usize) {
            Some(index) if stored >= self.oldest().max(0) => Ok(self.upgrades.get(index)),
            _ => {
                let advice =
                    "Apply once with an earlier release of the provider that can upgrade it.";
                Err(self.unreadable(stored, advice))
            }
        }
    }

    fn unreadable(&self, stored: i64, advice: &str) -> Error {
        let oldest = self.oldest();
        let current = self.version();
        Error::new("Cannot read the stored state").detail(format!(
            "It has version {stored}, and this provider reads versions {oldest} to {current}. {advice}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::History;

    #[test]
    fn only_a_rename_explains_a_version_that_is_a_thousand_behind() {
        let mut history = History {
            declared: Some(2000),
            ..History::default()
        };
        assert!(history.upgrade_from(1000).is_err());

        history.renames = 1;
        assert!(history.upgrade_from(2000).is_ok_and(|it| it.is_none()));
        assert!(history.upgrade_from(1000).is_err());
    }
}
