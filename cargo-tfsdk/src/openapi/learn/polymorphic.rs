//! References that are a pair, such as `object_type = "shop.order"` and `object_id`, as Django's are.

use super::scene::{Recipe, reference, referent};
use super::study::Study;
use super::{Lab, json};
use crate::openapi::{naming, path};
use serde_json::Value as Json;

const MOST_TYPES: usize = 8;

/// Whether a refusal asks for such a type.
pub(super) fn is_asked_for(refusal: &str) -> bool {
    refusal.contains("app_label") || refusal.contains("content type")
}

/// Such as `shop.orderline`, for `/api/shop/order-lines/{id}`.
fn content_type(recipe: &Recipe) -> Option<String> {
    let mut words = path::words(&recipe.served.model.rest.as_ref()?.path);
    let model = naming::singular(&crate::names::snake(words.next_back()?)).replace('_', "");
    Some(format!("{}.{model}", words.next_back()?))
}

impl Lab<'_> {
    /// Those that most others refer to come first, since they are the likeliest to be allowed.
    pub(super) fn content_types(&self) -> Vec<Json> {
        let mut recipes = self.recipes();
        let named = Vec::from_iter(
            recipes
                .iter()
                .flat_map(|it| json::texts(&it.config))
                .filter_map(referent)
                .map(|it| it.0.to_owned()),
        );
        recipes.sort_by_cached_key(|recipe| {
            std::cmp::Reverse(
                named
                    .iter()
                    .filter(|it| **it == recipe.served.model.name)
                    .count(),
            )
        });
        recipes
            .iter()
            .filter_map(|it| content_type(it))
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
            .find(|it| content_type(it).as_deref() == value.as_str())?;
        Some((id, reference(&recipe.served.model.name, "id").into()))
    }

    /// Whether it is the ID of such a pair.
    pub(super) fn follows_type(&self, name: &str) -> bool {
        name.strip_suffix("_id")
            .is_some_and(|it| self.resource.object.field(&format!("{it}_type")).is_some())
    }
}
