//! A provider as its model, with all that its options and its Rust types imply.

use super::written::{Expressions, from_value};
use crate::api::function::Declared;
use crate::api::scope::ObjectType;
use crate::registry::catalog::{Catalog, Lazy, Registered};
use crate::registry::provider::ProviderType;
use crate::registry::resource::ResourceType;
use crate::schema::validate::Validation;
use crate::schema::{Attribute, Kind, ObjectSchema, Role, Schema, Shape, Text, Validator};
use crate::{Attributes, Function, Provider, Registry, Result};
use std::any::TypeId;
use std::sync::Arc;
use tfsdk_model::{self as model, Bounds, Field, Object, Presence, Several, Type, samples};

/// A provider that is not built yet, for a generator to check and document what it is about to write.
pub struct Unbuilt(ProviderType);

impl Unbuilt {
    /// It has the types that `register` adds. `P` only stands in for it.
    pub fn new<P: Provider>(
        name: &str,
        config: ObjectSchema,
        register: impl FnOnce(&mut Registry<P>),
    ) -> Self {
        let mut provider = ProviderType::with(register);
        // That of a real provider is a constant.
        provider.name = name.to_owned().leak();
        provider.config = Lazy::new(Box::new(move || ObjectType {
            schema: Arc::new(Schema::new(config.clone(), Role::Provider)),
            rust_type: TypeId::of::<Attributes>(),
        }));
        Self(provider)
    }

    /// What the self-check would find in its resources.
    pub fn flaws(&self) -> Vec<String> {
        self.0.resources.flaws(self.0.name)
    }

    /// As the built provider would describe itself.
    pub fn describe(&self, source: &str) -> Result<model::Provider> {
        provider(&self.0, source)
    }
}

pub(super) fn provider(provider: &ProviderType, source: &str) -> Result<model::Provider> {
    provider.check()?;
    let resources = provider
        .resources
        .iter()
        .map(|(name, it)| resource(name, it));
    let others = stateless(model::Kind::DataSource, &provider.data_sources)
        .chain(stateless(model::Kind::Ephemeral, &provider.ephemerals))
        .chain(stateless(model::Kind::Action, &provider.actions))
        .chain(stateless(model::Kind::List, &provider.lists));
    Ok(model::Provider {
        name: provider.name.to_owned(),
        source: source.to_owned(),
        config: root(&provider.config.get()?.schema),
        resources: resources.chain(others).collect(),
        functions: provider
            .functions
            .iter()
            .map(|(_, it)| function(it))
            .collect(),
        ..model::Provider::default()
    })
}

pub(super) fn resource(name: &str, resource: &ResourceType) -> model::Resource {
    let options = &resource.options;
    let mut described = typed(
        model::Kind::Resource,
        name,
        resource.schema(),
        options.subcategory.as_ref(),
    );
    described.options.version = options.state.version().unsigned_abs();
    described.example_id = options.example_id.as_ref().map(Text::to_string);
    described.identity = resource.identity.as_ref().map(|identity| model::Identity {
        version: options.identity.version().unsigned_abs(),
        object: Object::of(identity.object().attributes.iter().map(identity_member)),
        is_importable: options.import_by_identity.is_some(),
    });
    described
}

fn identity_member(attribute: &Attribute) -> Field {
    let presence = if attribute.is_required_for_import() {
        Presence::Required
    } else {
        Presence::Optional
    };
    Field {
        doc: attribute.description.to_string(),
        presence,
        tf: Default::default(),
        ..of_shape(&attribute.name, &attribute.shape)
    }
}

fn stateless<H: 'static>(
    kind: model::Kind,
    catalog: &Catalog<Registered<H>>,
) -> impl Iterator<Item = model::Resource> {
    catalog
        .iter()
        .map(move |(name, it)| typed(kind, name, it.schema(), it.subcategory.as_ref()))
}

fn typed(
    kind: model::Kind,
    name: &str,
    schema: &Schema,
    subcategory: Option<&Text>,
) -> model::Resource {
    let options = model::ResourceOptions {
        subcategory: subcategory.map(Text::to_string),
        ..Default::default()
    };
    model::Resource {
        kind,
        name: name.to_owned(),
        object: root(schema),
        options,
        ..Default::default()
    }
}

/// As Terraform is told it, which for an alias hides more. The aliases themselves are only options here.
fn root(schema: &Schema) -> Object {
    fn drop_aliases(object: &mut Object, own: &Shape) {
        object.fields.retain_mut(|field| {
            let attribute = own
                .innermost()
                .attributes()
                .iter()
                .find(|it| it.name == field.name);
            attribute
                .zip(field.ty.nested_mut())
                .into_iter()
                .for_each(|(it, inner)| drop_aliases(inner, &it.shape));
            attribute.is_some()
        });
    }
    let mut described = object(schema.declared());
    drop_aliases(&mut described, &schema.shape);
    described
}

fn object(schema: &ObjectSchema) -> Object {
    Object {
        doc: schema.description.to_string(),
        deprecated: schema.deprecation.as_ref().map(Text::to_string),
        fields: schema.attributes.iter().map(field).collect(),
        rules: schema.rules.clone(),
        is_choice: schema.is_choice,
    }
}

