//! Where each operation goes, and what the paths make of the fields.

use super::{Clear, Endpoint, FieldOptions, Method, Rest, path};
use std::borrow::Cow;
use std::collections::BTreeMap;

const FORM: &str = "application/x-www-form-urlencoded";

static USUAL: Endpoint = Endpoint {
    path: None,
    method: None,
    envelope: None,
    body: BTreeMap::new(),
    query: BTreeMap::new(),
    headers: BTreeMap::new(),
    media_type: None,
    with: None,
};

/// An operation, with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub struct Route<'a> {
    /// Of the request.
    pub method: Method,
    /// Its parameters are fields.
    pub path: &'a str,
    /// Where the reply has the object; for a list, where each item has it.
    pub envelope: &'a str,
    /// Of its body, if that is not plain JSON.
    pub media_type: Option<&'a str>,
    /// For what it sends besides the fields.
    pub endpoint: &'a Endpoint,
}

/// What the paths make of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    /// It ends the object's path, and is part of the identity.
    OwnKey,
    /// It is earlier in that path, and is part of the identity.
    ParentKey,
    /// It is only in the path of the create, so a change replaces the object.
    ParentOfCreate,
    /// It is in no path.
    Body,
}

impl Use {
    /// Whether it is part of the identity.
    pub fn is_key(self) -> bool {
        matches!(self, Self::OwnKey | Self::ParentKey)
    }

    /// Whether it names the object that this one is inside.
    pub fn is_parent(self) -> bool {
        matches!(self, Self::ParentKey | Self::ParentOfCreate)
    }
}

impl Rest {
    fn route<'a>(&'a self, endpoint: &'a Endpoint, method: Method, path: &'a str) -> Route<'a> {
        Route {
            method: endpoint.method.unwrap_or(method),
            path: endpoint.path.as_deref().unwrap_or(path),
            envelope: endpoint.envelope.as_deref().unwrap_or(&self.envelope),
            media_type: endpoint
                .media_type
                .as_deref()
                .or(self.media_type.as_deref())
                .or(self.form.then_some(FORM)),
            endpoint,
        }
    }

    /// A POST to the collection, or a PUT to the object's own path.
    pub fn create_route(&self) -> Route<'_> {
        let endpoint = &self.create.endpoint;
        let usual = match endpoint.method {
            Some(Method::Put) => &self.path,
            _ => path::collection(&self.path),
        };
        self.route(endpoint, Method::Post, usual)
    }

    /// A GET of its path.
    pub fn read_route(&self) -> Route<'_> {
        self.route(&self.read.endpoint, Method::Get, &self.path)
    }

    /// At its path, by the method of its style.
    pub fn update_route(&self) -> Route<'_> {
        self.route(
            &self.update.endpoint,
            self.update.style.method(),
            &self.path,
        )
    }

    /// A DELETE of its path.
    pub fn delete_route(&self) -> Route<'_> {
        self.route(&self.delete.endpoint, Method::Delete, &self.path)
    }

    /// The one request of an action, an ephemeral resource or a data source that has no resource.
    pub fn lone_route(&self, usual: Method) -> Route<'_> {
        self.route(&self.create.endpoint, usual, &self.path)
    }

    /// Objects are listed where they are created, unless each is created at its own path.
    pub fn list_route(&self) -> Route<'_> {
        let created_at = self.create_route().path;
        let usual = if self.is_created_at_own_path() {
            path::collection(created_at)
        } else {
            created_at
        };
        let endpoint = self.list.as_ref().map_or(&USUAL, |it| &it.endpoint);
        Route {
            envelope: endpoint.envelope.as_deref().unwrap_or_default(),
            ..self.route(endpoint, Method::Get, usual)
        }
    }

    /// Whether the path of the create names the new object.
    pub fn is_created_at_own_path(&self) -> bool {
        let created_at = self.create_route().path;
        self.keys()
            .iter()
            .all(|key| path::has_parameter(created_at, key))
    }

    /// The fields that name one object.
    pub fn keys(&self) -> Vec<&str> {
        path::parameters(&self.path)
    }

    /// What the paths make of a top-level field.
    pub fn use_of(&self, field: &str) -> Use {
        if !path::has_parameter(&self.path, field) {
            let is_parent = path::has_parameter(self.create_route().path, field);
            return if is_parent {
                Use::ParentOfCreate
            } else {
                Use::Body
            };
        }
        if path::has_parameter(path::collection(&self.path), field) {
            Use::ParentKey
        } else {
            Use::OwnKey
        }
    }

    /// What its ID for an import looks like.
    pub fn example_id(&self) -> String {
        match &self.keys()[..] {
            [] => "any".to_owned(),
            keys => keys.join("/").to_uppercase(),
        }
    }

    /// Where a request has the field of this name.
    pub fn place_in_requests<'a>(&self, name: &str, field: &'a FieldOptions) -> Cow<'a, str> {
        field
            .name
            .as_deref()
            .map_or_else(|| self.case.apply(name).into(), Cow::from)
    }

    /// Where a reply has it.
    pub fn place_in_replies<'a>(&self, name: &str, field: &'a FieldOptions) -> Cow<'a, str> {
        field
            .read
            .as_deref()
            .map_or_else(|| self.place_in_requests(name, field), Cow::from)
    }

    /// How an update removes it.
    pub fn clearing(&self, field: &FieldOptions) -> Clear {
        field.clear.unwrap_or(self.clear)
    }
}

#[test]
fn a_list_is_where_the_create_is() {
    let mut rest = Rest {
        path: "/zones/{zone}/things/{id}".into(),
        ..Rest::default()
    };
    assert_eq!(rest.list_route().path, "/zones/{zone}/things");
    rest.create.endpoint.path = Some("/teams/{team}/things/".into());
    assert_eq!(rest.list_route().path, "/teams/{team}/things/");
    assert_eq!(
        ["zone", "id", "team", "x"].map(|it| rest.use_of(it)),
        [Use::ParentKey, Use::OwnKey, Use::ParentOfCreate, Use::Body]
    );
}
