use super::kinds;
use super::list::{self, List};
use super::provider::ProviderType;
use crate::{DataSource, Lifecycle, Lookup, Resource};
use std::marker::PhantomData;

/// The types that a provider serves whenever it serves the resource `R`. See [`Resource::companions`].
pub struct Companions<'a, R>(&'a mut ProviderType, PhantomData<fn() -> R>);

impl<'a, R> Companions<'a, R> {
    pub(super) fn new(provider: &'a mut ProviderType) -> Self {
        Self(provider, PhantomData)
    }
}

impl<R: Resource + Lifecycle> Companions<'_, R> {
    /// Adds a data source of the same provider.
    pub fn data_source<D: DataSource + Lookup<Provider = R::Provider>>(&mut self) -> &mut Self {
        self.0
            .data_sources
            .add(D::NAME, kinds::erase_data_source::<D>);
        self
    }

    /// Adds its list resource.
    pub fn list<L: List<Resource = R>>(&mut self) -> &mut Self {
        self.0.lists.add(R::NAME, list::erase::<L>);
        self
    }
}
