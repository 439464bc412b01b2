use super::handler::{Handler, Invocation, attributes_of};
use super::identity_import::{IdentityForm, IdentityImporter, id_in};
use super::timeouts::Timeouts;
use super::upgrades::{History, Upgrade, deserialize};
use crate::api::decode::decode;
use crate::schema::sdkv2::StoredZeros;
use crate::schema::{ObjectSchema, Schema, Text};
use crate::value::Value;
use crate::{
    Attributes, Error, Import, ImportByIdentity, Object, Operation, Resource, Result, Upgrades,
};
use serde_core::de::DeserializeOwned;
use std::marker::PhantomData;

type Conversion = fn(Attributes) -> Result<Attributes>;

/// An identity that has fields which the resource lacks.
pub(crate) struct ComputedIdentity {
    pub(crate) schema: ObjectSchema,
    pub(crate) of: Box<dyn Fn(Attributes) -> Option<Value> + Send + Sync>,
}

pub(crate) enum MoveSource {
    /// Another resource type of this provider, at any version that it can still read.
    Sibling {
        type_name: &'static str,
        convert: Conversion,
    },
    Stored {
        provider: Option<Text>,
        type_name: Text,
        version: i64,
        convert: Upgrade,
    },
}

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) timeouts: Option<Timeouts>,
    pub(crate) state: History,
    pub(crate) identity: History,
    pub(crate) computed_identity: Option<ComputedIdentity>,
    pub(crate) has_mutable_identity: bool,
    pub(crate) import: Option<Handler<String, Option<Attributes>>>,
    pub(crate) example_id: Option<Text>,
    pub(crate) complete_config: Option<Conversion>,
    pub(crate) import_by_identity: Option<IdentityImporter>,
    pub(crate) moves: Vec<MoveSource>,
    pub(crate) is_never_updated: bool,
    pub(crate) sdkv2: Option<StoredZeros>,
    pub(crate) subcategory: Option<Text>,
}

impl Options {
    pub(crate) fn flaws(&self, identity: Option<&Schema>) -> Vec<String> {
        let mut flaws = Vec::new();
        if self.state.is_too_long() || self.identity.is_too_long() {
            flaws.push(
                "there are more `upgrades` than versions before the current `version`".into(),
            );
        }
        if self.has_mutable_identity && identity.is_none() {
            flaws.push("`identity(mutable)` needs fields marked `#[tf(identity)]`".into());
        }
        if self.has_mutable_identity && self.is_never_updated {
            flaws.push("only an update can change an identity; remove `mutable_identity` or `never_updated`".into());
        }
        if let Some(importer) = &self.import_by_identity {
            flaws.extend(importer.takes.flaw(identity));
        }
        flaws
    }
}

/// What a resource `R` supports beyond its lifecycle. These are the options of `#[resource(…)]`.
pub struct ResourceOptions<R>(Options, PhantomData<fn() -> R>);

impl Options {
    /// Apart, so that it is not compiled for each resource.
    fn allow_import(
        &mut self,
        import: fn(&mut String, &Invocation<'_>) -> Result<Option<Attributes>>,
        example_id: &'static str,
        complete_config: fn(Attributes) -> Result<Attributes>,
    ) {
        self.import = Some(Handler::new(Operation::Import, import));
        self.example_id = Some(example_id.into());
        self.complete_config = Some(complete_config);
    }
}

#[allow(clippy::ptr_arg, reason = "it is a handler's input")]
fn import<R: Import>(id: &mut String, handler: &Invocation<'_>) -> Result<Option<Attributes>> {
    handler.find(Box::pin(R::import(id, &handler.context())))
}

fn complete_config<R: Import>(mut state: Attributes) -> Result<Attributes> {
    match decode::<R>(&mut state)?.complete_config() {
        Ok(ref config) => Ok(attributes_of(config)),
        Err(error) => Err(error),
    }
}

impl<R: Object> ResourceOptions<R> {
    pub(super) fn new() -> Self {
        Self(Options::default(), PhantomData)
    }

    pub(super) fn finish(self) -> Options {
        self.0
    }

    /// Adds a `timeouts` block. Each operation has 20 minutes unless it says otherwise.
    pub fn timeouts(&mut self) -> &mut Timeouts {
        self.0.timeouts.get_or_insert_default()
    }

    /// Declares that there is no `update`: every argument is `replace`, and every computed value
    /// `stable`. Editing `timeouts` or a write-only argument still replaces nothing.
    pub fn never_updated(&mut self) -> &mut Self {
        self.0.is_never_updated = true;
        self
    }

    /// For a resource whose state Go's SDKv2 may have written. That stores a *zero* (`""`, `0`, `false`
    /// or an empty collection) for an argument that was never set.
    ///
    /// With this, handlers get `None` for a zero that the user did not write.
    pub fn sdkv2(&mut self, zeros: StoredZeros) -> &mut Self {
        self.0.sdkv2 = Some(zeros);
        self
    }

