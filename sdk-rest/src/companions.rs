//! The data source and the list resource of a resource. Each has a part of its schema.

use crate::served::{Api, Served, overlaid};
use tfsdk::schema::ObjectSchema;
use tfsdk::{Attributes, Context, Error, ListResults, Result, RuntimeDataSource, RuntimeList};
use tfsdk_model::rest::path;

/// Finds one object by its keys.
pub(crate) struct ByKeys<P>(pub(crate) Served<P>);

impl<P: Api> RuntimeDataSource for ByKeys<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        let definition = self.0.definition();
        definition.schema.looked_up_by(&definition.keys())
    }

    /// As an import does it, so that an author's own `read` counts.
    async fn lookup(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        let mut found = self.0.import_by_identity(object, cx).await?;
        if let Some(read) = self.0.own_read
            && let Some(blank) = found.take()
        {
            found = read(blank, cx).await?;
        }
        let absent = || {
            Error::new("Not found").detail(format!(
                "There is no such {}.",
                self.0.definition().type_name
            ))
        };
        *object = overlaid(object, self.0.hold(found.ok_or_else(absent)?, cx).value());
        Ok(())
    }
}

/// Finds the objects of one parent.
pub(crate) struct OfParent<P>(pub(crate) Served<P>);

impl<P: Api> RuntimeList for OfParent<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        let definition = self.0.definition();
        let mut schema = definition
            .schema
            .only(&path::parameters(definition.list_route().path));
        schema.doc(format!(
            "Finds the objects of type `{}`.",
            definition.type_name
        ));
        schema
    }

    async fn list(
        &self,
        config: &Attributes,
        results: &mut ListResults<'_, Attributes>,
        cx: &Context<P>,
    ) -> Result<()> {
        let (held, parent) = (
            self.0.hold(Attributes::new(), cx),
            self.0.hold(config.clone(), cx).value(),
        );
        let call = held.call();
        let mut pages = call.pages(&parent)?;
        while let Some(items) = pages.next_or_warn(cx).await? {
            for item in items {
                let (name, object) = call.listed(&item, &parent)?;
                results.add(name, &held.closed(object)).await;
            }
        }
        Ok(())
    }
}
