//! The operations of a description, in one form for every version of OpenAPI.

use super::document::Node;
use super::full_names::{self, FullName};
use super::servers::Server;
use super::shape::{Kind, Schema, Shape};
use super::{media, path};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

pub(super) use tfsdk_model::rest::Method;

const NOT_PLAIN: &str = "it is not a plain path below the API's address";

const METHODS: [Method; 5] = [
    Method::Get,
    Method::Post,
    Method::Put,
    Method::Patch,
    Method::Delete,
];

pub(super) struct Operation<'a> {
    pub(super) method: Method,
    /// Below the API's address, with a parameter for each variable segment.
    pub(super) path: &'a str,
    /// As the description has it.
    pub(super) written_path: &'a str,
    pub(super) full_name: Option<FullName>,
    pub(super) node: Node<'a>,
    pub(super) parameters: Vec<Parameter<'a>>,
    pub(super) body: Body<'a>,
    /// Of the body.
    pub(super) media_type: &'a str,
    pub(super) reply: Reply<'a>,
}

pub(super) struct Parameter<'a> {
    pub(super) name: &'a str,
    /// `path`, `query` or `header`.
    pub(super) place: &'a str,
    pub(super) node: Node<'a>,
}

pub(super) enum Body<'a> {
    None,
    Json(Schema<'a>),
    Form(Schema<'a>),
    JsonPatch,
    /// Of this media type.
    Other(&'a str),
}

pub(super) enum Reply<'a> {
    None,
    Json(Schema<'a>),
    Other,
}

pub(super) struct Operations<'a> {
    /// By the outline of their path.
    all: BTreeMap<(String, Method), Operation<'a>>,
    /// What all their paths follow.
    pub(super) server: Server,
    /// Paths that cannot be used, each with the reason.
    pub(super) refused: Vec<(&'a str, &'static str)>,
}

impl<'a> Operations<'a> {
    /// `endpoint` is the mapping's.
    pub(super) fn read(root: Node<'a>, endpoint: Option<&str>) -> Result<Self> {
        check_version(root)?;
        let mut refused = Vec::new();
        let mut served = Vec::new();
        for (path, item) in root.get("paths").resolved().entries() {
            if path::is_plain(path) {
                served.extend(declared_at(path, item.resolved(), root));
            } else if !path.starts_with("x-") {
                refused.push((path, NOT_PLAIN));
            }
        }
        let server = Server::common(&Vec::from_iter(served.iter().map(|it| &it.1)), endpoint);
        let mut found = Self {
            all: BTreeMap::new(),
            server: server.unwrap_or_else(|| Server::of(&[root])),
            refused,
        };
        for (operation, server) in served {
            let path = operation.written_path;
            if let Err(cause) = found.add(operation, &server) {
                found.refused.push((path, cause));
            }
        }
        found.refused.dedup();
        Ok(found)
    }

    fn add(&mut self, mut operation: Operation<'a>, server: &Server) -> Result<(), &'static str> {
        let prefix = self
            .server
            .way_to(server)
            .ok_or("it is on another host than the `provider.endpoint`")?;
        let written = prefix + operation.written_path;
        let (path, full_name) = full_names::spelled_out(
            &written.replace(".{format}", ".json"),
            &operation.parameters,
        );
        if !path::is_plain(&path) {
            return Err(NOT_PLAIN);
        }
        let Entry::Vacant(slot) = self.all.entry((path::outline(&path), operation.method)) else {
            return Err("another path differs only in the names of its parameters");
        };
        if path != operation.written_path {
            // It is needed as long as the description, which is until the command ends.
            operation.path = path.leak();
        }
        operation.full_name = full_name;
        slot.insert(operation);
        Ok(())
    }

    /// Those whose outline starts with this one.
    pub(super) fn below(&self, outline: &str) -> impl Iterator<Item = &Operation<'a>> {
        let from = self.all.range((outline.to_owned(), Method::Get)..);
        from.take_while(move |((it, _), _)| it.starts_with(outline))
            .map(|(_, it)| it)
    }

    /// Whether the path has an operation by any method.
    pub(super) fn has(&self, path: &str) -> bool {
        METHODS.iter().any(|it| self.get(*it, path).is_some())
    }

    /// Those at a path that the mapping gives.
    pub(super) fn written_at(&self, path: &str) -> impl Iterator<Item = &Operation<'a>> {
        let exact = self.iter().filter(move |it| it.written_path == path);
        let outline = path::outline(path);
        exact.chain(self.iter().filter(move |it| {
            [it.path, it.written_path]
                .iter()
                .any(|it| path::outline(it) == outline)
        }))
    }

    pub(super) fn get(&self, method: Method, path: &str) -> Option<&Operation<'a>> {
        self.all.get(&(path::outline(path), method))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Operation<'a>> {
        self.all.values()
    }

    /// By its `operationId`, or like `POST /zones`.
    pub(super) fn named(&self, name: &str) -> Option<&Operation<'a>> {
        let by_route = || {
            let (method, path) = name.trim().split_once(' ')?;
            let method = METHODS
                .into_iter()
                .find(|it| it.to_string().eq_ignore_ascii_case(method))?;
            self.written_at(path.trim()).find(|it| it.method == method)
        };
        self.iter()
            .find(|it| !name.is_empty() && it.node.text("operationId") == name)
            .or_else(by_route)
    }
}

