//! What a resource's operations take and return, out of their envelopes.

use super::nesting::{Nesting, Places};
use super::operation::{Body, Method, Operation, Reply};
use super::routes::Routes;
use super::shape::{Kind, Shape};
use super::union::Unions;
use super::views::{Change, Views};
use super::{envelope, media, naming, path};
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use tfsdk_model::rest::UpdateStyle;

/// What the mapping says, and inference depends on.
#[derive(Default)]
pub(super) struct Choices<'a> {
    pub(super) key: Option<&'a str>,
    pub(super) envelope: Option<&'a str>,
    pub(super) request_envelope: Option<&'a str>,
    pub(super) update_style: Option<UpdateStyle>,
    pub(super) unions: Unions,
    /// The fields that users or the mapping know, by names such as `rule.port`.
    pub(super) known_fields: BTreeSet<String>,
}

pub(super) struct Bodies<'a> {
    pub(super) views: Views<'a>,
    pub(super) envelope: String,
    /// Another than `envelope` where the mapping corrects the description.
    pub(super) described_envelope: String,
    pub(super) request_envelope: String,
    pub(super) is_form: bool,
    pub(super) nesting: Nesting<'a>,
    pub(super) places: Places<'a>,
    /// Where an update has the object, if only that has an envelope.
    pub(super) update_envelope: String,
    /// The properties that only the reply to a create has, such as a new token.
    pub(super) only_in_create_reply: Vec<&'a str>,
    /// The properties by which the object can be told from its envelope.
    expected: BTreeSet<&'a str>,
}

impl<'a> Bodies<'a> {
    pub(super) fn of(routes: &Routes<'a>, choices: &Choices<'a>) -> Result<Self> {
        let create = routes
            .create
            .or(routes.update)
            .context("nothing creates or updates it")?;
        let reply = reply_of(routes)?;
        let subject = naming::singular(path::words(routes.path).next_back().unwrap_or_default());
        let request_envelope = match choices.request_envelope {
            Some(place) => place.to_owned(),
            None => envelope::of_request(
                &create.body_shape(),
                &reply.clone().unwrap_or_default(),
                &subject,
            ),
        };
        let is_form = create.media_type == media::FORM;
        let created = create_body(create, routes.update, &request_envelope)
            .or_else(|cause| as_read(create, reply.as_ref()).ok_or(cause))?;
        let update_envelope = routes
            .update
            .map(|it| envelope::of_update(&it.body_shape(), &created));
        let update_envelope = update_envelope
            .filter(|_| request_envelope.is_empty())
            .unwrap_or_default();
        let update = routes
            .update
            .map(|it| update_body(it, create, &(request_envelope.clone() + &update_envelope)))
            .transpose()?;
        // An update whose body is not described probably takes what the create does.
        let update = update.map(|it| {
            if it.is_record() || create.body_shape().is_record() {
                it
            } else {
                created.clone()
            }
        });
        let create = created;

        let mut expected = BTreeSet::from_iter(create.properties.keys().copied());
        expected.extend(
            path::parameters(routes.path)
                .pop()
                .into_iter()
                .chain(["id"]),
        );
        let described_envelope = match (choices.envelope, &reply) {
            (Some(place), Some(reply)) if reply.at(place).is_some() => place.to_owned(),
            (_, Some(reply)) if routes.read.is_some() => envelope::of_object(reply, &expected),
            _ => String::new(),
        };
        let envelope = choices
            .envelope
            .map_or(described_envelope.clone(), str::to_owned);
        let read = reply.map(|it| it.at(&described_envelope).unwrap_or_default());
        let change = change_of(routes, choices);
        let nesting = Nesting::of(&create, &request_envelope, routes.path)
            .unless_known(&choices.known_fields);
        let mut places = Places::new();
        let [create, update, read] =
            [Some(create), update, read].map(|it| Some(nesting.flatten(it?, &mut places)));
        let views = Views {
            create,
            update,
            read,
            change,
            unions: choices.unions,
        };
        let mut bodies = Self {
            views,
            envelope,
            described_envelope,
            request_envelope,
            is_form,
            nesting,
            places,
            update_envelope,
            only_in_create_reply: Vec::new(),
            expected,
        };
        bodies.add_answers_of_create(routes);
        Ok(bodies)
    }

    /// Where the reply to a write has the object, if it has it.
    pub(super) fn envelope_of(&self, operation: &Operation<'a>) -> Option<String> {
        let described = self.described_envelope_of(operation)?;
        Some(if described == self.described_envelope {
            self.envelope.clone()
        } else {
            described
        })
    }

