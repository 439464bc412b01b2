//! What a provider does around the handlers of all its types.

use crate::value::Value;
use crate::{Attributes, Configure, Context, FieldType, Operation, Plan, PlanContext, Result};
use std::pin::Pin;

/// Code that is written once and runs for every type of a provider: locks, limits, spans, default
/// tags. Implement it on the provider; there is nothing to register.
///
/// The hooks serve many types, so they reach attributes by name.
///
/// ```
/// use tfsdk::{Call, Hooks, prelude::*};
/// # #[provider("acme", source = "acme/acme")] struct Acme;
/// # impl Configure for Acme { type Client = (); async fn configure(self, _: &ConfigureContext) -> Result<()> { Ok(()) } }
///
/// impl Hooks for Acme {
///     async fn around(call: Call<'_>, _: &Context<Self>) -> Result<()> {
///         let context = format!("This was the `{}` of {}.", call.operation(), call.type_name());
///         call.run().await.map_err(|error| error.detail(context))
///     }
/// }
/// ```
pub trait Hooks: Configure {
    /// Wraps every handler of every resource, data source, ephemeral resource, action and list. To
    /// refuse a call, fail without running it.
    ///
    /// It needs the client, so it is left out for functions, and while the provider's arguments
    /// are unknown.
    async fn around(call: Call<'_>, cx: &Context<Self>) -> Result<()> {
        let _ = cx;
        call.run().await
    }

    /// Adjusts the plan of every resource, before its own [`plan`](crate::Lifecycle::plan) does.
    /// There is no struct here, so name a field with [`Field::named`](crate::Field::named).
    async fn plan(plan: &mut Plan<Attributes>, cx: &PlanContext<Self>) -> Result<()> {
        let _ = (plan, cx);
        Ok(())
    }

    /// Adjusts every resource that `read`, `import` or `list` has found.
    fn after_read(type_name: &str, found: &mut Attributes, cx: &Context<Self>) -> Result<()> {
        let _ = (type_name, found, cx);
        Ok(())
    }
}

/// A handler that is about to run, as [`Hooks::around`] sees it.
pub struct Call<'a> {
    pub(crate) type_name: &'a str,
    pub(crate) operation: Operation,
    pub(crate) object: &'a Value,
    pub(crate) handler: Pin<Box<dyn Future<Output = Result<()>> + 'a>>,
}

impl<'a> Call<'a> {
    /// The type that it belongs to, such as `acme_record`.
    pub fn type_name(&self) -> &'a str {
        self.type_name
    }

    /// Which handler it is.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// An attribute of the object that the handler gets. It is `None` if the type has no such
    /// attribute, if it is null or not known yet, and in an import by ID.
    pub fn get<T: FieldType>(&self, name: &str) -> Result<Option<T>> {
        let value = self.object.get(name);
        if value.is_null() || !value.is_wholly_known() {
            return Ok(None);
        }
        let converted = T::from_value(value.clone()).map_err(|error| error.in_attribute(name));
        Ok(Some(converted?))
    }

    /// Runs the handler. The hook may reword its error, but must fail if the handler has.
    pub async fn run(self) -> Result<()> {
        self.handler.await
    }
}
