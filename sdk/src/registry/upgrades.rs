use crate::value::ValueError;
use crate::{Attributes, Error, Object, Result};
use serde::de::DeserializeOwned;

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

/// A version number, and the way to it from each of the versions just before.
#[derive(Default)]
pub(crate) struct History {
    pub(super) declared: Option<u32>,
    pub(super) upgrades: Vec<Upgrade>,
}

impl History {
    pub(crate) fn version(&self) -> i64 {
        self.declared.map_or(self.upgrades.len() as i64, i64::from)
    }

    fn oldest(&self) -> i64 {
        self.version() - self.upgrades.len() as i64
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.oldest() < 0
    }

    /// `None` for the current version.
    pub(crate) fn upgrade_from(&self, stored: i64) -> Result<Option<&Upgrade>> {
        let (oldest, current) = (self.oldest(), self.version());
        let advice = match stored {
            _ if stored == current => return Ok(None),
            _ if stored > current => {
                "A later release of the provider wrote it: upgrade the provider."
            }
            _ if stored < oldest => {
                "Apply once with an earlier release of the provider that can upgrade it."
            }
            _ => return Ok(self.upgrades.get((stored - oldest) as usize)),
        };
        let detail = format!(
            "It has version {stored}, and this provider reads versions {oldest} to {current}. {advice}"
        );
        Err(Error::new("Cannot read the stored state").detail(detail))
    }
}