fn declared_at<'a>(
    path: &'a str,
    item: Node<'a>,
    root: Node<'a>,
) -> impl Iterator<Item = (Operation<'a>, Server)> {
    METHODS.into_iter().filter_map(move |method| {
        let node = item.get(&method.to_string().to_lowercase()).resolved();
        node.json.is_object().then(|| {
            (
                Operation::read(method, path, node, item, root),
                Server::of(&[node, item, root]),
            )
        })
    })
}

/// YAML makes a number of an unquoted `2.0`.
fn check_version(root: Node<'_>) -> Result<()> {
    let Some(version) = ["openapi", "swagger"]
        .into_iter()
        .map(|it| root.get(it))
        .find(|it| it.exists())
    else {
        bail!(
            "this is not an OpenAPI description: it has neither `openapi` nor `swagger` at its top"
        );
    };
    let version = version.json.to_string().replace('"', "");
    if !matches!(version.split('.').next(), Some("2" | "3")) {
        bail!("this is OpenAPI {version:.20}, and only 2.0, 3.0 and 3.1 are read");
    }
    Ok(())
}

impl<'a> Operation<'a> {
    fn read(method: Method, path: &'a str, node: Node<'a>, item: Node<'a>, root: Node<'a>) -> Self {
        let declared = node
            .get("parameters")
            .items()
            .chain(item.get("parameters").items());
        let mut by_name = BTreeMap::new();
        for node in declared.map(Node::resolved).take_while(|it| it.spend(1)) {
            let (name, place) = (node.text("name"), node.text("in"));
            by_name
                .entry((place, name))
                .or_insert(Parameter { name, place, node });
        }
        let parameters = Vec::from_iter(by_name.into_values());
        let (body, media_type) = media::body_of(node, &parameters, root);
        Self {
            method,
            path,
            written_path: path,
            full_name: None,
            node,
            body,
            media_type,
            reply: media::reply_of(node),
            parameters,
        }
    }

    pub(super) fn parameters_in(&self, place: &str) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters.iter().filter(move |it| it.place == place)
    }

    /// Has no properties if there is none.
    pub(super) fn body_shape(&self) -> Shape<'a> {
        match &self.body {
            Body::Json(schema) | Body::Form(schema) => schema.shape().of_one(),
            Body::None | Body::JsonPatch | Body::Other(_) => Shape::default(),
        }
    }

    pub(super) fn takes_object(&self) -> bool {
        let is_object = matches!(self.body_shape().kind, Kind::Object | Kind::Unstated);
        is_object && matches!(self.body, Body::Json(_) | Body::Form(_))
    }

    pub(super) fn takes_json_patch(&self) -> bool {
        matches!(self.body, Body::JsonPatch)
    }

    /// The parameter of its query that lists what it changes, with commas. An array would be repeated instead, and a
    /// server that takes the whole list for one name changes nothing.
    pub(super) fn mask(&self) -> Option<&'a str> {
        let is_repeated = |it: &&Parameter<'_>| {
            let is_list = it.shape().kind == Kind::List;
            let is_exploded = match it.node.get("schema").exists() {
                true => it.node.json["explode"] != false,
                false => it.node.text("collectionFormat") == "multi",
            };
            is_list && is_exploded && !it.is_required()
        };
        let parameters = self.parameters_in("query").filter(|it| !is_repeated(it));
        let mut names = parameters.map(|it| it.name);
        names.find(|it| matches!(&*crate::names::snake(it), "update_mask" | "field_mask"))
    }

    pub(super) fn reply_shape(&self) -> Option<Shape<'a>> {
        match &self.reply {
            Reply::Json(schema) => Some(schema.shape()),
            Reply::None | Reply::Other => None,
        }
    }

    /// Whether it may answer before it has finished.
    pub(super) fn may_be_pending(&self) -> bool {
        let has_status = |it: Shape<'_>| it.properties.contains_key("status");
        let names_task = |reply: Shape<'_>| {
            ["action", "operation", "task", "job"]
                .iter()
                .any(|it| reply.property(it).is_some_and(has_status))
        };
        self.node.get("responses").get("202").exists() || self.reply_shape().is_some_and(names_task)
    }
}

impl fmt::Display for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

impl<'a> Parameter<'a> {
    pub(super) fn is_required(&self) -> bool {
        self.node.flag("required")
    }

    /// Its default, or its only choice.
    pub(super) fn obvious_value(&self) -> Option<String> {
        let shape = self.shape();
        let value = shape.keyword("default").or(shape.only_choice())?;
        Some(
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned),
        )
    }

    pub(super) fn doc(&self) -> &'a str {
        self.node.text("description")
    }

    /// In OpenAPI 2.0, a parameter is its own schema.
    pub(super) fn shape(&self) -> Shape<'a> {
        let schema = self.node.get("schema");
        Schema::One(if schema.exists() { schema } else { self.node }).shape()
    }
}