    /// Groups its page under this heading in the registry's sidebar.
    pub fn subcategory(&mut self, name: impl Into<Text>) -> &mut Self {
        self.0.subcategory = Some(name.into());
        self
    }

    /// Sets the schema version, which is otherwise the number of upgrades.
    pub fn version(&mut self, version: u32) -> &mut Self {
        self.0.state.declared = Some(version);
        self
    }

    /// Reads the state of earlier versions. The chain's last form is the version before this one.
    pub fn upgrades<Last: DeserializeOwned + 'static>(&mut self, chain: Upgrades<Last>) -> &mut Self
    where
        R: TryFrom<Last, Error: Into<Error>>,
    {
        self.0.state.upgrades = chain.ending_in::<R>();
        self
    }

    /// Lets an update change the identity, as when an object is known by a name that can be edited.
    /// `identity` then no longer implies `replace`, though a computed field stays stable.
    pub fn mutable_identity(&mut self) -> &mut Self {
        self.0.has_mutable_identity = true;
        self
    }

    /// Makes the identity a struct of its own, for one that has more than the resource's attributes,
    /// such as an account. Where `identity` returns `None`, the stored one stays.
    pub fn identity_from<I: Object>(&mut self, identity: fn(&R) -> Option<I>) -> &mut Self {
        let of = move |mut object: Attributes| {
            let found = identity(&decode(&mut object).ok()?)?;
            Attributes::of(&found).into_value().ok()
        };
        self.0.computed_identity = Some(ComputedIdentity {
            schema: I::object_schema(),
            of: Box::new(of),
        });
        self
    }

    /// Sets the version of the identity, which is otherwise the number of its upgrades.
    pub fn identity_version(&mut self, version: u32) -> &mut Self {
        self.0.identity.declared = Some(version);
        self
    }

    /// Reads the identities of earlier versions.
    pub fn identity_upgrades<Last: DeserializeOwned + 'static>(
        &mut self,
        chain: Upgrades<Last>,
    ) -> &mut Self
    where
        R: ImportByIdentity<Identity: TryFrom<Last, Error: Into<Error>>>,
    {
        self.0.identity.upgrades = chain.ending_in::<R::Identity>();
        self
    }

    /// Allows import by ID.
    pub fn import(&mut self) -> &mut Self
    where
        R: Import,
    {
        self.0
            .allow_import(import::<R>, R::EXAMPLE_ID, complete_config::<R>);
        self
    }

    /// Allows import by identity.
    pub fn import_by_identity(&mut self) -> &mut Self
    where
        R: ImportByIdentity,
    {
        let import = Handler::new(Operation::Import, |identity, handler| {
            let identity = decode(identity)?;
            handler.find(Box::pin(R::import_by_identity(
                identity,
                &handler.context(),
            )))
        });
        self.0.import_by_identity = Some(IdentityImporter {
            takes: IdentityForm::Struct(Box::new(R::Identity::object_schema())),
            import,
        });
        self
    }

    /// Allows import by an identity of one string, which [`Import::import`] gets as the ID.
    pub fn identity_as_id(&mut self) -> &mut Self
    where
        R: Import,
    {
        let import = Handler::new(Operation::Import, |identity: &mut Attributes, handler| {
            import::<R>(&mut id_in(identity)?, handler)
        });
        self.0.import_by_identity = Some(IdentityImporter {
            takes: IdentityForm::Id,
            import,
        });
        self
    }

    /// Allows `moved` blocks from another resource type of this provider.
    pub fn moved_from<Source: Resource>(&mut self) -> &mut Self
    where
        R: TryFrom<Source, Error: Into<Error>>,
    {
        let convert = |mut state: Attributes| convert::<Source, R>(decode(&mut state)?);
        self.0.moves.push(MoveSource::Sibling {
            type_name: Source::NAME,
            convert,
        });
        self
    }

    /// Allows `moved` blocks from a type whose state, at `version`, reads as the serde struct `State`.
    /// `provider` is like `hashicorp/random`; `None` is this provider.
    pub fn moved_from_state<State: DeserializeOwned>(
        &mut self,
        provider: Option<&str>,
        type_name: &str,
        version: u32,
    ) -> &mut Self
    where
        R: TryFrom<State, Error: Into<Error>>,
    {
        self.0.moves.push(MoveSource::Stored {
            provider: provider.map(|provider| provider.to_owned().into()),
            type_name: type_name.to_owned().into(),
            version: version.into(),
            convert: Box::new(|json| convert::<State, R>(deserialize(json)?)),
        });
        self
    }
}

fn convert<Source, R: Object + TryFrom<Source, Error: Into<Error>>>(
    source: Source,
) -> Result<Attributes> {
    Ok(Attributes::of(&R::try_from(source).map_err(Into::into)?))
}
