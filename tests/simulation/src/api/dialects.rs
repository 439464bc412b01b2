//! The other ways in which a kind is written: in parts, by a mask, or by a JSON Patch.

use super::replies::{Reply, no_route};
use super::writes::{drop_nulls, merge, remove};
use super::{Asked, Collection};
use crate::habits::Quirk;
use crate::kinds::Trait;
use serde_json::{Value as Json, json};

impl Collection {
    /// `…/extra` has the note, and `…/members` the set.
    pub(super) fn answer_for_part(&mut self, key: &str, part: &[&str], asked: &Asked<'_>) -> Reply {
        if asked.method == "GET" {
            let mut visible = self.objects.iter().filter_map(|it| it.visible());
            return match (visible.find(|(_, it)| it.key == key), part) {
                (Some((_, it)), ["extra"]) => {
                    Reply::json(200, json!({"id": "of the part", "note": it.body["note"]}))
                }
                (Some((_, it)), ["members"]) => Reply::json(
                    200,
                    members(&it.body)
                        .into_iter()
                        .map(|it| json!({"login": it}))
                        .collect(),
                ),
                _ => self.redirect_or_miss(key, 301, asked),
            };
        }
        let Some(index) = self.find(key) else {
            return self.redirect_or_miss(key, 307, asked);
        };
        let mut body = self.objects[index].body().clone();
        let mut members = members(&body);
        match (asked.method, part) {
            ("PUT", ["extra"]) => body["note"] = asked.body["note"].clone(),
            ("PUT", ["members", name]) => _ = members.insert(name.to_string()),
            ("DELETE", ["members", name]) if members.remove(*name) => {}
            _ => return no_route(),
        }
        body["members"] = members.into_iter().collect();
        drop_nulls(&mut body);
        self.write(index, key.to_owned(), body);
        Reply::empty(204)
    }

    /// The object's new body, if its kind takes no plain update.
    pub(super) fn edited(&self, index: usize, asked: &Asked<'_>) -> Result<Option<Json>, Reply> {
        let object = &self.objects[index];
        let mut body = object.body().clone();
        if self.kind.is(Trait::JsonPatched) {
            apply_patch(&mut body, &asked.body)?;
        } else if let Some(mask) = asked.query.get("update_mask") {
            if asked.body["revision"] != object.revision() {
                return Err(Reply::message(409, "that is not its revision"));
            }
            mask.split(',')
                .for_each(|name| body[name] = asked.body[name].clone());
        } else {
            return Ok(None);
        }
        drop_nulls(&mut body);
        Ok(Some(body))
    }

    /// What others have put in the map that is shared with them.
    pub(super) fn add_others_label(&self, body: &mut Json) {
        if self.kind.is(Trait::SharesLabels) {
            merge(body, json!({"labels": {"theirs": "kept"}}));
        }
    }

    pub(super) fn hide_parts(&self, shown: &mut Json) {
        for name in ["note", "members"]
            .into_iter()
            .filter(|_| self.kind.is(Trait::InParts))
        {
            remove(shown, name);
        }
    }

    /// A kind that has signs never uses a status for what they say.
    pub(super) fn with_signs(&self, reply: Reply) -> Reply {
        match reply.status {
            _ if !self.kind.is(Trait::HasSigns) => reply,
            404 if self.habits.has(Quirk::Reticent) => {
                Reply::json(200, json!({"success": false, "code": "missing"}))
            }
            404 => Reply::json(400, json!({"success": false, "code": "missing"})),
            409 | 422 => Reply::json(200, json!({"success": false, "message": "refused"})),
            _ => reply,
        }
    }
}

fn members(body: &Json) -> std::collections::BTreeSet<String> {
    serde_json::from_value(body["members"].clone()).unwrap_or_default()
}

pub(super) fn apply_patch(body: &mut Json, steps: &Json) -> Result<(), Reply> {
    let refusal = || Reply::message(422, "the patch does not apply");
    let steps: json_patch::Patch = serde_json::from_value(steps.clone()).map_err(|_| refusal())?;
    json_patch::patch(body, &steps).map_err(|_| refusal())
}