    fn described_envelope_of(&self, operation: &Operation<'a>) -> Option<String> {
        let reply = operation.reply_shape().filter(Shape::is_record)?;
        let usual = &self.described_envelope;
        Some(if !usual.is_empty() && reply.at(usual).is_some() {
            usual.clone()
        } else {
            envelope::of_object(&reply, &self.expected)
        })
    }

    fn add_answers_of_create(&mut self, routes: &Routes<'a>) -> Option<()> {
        let create = routes.create?;
        let created = create
            .reply_shape()?
            .at(&self.described_envelope_of(create)?)?;
        let created = self.nesting.flatten(created, &mut self.places);
        let known = self.views.names();
        let read = self.views.read.as_mut()?;
        let is_the_object = created
            .properties
            .keys()
            .any(|it| self.expected.contains(it));
        if !read.is_record() && is_the_object {
            *read = created;
            return Some(());
        }
        for (name, schema) in created.properties {
            if is_the_object && !known.contains(name) && schema.shape().kind.is_scalar() {
                read.properties.insert(name, schema);
                self.only_in_create_reply.push(name);
            }
        }
        Some(())
    }
}

/// `None` if a read only says that the object exists.
fn reply_of<'a>(routes: &Routes<'a>) -> Result<Option<Shape<'a>>> {
    let Some(read) = routes.read else {
        let list = routes.list.and_then(|it| items_of(it, routes));
        return Ok(Some(list.context("nothing reads or lists it")?.1));
    };
    match (&read.reply, read.reply_shape()) {
        (Reply::Other, _) => bail!("{read} does not return JSON"),
        (_, Some(reply)) if reply.kind == Kind::List || reply.kind.is_scalar() => {
            bail!("{read} does not return an object")
        }
        (_, reply) => Ok(reply),
    }
}

/// Their place in the reply, and the shape of one.
pub(super) fn items_of<'a>(
    list: &Operation<'a>,
    routes: &Routes<'a>,
) -> Option<(String, Shape<'a>)> {
    envelope::of_list(
        &list.reply_shape()?,
        path::words(routes.path).next_back().unwrap_or_default(),
    )
}

fn create_body<'a>(
    create: &Operation<'a>,
    update: Option<&Operation<'a>>,
    envelope: &str,
) -> Result<Shape<'a>> {
    let body = create.body_shape().at(envelope).unwrap_or_default();
    match create.body {
        Body::Other(media_type) => {
            bail!("the body of {create} is {media_type:.60}, not JSON or a form")
        }
        _ if create.reply_shape().is_some_and(|it| it.kind == Kind::List) => {
            bail!("{create} makes several objects at once")
        }
        // What replaces an object is what makes one.
        Body::Json(_) if !body.is_record() => update
            .filter(|it| it.method == Method::Put && body.kind != Kind::List)
            .and_then(|it| it.body_shape().at(envelope))
            .filter(Shape::is_record)
            .with_context(|| {
                format!("the body of {create} is not described as an object with properties")
            }),
        _ => Ok(body),
    }
}

/// For a body of which only the required names are given, if replies have those.
fn as_read<'a>(create: &Operation<'a>, reply: Option<&Shape<'a>>) -> Option<Shape<'a>> {
    let required = create.body_shape().required;
    let object = reply?.at(&envelope::of_object(reply?, &required))?;
    let has_all =
        !required.is_empty() && required.iter().all(|it| object.properties.contains_key(it));
    let mut body = Some(object).filter(|_| has_all && create.takes_object())?;
    body.required = required;
    Some(body)
}

fn update_body<'a>(
    update: &Operation<'a>,
    create: &Operation<'a>,
    envelope: &str,
) -> Result<Shape<'a>> {
    // A patch does not say what it can change, and to assume too little would replace objects.
    let update = if update.takes_json_patch() {
        create
    } else {
        update
    };
    let body = update.body_shape().at(envelope);
    body.with_context(|| {
        format!("{create} takes the object in `{envelope}`, and {update} does not")
    })
}

fn change_of(routes: &Routes<'_>, choices: &Choices<'_>) -> Change {
    match (routes.update, choices.update_style) {
        (None, _) => Change::Replacement,
        (_, Some(UpdateStyle::Replace)) => Change::Overwritten,
        (Some(update), None) if update.method == Method::Put => Change::Overwritten,
        _ => Change::Merged,
    }
}
