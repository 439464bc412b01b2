//! The options of a data source. `DataSource` stands here since it names them.

use super::timeouts::Timeouts;
use crate::schema::Text;
use crate::{Object, Operation};

/// A struct that describes a data source. See [`derive@crate::DataSource`] and
/// [`Lookup`](crate::Lookup).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a data source",
    note = "add `#[data_source(\"provider_name\")]` to its definition"
)]
pub trait DataSource: Object {
    /// The type name, such as `acme_zone`.
    const NAME: &'static str;

    /// Declares a timeout and a subcategory.
    fn data_source_options(options: &mut DataSourceOptions) {
        let _ = options;
    }
}

/// The options of `#[data_source(…)]`.
#[derive(Debug, Default)]
pub struct DataSourceOptions {
    pub(super) timeouts: Option<Timeouts>,
    pub(super) subcategory: Option<Text>,
}

impl DataSourceOptions {
    pub(super) fn of<D: DataSource>() -> Self {
        let mut options = Self::default();
        D::data_source_options(&mut options);
        options
    }

    /// Adds a `timeouts` block whose only argument is `read`, 20 minutes by default.
    pub fn timeouts(&mut self) -> &mut Timeouts {
        self.timeouts
            .get_or_insert_default()
            .only(&[Operation::Read])
    }

    /// Groups its page under this heading in the registry's sidebar.
    pub fn subcategory(&mut self, name: impl Into<Text>) -> &mut Self {
        self.subcategory = Some(name.into());
        self
    }
}
