//! References that are a pair, such as `object_type = "shop.order"` and `object_id`, as Django's are.

use super::scene::{Recipe, reference, referent};
use super::study::Study;
use super::{Lab, json};
use crate::openapi::resource::Resource;
use crate::openapi::{naming, path};
use serde_json::Value as Json;
use tfsdk_model::names::last_word;
use tfsdk_model::rest::Rest;

const MOST_TYPES: usize = 14;

/// Whether a refusal asks for such a type.
pub(super) fn is_asked_for(refusal: &str) -> bool {
    refusal.contains("app_label") || refusal.contains("content type")
}

/// Such as `shop.orderline`, for `/api/shop/order-lines/{id}`.
pub(super) fn content_type(rest: &Rest) -> Option<String> {
    let mut words = path::words(&rest.path);
    let model = naming::singular(&crate::names::snake(words.next_back()?)).replace('_', "");
    Some(format!("{}.{model}", words.next_back()?))
}

impl Recipe {
    fn content_type(&self) -> Option<String> {
        content_type(self.served.model.rest.as_ref()?)
    }
}

impl Lab<'_> {
    pub(super) fn is_content_type(&self, value: &Json) -> bool {
        let mut types = self
            .recipes()
            .into_iter()
            .filter_map(|it| it.content_type());
        types.any(|it| *value == it)
    }
    /// The likeliest to be allowed come first: those that its name mentions, and those that most others need.
    pub(super) fn content_types(&self, resource: &Resource) -> Vec<Json> {
        let mut recipes = self.recipes();
        let needed = recipes.iter().flat_map(|it| json::texts(&it.config));
        let needed = Vec::from_iter(needed.filter_map(referent).map(|it| it.0.to_owned()));
        recipes.retain(|it| !self.needs(it, &resource.type_name));
        recipes.sort_by_cached_key(|recipe| {
            let name = &recipe.served.model.name;
            let uses = needed.iter().filter(|it| *it == name).count();
            let is_above = resource.type_name.contains(last_word(name));
            std::cmp::Reverse((is_above && uses > 0, uses, self.referents.count(name)))
        });
        recipes
            .iter()
            .filter_map(|it| it.content_type())
            .take(MOST_TYPES)
            .map(Json::from)
            .collect()
    }
}

impl Study<'_> {
    /// The argument that goes with this type, and its value.
    pub(super) fn paired_id(&self, name: &str, value: &Json) -> Option<(String, Json)> {
        let id = format!("{}_id", name.strip_suffix("_type")?);
        self.resource
            .object
            .field(&id)
            .filter(|it| it.is_argument())?;
        let recipe = self
            .lab
            .recipes()
            .into_iter()
            .find(|it| it.content_type().as_deref() == value.as_str())?;
        Some((id, reference(&recipe.served.model.name, "id").into()))
    }
}

/// Whether it is the ID of such a pair.
pub(super) fn follows_type(object: &tfsdk_model::Object, name: &str) -> bool {
    name.strip_suffix("_id")
        .is_some_and(|it| object.field(&format!("{it}_type")).is_some())
}
