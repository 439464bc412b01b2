//! The data sources and the list resource of a resource. Each has a part of its schema.

use crate::convert::{MISSING, is_set};
use crate::definition::Definition;
use crate::operations::Call;
use crate::served::{Api, Served, overlaid};
use tfsdk::schema::{ObjectSchema, Text};
use tfsdk::value::Value;
use tfsdk::{
    Attributes, Context, DataSourceOptions, Error, ListResults, Registry, Result,
    RuntimeDataSource, RuntimeList,
};
use tfsdk_model::rest::{Companion, path};

/// The attribute of a plural data source that has the objects.
const ITEMS: &str = "items";

pub(crate) fn register<P: Api>(
    registry: &mut Registry<P>,
    name: &Text,
    served: &Served<P>,
    companions: Vec<Companion>,
    subcategory: Option<Text>,
) {
    for companion in companions {
        let (served, subcategory) = (served.clone(), subcategory.clone());
        match companion {
            Companion::DataSource => registry.runtime_data_source(
                name.clone(),
                One {
                    served,
                    subcategory,
                },
            ),
            Companion::Plural(name) => registry.runtime_data_source(
                name,
                All {
                    served,
                    subcategory,
                },
            ),
            Companion::List => registry.runtime_list(name.clone(), OfParent(served)),
        };
    }
}

impl Definition {
    /// The fields that name the parent of its list.
    fn parents(&self) -> Vec<&str> {
        path::parameters(self.list_route().path)
    }

    fn filters(&self) -> Vec<&str> {
        self.find_by.iter().map(String::as_str).collect()
    }

    /// Whether it has each value that the user has given.
    fn fits(&self, found: &Value, wanted: &Value) -> bool {
        let mut given = self
            .whole
            .attributes()
            .iter()
            .filter(|it| is_set(wanted.get(it.name())));
        given.all(|it| {
            is_set(found.get(it.name()))
                && it
                    .shape()
                    .means_same(found.get(it.name()), wanted.get(it.name()))
        })
    }

    fn not_found(&self) -> Error {
        Error::new("Not found").detail(format!("There is no such {}.", self.type_name))
    }
}

async fn search<P>(call: &Call<'_, P>, wanted: &Value) -> Result<Vec<Value>> {
    let mut found = Vec::new();
    for item in call.all_items(wanted).await? {
        let listed = call.listed(&item, wanted)?.1;
        let object = call.with_parts(listed, &MISSING).await?;
        found.extend(Some(object).filter(|it| call.definition.fits(it, wanted)));
    }
    Ok(found)
}

/// Finds one object, by its keys or in its list.
struct One<P> {
    served: Served<P>,
    subcategory: Option<Text>,
}

impl<P: Api> One<P> {
    async fn only_match(&self, call: &Call<'_, P>, wanted: &Value) -> Result<Value> {
        let definition = self.served.definition();
        match &mut search(call, wanted).await?[..] {
            [] => Err(definition.not_found()),
            [only] => Ok(std::mem::take(only)),
            several => {
                let ids = tfsdk_model::names::list(
                    several.iter().take(5).map(|it| definition.import_id(it)),
                    "and",
                );
                Err(Error::new("Several objects match").detail(format!(
                    "{} do, among them {ids}. Give more arguments.",
                    several.len()
                )))
            }
        }
    }
}

impl<P: Api> RuntimeDataSource for One<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        let definition = self.served.definition();
        let (mut keys, parents) = (definition.keys(), definition.parents());
        if definition.find_by.is_empty() {
            return definition.whole.looked_up_by(&keys, &[]);
        }
        let optional = [keys.clone(), parents.clone(), definition.filters()].concat();
        keys.retain(|it| parents.contains(it));
        definition.whole.looked_up_by(&keys, &optional)
    }

    fn options(&self, options: &mut DataSourceOptions) {
        self.subcategory
            .iter()
            .for_each(|it| _ = options.subcategory(it.clone()));
    }

    /// As an import does it, so that an author's own `read` counts.
    async fn lookup(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        let (definition, held) = (
            self.served.definition(),
            self.served.hold(object.clone(), cx),
        );
        let mut wanted = held.value();
        held.call().take_providers_parameters(&mut wanted);
        let keys = match definition.address(&wanted) {
            Err(_) if !definition.find_by.is_empty() => {
                self.only_match(&held.call(), &wanted).await?
            }
            _ => wanted.clone(),
        };
        let mut found = self
            .served
            .import_by_identity(&overlaid(object, keys), cx)
            .await?;
        if let Some(read) = self.served.own_read
            && let Some(blank) = found.take()
        {
            found = read(blank, cx).await?;
        }
        let mut found = found.map(|it| self.served.hold(it, cx).value());
        // Replies may lack a parent that only the list's path has.
        for parent in definition
            .parents()
            .into_iter()
            .filter(|it| is_set(wanted.get(it)))
        {
            if let Some(found) = found.as_mut().filter(|it| !is_set(it.get(parent))) {
                crate::convert::set(found, parent, wanted.get(parent).clone());
            }
        }
        let found = found.filter(|it| definition.fits(it, &wanted));
        *object = overlaid(object, found.ok_or_else(|| definition.not_found())?);
        Ok(())
    }
}

/// Finds all the objects of one parent, or those that match.
struct All<P> {
    served: Served<P>,
    subcategory: Option<Text>,
}

impl<P: Api> RuntimeDataSource for All<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        let definition = self.served.definition();
        let mut schema =
            definition
                .whole
                .listed_by(&definition.parents(), &definition.filters(), ITEMS);
        schema.doc(format!(
            "Finds the objects of type `{}`.",
            definition.type_name
        ));
        schema
    }

    fn options(&self, options: &mut DataSourceOptions) {
        self.subcategory
            .iter()
            .for_each(|it| _ = options.subcategory(it.clone()));
    }

    async fn lookup(&self, object: &mut Attributes, cx: &Context<P>) -> Result<()> {
        let (definition, held) = (
            self.served.definition(),
            self.served.hold(object.clone(), cx),
        );
        let mut wanted = held.value();
        // The resource may have a field of that name.
        crate::convert::set(&mut wanted, ITEMS, Value::Null);
        held.call().take_providers_parameters(&mut wanted);
        let found = search(&held.call(), &wanted).await?;
        object.set_value(
            ITEMS,
            Value::List(
                found
                    .into_iter()
                    .map(|it| definition.readable(it))
                    .collect(),
            ),
        );
        Ok(())
    }
}

/// Finds the objects of one parent, for `terraform query`.
struct OfParent<P>(Served<P>);

impl<P: Api> RuntimeList for OfParent<P> {
    type Provider = P;

    fn schema(&self) -> ObjectSchema {
        let definition = self.0.definition();
        let mut schema = definition.whole.asking_for(&definition.parents());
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
        let (held, mut parent) = (
            self.0.hold(Attributes::new(), cx),
            self.0.hold(config.clone(), cx).value(),
        );
        let call = held.call();
        call.take_providers_parameters(&mut parent);
        let mut add = async |items| {
            for item in Vec::into_iter(items).filter(|it| !call.is_tombstone(it)) {
                let (name, object) = call.listed(&item, &parent)?;
                results
                    .add(name, &held.closed(call.with_parts(object, &MISSING).await?))
                    .await;
            }
            Result::<()>::Ok(())
        };
        if call.is_entry() {
            return add(call.all_items(&parent).await?).await;
        }
        let mut pages = call.pages(&parent)?;
        while let Some(items) = pages.next_or_warn(cx).await? {
            add(items).await?;
        }
        Ok(())
    }
}
