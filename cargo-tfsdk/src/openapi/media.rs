//! What an operation takes and returns, and as which media type.

use super::document::Node;
use super::operation::{Body, Parameter, Reply};
use super::shape::{Kind, Schema};

pub(super) const JSON: &str = "application/json";
pub(super) const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

/// With its media type. `root` may have the `consumes` of OpenAPI 2.0.
pub(super) fn body_of<'a>(
    operation: Node<'a>,
    parameters: &[Parameter<'a>],
    root: Node<'a>,
) -> (Body<'a>, &'a str) {
    let declared_in = |place| {
        parameters
            .iter()
            .filter(move |it| it.place == place)
            .map(|it| it.node)
    };
    let consumes = [operation, root].map(|it| it.get("consumes"));
    let consumes = consumes.into_iter().find(|it| it.exists());
    let consumed = Vec::from_iter(
        consumes
            .into_iter()
            .flat_map(Node::items)
            .filter_map(|it| it.json.as_str()),
    );
    if let Some(body) = declared_in("body").next() {
        return json_body(
            Schema::One(body.get("schema")),
            json_among(&consumed).unwrap_or(JSON),
        );
    }
    let fields = Vec::from_iter(declared_in("formData"));
    match &fields[..] {
        [] => request_body(operation.get("requestBody")),
        _ if fields.iter().any(|it| it.text("type") == "file") => {
            (Body::Other(MULTIPART), MULTIPART)
        }
        _ if consumed == [MULTIPART] => (Body::Form(Schema::Form(fields.into())), MULTIPART),
        _ => (Body::Form(Schema::Form(fields.into())), FORM),
    }
}

fn request_body(request: Node<'_>) -> (Body<'_>, &str) {
    let content = request.resolved().get("content");
    let names = Vec::from_iter(content.entries().map(|(name, _)| name));
    let schema = |name| Schema::One(content.get(name).get("schema"));
    if let Some(name) = json_among(&names) {
        return json_body(schema(name), name);
    }
    if let Some(name) = names.iter().find(|it| it.starts_with(FORM)) {
        return (Body::Form(schema(name)), FORM);
    }
    match names.first() {
        Some(name) if name.contains("json-patch") => (Body::JsonPatch, name),
        Some(&MULTIPART) if has_only_text(&schema(MULTIPART)) => {
            (Body::Form(schema(MULTIPART)), MULTIPART)
        }
        Some(name) => (Body::Other(name), name),
        None if request.exists() => (Body::Other("not described"), JSON),
        None => (Body::None, JSON),
    }
}

fn json_body<'a>(schema: Schema<'a>, media_type: &'a str) -> (Body<'a>, &'a str) {
    let media_type = if media_type.contains('*') {
        JSON
    } else {
        media_type
    };
    let shape = schema.shape();
    let has_steps = || {
        ["op", "path"]
            .iter()
            .all(|it| shape.element().properties.contains_key(it))
    };
    if shape.kind == Kind::List && has_steps() {
        return (Body::JsonPatch, media_type);
    }
    (Body::Json(schema), media_type)
}

fn has_only_text(form: &Schema<'_>) -> bool {
    let shape = form.shape();
    let is_text = |part: &Schema<'_>| {
        let part = part.shape();
        part.kind.is_scalar()
            && part.text("format") != Some("binary")
            && part.text("contentMediaType").is_none()
    };
    shape.is_record() && shape.properties.values().all(is_text)
}

fn json_among<'a>(names: &[&'a str]) -> Option<&'a str> {
    // A JSON Patch is a list of edits, not the object.
    let is_json =
        |name: &&&str| (name.contains("json") && !name.contains("json-patch")) || **name == "*/*";
    let is_plain = |name: &&&str| name.split(';').next() == Some(JSON);
    let exact = names.iter().find(|it| **it == JSON);
    exact
        .or_else(|| names.iter().find(is_plain))
        .or_else(|| names.iter().find(is_json))
        .copied()
}

fn json_schema(content: Node<'_>) -> Option<Schema<'_>> {
    let name = json_among(&Vec::from_iter(content.entries().map(|(name, _)| name)))?;
    Some(Schema::One(content.get(name).get("schema")))
}

/// Whether one of its replies has this media type.
pub(super) fn returns(operation: Node<'_>, media_type: &str) -> bool {
    let mut replies = operation.get("responses").resolved().entries();
    let is_produced = operation
        .get("produces")
        .items()
        .any(|it| it.json == media_type);
    is_produced || replies.any(|(_, it)| it.resolved().get("content").get(media_type).exists())
}

pub(super) fn reply_of(operation: Node<'_>) -> Reply<'_> {
    let responses = operation.get("responses").resolved();
    let mut successes = Vec::from_iter(
        responses
            .entries()
            .filter(|(status, _)| status.starts_with('2')),
    );
    if successes.is_empty() {
        successes.push(("default", responses.get("default")));
    }
    successes.retain(|(status, _)| *status != "204");
    let replies = Vec::from_iter(successes.into_iter().map(|(_, it)| it.resolved()));
    let has_schema = |reply: &Node<'_>| {
        reply.get("schema").exists() || json_schema(reply.get("content")).is_some()
    };
    let Some(reply) = replies.iter().find(|it| has_schema(it)).or(replies.first()) else {
        return Reply::None;
    };
    let content = reply.get("content");
    match json_schema(content) {
        Some(schema) => Reply::Json(schema),
        None if content.entries().next().is_some() => Reply::Other,
        None => Reply::Json(Schema::One(reply.get("schema"))),
    }
}