fn field(attribute: &Attribute) -> Field {
    let several = |names: &[Text]| Several(names.iter().map(Text::to_string).collect());
    let mut field = of_shape(&attribute.name, &attribute.shape);
    field.doc = attribute.described().to_owned();
    field.presence = match attribute {
        it if it.is_read_only() => Presence::Computed,
        it if it.shape.computed => Presence::OptionalComputed,
        it if it.is_required() => Presence::Required,
        _ => Presence::Optional,
    };
    field.tf = model::FieldOptions {
        replace: attribute.replace,
        stable: attribute.stable.then_some(true),
        identity: attribute.identity,
        key: attribute.key,
        unreadable: attribute.unreadable,
        block: attribute.block,
        plain: attribute.plain,
        default: attribute.default.as_ref().map(from_value),
        env: several(&attribute.env),
        deprecated: attribute.deprecation.as_ref().map(Text::to_string),
        renamed_from: several(&attribute.former_names),
        alias: several(&attribute.aliases),
        ..field.tf
    };
    field
}

fn of_shape(name: &str, shape: &Shape) -> Field {
    let mut field = Field::new(name, type_of(shape), Presence::Required);
    (field.nullable, field.write_only, field.tf.unordered) =
        (shape.nullable, shape.write_only, shape.unordered);
    field.sensitive = match field.ty.nested() {
        Some(_) => shape.sensitive || shape.innermost().sensitive,
        None => shape.any(&|it| it.sensitive),
    };
    shape
        .validators
        .iter()
        .for_each(|it| add_length(&mut field.tf.length, it));
    shape
        .innermost()
        .validators
        .iter()
        .for_each(|it| add_validator(&mut field.tf, it));
    field.demands.extend(demand_sentence("Must", shape));
    field.demands.extend(
        shape
            .element()
            .and_then(|_| demand_sentence("Each element must", shape.innermost())),
    );
    field.example = valid_example(&field, shape);
    field
}

fn type_of(shape: &Shape) -> Type {
    let element = |it: &Shape| {
        if it.nullable {
            Type::Nullable(type_of(it).into())
        } else {
            type_of(it)
        }
    };
    match &shape.kind {
        Kind::Bool => Type::Bool,
        Kind::Number => Type::Number,
        Kind::String => Type::String,
        Kind::Dynamic => Type::Dynamic,
        Kind::List(inner) => Type::List(element(inner).into()),
        Kind::Set(inner) => Type::Set(element(inner).into()),
        Kind::Map(inner) => Type::Map(element(inner).into()),
        Kind::Tuple(all) => Type::Tuple(all.iter().map(element).collect()),
        Kind::Object(schema) => Type::Object(object(schema)),
    }
}

fn add_length(length: &mut Bounds, validator: &Validator) {
    match validator {
        Validator::MinLength(min) => length.min = Some((*min).into()),
        Validator::MaxLength(max) => length.max = Some((*max).into()),
        _ => {}
    }
}

fn add_validator(options: &mut model::FieldOptions, validator: &Validator) {
    match validator {
        Validator::Min(min) => options.range.min = min.to_string().parse().ok(),
        Validator::Max(max) => options.range.max = max.to_string().parse().ok(),
        Validator::Pattern(pattern, _) => options.pattern = Some(pattern.to_string()),
        Validator::OneOf(choices) => options.one_of = choices.iter().map(from_value).collect(),
        _ => {}
    }
}

fn demand_sentence(opening: &str, shape: &Shape) -> Option<String> {
    let format = shape.format.iter().map(|it| format!("be {it}"));
    let clauses =
        Vec::from_iter(format.chain(shape.validators.iter().filter_map(|it| it.demand(shape))));
    let joined = clauses
        .join(" and ")
        .replace(" and be at ", " and at ")
        .replace(" and have at most", " and at most");
    (!clauses.is_empty()).then(|| format!("{opening} {joined}."))
}

/// The fields of an object have their own.
fn valid_example(field: &Field, shape: &Shape) -> Option<model::Json> {
    if field.ty.nested().is_some() || shape.computed {
        return None;
    }
    let element = shape.innermost();
    let is_valid = |it: &model::Json| {
        Validation::run(element, &Expressions::Unknown.to_value(element, it)).is_empty()
    };
    Some(samples::filled_with(
        field,
        &samples::scalars(field).into_iter().find(is_valid)?,
    ))
}

fn function(function: &Function) -> model::Function {
    let parameter = |it: &Declared| Field {
        doc: it.description.to_string(),
        nullable: it.allows_null(),
        ..of_shape(&it.name, &it.shape)
    };
    let (variadic, fixed): (Vec<_>, Vec<_>) =
        function.parameters.iter().partition(|it| it.is_variadic);
    model::Function {
        name: function.name.to_string(),
        doc: function.description.to_string(),
        deprecated: function.deprecation.as_ref().map(Text::to_string),
        subcategory: function.subcategory.as_ref().map(Text::to_string),
        parameters: fixed.into_iter().map(parameter).collect(),
        variadic: variadic.into_iter().map(parameter).next(),
        returns: type_of(&function.returns),
    }
}
