use super::catalog::Simple;
use super::context::{ObjectType, Scope};
use super::decode;
use crate::schema::Role;
use crate::{Attributes, Context, Lifecycle, Object, Resource, Result};
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;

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

    /// Adds each object found to `results`.
    async fn list(
        self,
        results: &mut ListResults<'_, Self::Resource>,
        cx: &Context<<Self::Resource as Lifecycle>::Provider>,
    ) -> Result<()>;
}

pub(crate) type Sink<'a> = &'a mut dyn FnMut(String, Attributes) -> ControlFlow<()>;

/// Where [`List::list`] sends what it finds.
pub struct ListResults<'a, R> {
    sink: Sink<'a>,
    resource: PhantomData<fn(R)>,
}

impl<R: Object> ListResults<'_, R> {
    /// Sends one object to Terraform at once, under a name for people to read.
    ///
    /// When the query's limit is reached this does not return: the handler is dropped here, so a
    /// paging loop needs no check of its own.
    pub async fn add(&mut self, display_name: impl Into<String>, resource: &R) {
        if (self.sink)(display_name.into(), Attributes::of(resource)).is_break() {
            std::future::pending::<()>().await;
        }
    }
}

pub(crate) type ListType = Simple<fn(Attributes, Sink<'_>, &Arc<Scope>) -> Result<()>>;

pub(super) fn erase<L: List>() -> ListType {
    Simple {
        object_type: ObjectType::of::<L>(Role::List),
        handlers: |mut config, sink, scope| {
            let mut results = ListResults {
                sink,
                resource: PhantomData,
            };
            scope.call.run(
                "list",
                Box::pin(decode::<L>(&mut config)?.list(&mut results, &Context::new(scope))),
            )
        },
    }
}
