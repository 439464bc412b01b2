//! What a reply says of which object a write has made.

use super::Call;
use super::job::Job;
use crate::Reply;
use crate::client::template;
use crate::convert::{Reading, Writing, is_set, set};
use crate::document::{Document, plain};
use reqwest::Url;
use tfsdk::value::{Path, Value};

/// How deep in a finished job its object's ID is looked for, as in `result.resource.id`.
const DEEPEST: usize = 3;

/// The parameters of a path that fits a template.
pub(super) struct Fit<'a> {
    pub(super) keys: Vec<(&'a str, Value)>,
    /// Whether it follows the client's base path, or what is left of that behind a proxy.
    is_under_base: bool,
}

/// The object, with keys that a reply has given it.
pub(super) enum Clue {
    Sure(Value),
    /// They may be a job's, or anything's. Only a read can tell.
    Likely(Value),
}

impl<P> Call<'_, P> {
    pub(super) fn has_keys(&self, object: &Value) -> bool {
        self.definition.address(object).is_ok()
    }

    /// `None` if its field cannot hold it.
    pub(super) fn key_from(&self, key: &str, text: &str) -> Option<Value> {
        let shape = self.definition.attribute(key).ok()?.shape();
        self.decoder(Reading::Read)
            .value(shape, &Document::String(text.into()), &Path::root())
            .ok()
    }

    pub(super) fn text_of(&self, key: &str, value: &Value) -> Option<String> {
        let shape = self.definition.attribute(key).ok()?.shape();
        let encoded = self
            .definition
            .encoder(Writing::Creation)
            .plain(shape, value)
            .ok()?;
        encoded.text().map(str::to_owned)
    }

    /// The last of its keys, as text.
    pub(super) fn own_key_text(&self, object: &Value) -> Option<String> {
        self.definition
            .parameter(self.definition.keys().last()?, object)
            .ok()
    }

    pub(super) fn has_own_key(&self, document: &Document, object: &Value) -> bool {
        self.definition
            .keys()
            .last()
            .is_some_and(|key| self.told(key, document) == *object.get(key))
    }

    pub(super) fn copy_keys(&self, from: &Value, to: &mut Value) {
        for key in self.definition.keys() {
            set(to, key, from.get(key).clone());
        }
    }

    pub(super) fn keys_at<'t>(&self, url: &Url, template: &'t str) -> Option<Fit<'t>> {
        let end = if template.contains('?') {
            url::Position::AfterQuery
        } else {
            url::Position::AfterPath
        };
        let (path, base) = (
            &url[url::Position::BeforePath..end],
            self.client.base_path(),
        );
        let fit_at = |(start, _): (usize, &str)| {
            let captured = template::capture(template, &path[start..])?;
            let keys = captured
                .into_iter()
                .map(|(key, text)| Some((key, self.key_from(key, &text)?)));
            let prefix = &path[..start];
            Some(Fit {
                keys: keys.collect::<Option<_>>()?,
                is_under_base: base.ends_with(prefix),
            })
        };
        path.match_indices('/')
            .filter_map(fit_at)
            .max_by_key(|it| it.is_under_base)
    }

    /// A link counts only if it fits the object's path, with the parent that is known.
    pub(super) fn clue_in_link(&self, from: &Url, link: &str, object: &Value) -> Option<Clue> {
        let url = from.join(link).ok()?;
        let templates = [
            &*self.definition.options.path,
            self.definition.read_route().path,
        ];
        let fit = templates
            .into_iter()
            .find_map(|it| self.keys_at(&url, it))?;
        let own_key = self.definition.keys().pop();
        let mut found = object.clone();
        let mut is_sure = fit.is_under_base;
        for (key, value) in fit.keys {
            if object.get(key).is_unknown() || Some(key) == own_key {
                set(&mut found, key, value);
            } else {
                is_sure &= self.text_of(key, &value)?.to_lowercase()
                    == self.text_of(key, object.get(key))?.to_lowercase();
            }
        }
        Some(if is_sure {
            Clue::Sure(found)
        } else {
            Clue::Likely(found)
        })
        .filter(|it| self.has_keys(it.object()))
    }

    /// The object with the keys that it lacks taken from the document; `None` if that lacks one too.
    pub(super) fn with_keys_in(&self, document: &Document, object: &Value) -> Option<Value> {
        let mut found = object.clone();
        for key in self
            .definition
            .keys()
            .into_iter()
            .filter(|key| !is_set(object.get(key)))
        {
            set(&mut found, key, self.told(key, document));
        }
        Some(found).filter(|it| self.has_keys(it))
    }

    /// The object with this as its last key.
    pub(super) fn with_own_key(&self, text: &str, object: &Value) -> Option<Value> {
        let (key, mut found) = (self.definition.keys().pop()?, object.clone());
        set(&mut found, key, self.key_from(key, text)?);
        Some(found).filter(|it| self.has_keys(it))
    }

    /// Every link to such an object in the last reply of a job, and every ID.
    pub(super) fn clues_in_result(
        &self,
        reply: &Reply,
        body: &Document,
        job: &Job,
        object: &Value,
    ) -> Vec<Clue> {
        let redirected = reply.was_redirected.then(|| reply.url.as_str());
        let links = [
            redirected,
            reply.location(),
            reply.header("content-location"),
        ];
        let mut clues = Vec::from_iter(
            links
                .into_iter()
                .flatten()
                .filter_map(|it| self.clue_in_link(&reply.url, it, object)),
        );
        let mut level = vec![("", body)];
        for depth in 0..=DEEPEST {
            for (name, text) in level
                .iter()
                .filter_map(|(name, part)| Some((name, part.text()?)))
            {
                // A job may link to other objects of this kind too, such as the one that it copies.
                let linked = text
                    .contains('/')
                    .then(|| self.clue_in_link(&reply.url, text, object))
                    .flatten();
                let is_id = plain(name).ends_with("id")
                    || self
                        .definition
                        .keys()
                        .last()
                        .is_some_and(|it| plain(it) == plain(name));
                let is_jobs = depth <= 1
                    && plain(name) == "id"
                    && job.is_named(text)
                    && !self.shows_an_argument(body);
                let named = (is_id && !is_jobs)
                    .then(|| self.with_own_key(text, object))
                    .flatten();
                clues.extend(linked.map(Clue::into_object).or(named).map(Clue::Likely));
            }
            level = level
                .iter()
                .flat_map(|(name, part)| {
                    part.entries()
                        .chain(part.items().iter().map(|it| (*name, it)))
                })
                .collect();
        }
        clues
    }
}

impl Clue {
    pub(super) fn object(&self) -> &Value {
        let (Self::Sure(object) | Self::Likely(object)) = self;
        object
    }

    pub(super) fn into_object(self) -> Value {
        let (Self::Sure(object) | Self::Likely(object)) = self;
        object
    }
}
