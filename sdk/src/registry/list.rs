//! List resources. `List` stands here since it also does a derive's work of naming its type.

use super::catalog::Registered;
use super::handler::{Handler, Input};
use crate::api::decode::decode;
use crate::api::list::Sink;
use crate::api::scope::{ObjectType, Scope};
use crate::schema::Role;
use crate::value::Value;
use crate::{Attributes, Context, Lifecycle, ListResults, Object, Operation, Resource, Result};

/// Finds existing objects for `terraform query`. Needs Terraform 1.14.
///
/// Implement it for an [`Object`] that holds the arguments of the `list` block. It takes the name of
/// its resource, which must have `#[tf(identity)]` fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list resource",
    note = "derive `Object`, and write `impl List for {Self}`, with `type Resource` and `list`"
)]
pub trait List: Object {
    /// What it finds.
    type Resource: Resource + Lifecycle;

    /// The heading under which the registry's sidebar groups its page; by default its resource's.
    const SUBCATEGORY: Option<&'static str> = None;

    /// Adds each object found to `results`.
    async fn list(
        self,
        results: &mut ListResults<'_, Self::Resource>,
        cx: &Context<<Self::Resource as Lifecycle>::Provider>,
    ) -> Result<()>;
}

pub(crate) struct Query {
    pub(crate) config: Attributes,
    pub(crate) sink: Box<Sink>,
}

impl Input for Query {
    fn object(&self, _: &Scope) -> Value {
        self.config.to_partial_value()
    }
}

pub(crate) struct ListHandlers {
    pub(crate) list: Handler<Query>,
}

pub(crate) type ListType = Registered<ListHandlers>;

pub(super) fn erase<L: List>() -> ListType {
    let list = Handler::new(Operation::List, |Query { config, sink }, handler| {
        let mut results = ListResults::new(sink);
        handler.run(Box::pin(
            decode::<L>(config)?.list(&mut results, &handler.context()),
        ))
    });
    Registered {
        object_type: ObjectType::of::<L>(Role::List),
        subcategory: L::SUBCATEGORY.map(Into::into),
        handlers: ListHandlers { list },
    }
}
