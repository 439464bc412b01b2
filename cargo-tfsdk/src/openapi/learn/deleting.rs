//! What an object looks like once it is gone.

use super::facts::Claim;
use super::refusal::complaint;
use super::sandbox::Exchange;
use super::study::Study;
use super::{json, values};
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::Field;
use tfsdk_rest::Method;

impl Study<'_> {
    /// Whether a refresh finds a deleted object gone, and it can be deleted again.
    pub(super) fn try_deleting(&mut self) -> Result<bool> {
        let Some(problem) = self.deletion_problem()? else {
            return Ok(true);
        };
        let (before, exchanges) = (self.subject.shown(), self.lab.sandbox.take_exchanges());
        if let Some(refused) = exchanges
            .iter()
            .rfind(|it| it.method == Method::DELETE && !it.is_success())
            && self.subject.exists()
            && self.send_what_delete_lacks(refused)?
        {
            return self.try_deleting();
        }
        let mut since = exchanges
            .iter()
            .skip_while(|it| it.method == Method::GET || !it.is_success());
        let deleted = since.next().map(|it| &it.path);
        let last = since.filter(|it| Some(&it.path) == deleted).last();
        let envelope = self.resource.rest.read_route().envelope.to_owned();
        for sign in last
            .map(|it| signs_of_gone(it, &envelope, &before))
            .unwrap_or_default()
        {
            let claims = [Claim::of_resource("gone", sign)];
            if self.try_claims(&claims, "it answers so once the object is deleted", |it| {
                Ok(it.deletion_problem()?.is_none())
            })? {
                return Ok(true);
            }
        }
        self.ask(
            &format!("after a delete, {problem}"),
            &Claim::of_resource("gone", json!({"status": [400], "says": "…"})),
        );
        Ok(false)
    }

    /// A delete may want one of the object's own values, such as its version.
    fn send_what_delete_lacks(&mut self, refused: &Exchange) -> Result<bool> {
        let (said, state) = (complaint(&refused.reply), self.subject.state());
        let is_wanted = |it: &&Field| {
            !state[&it.name].is_null()
                && !self.resource.rest.use_of(&it.name).is_key()
                && self.is_named_in(&said, it)
        };
        let wanted = self.resource.object.fields.iter().filter(is_wanted);
        let extras = Vec::from_iter(wanted.map(|it| json!({self.resource.rest.place_in_requests(&it.name, &it.rest): {"field": it.name}})));
        for (extra, place) in extras.iter().flat_map(|it| [(it, "body"), (it, "query")]) {
            let claims = [Claim::of_resource("delete", json!({place: extra}))];
            let is_deleted = |it: &mut Self| {
                Ok(it.holds(&[&it.finding.base.clone()])? && it.subject.destroy()?.is_none())
            };
            if self.try_claims(
                &claims,
                &format!("without that, DELETE answered {}: {said}", refused.status),
                is_deleted,
            )? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn deletion_problem(&mut self) -> Result<Option<String>> {
        if self.resource.rest.outlives_delete() {
            return Ok(None);
        }
        self.create(&self.finding.base.clone())?;
        let stored = self.subject.stored();
        if let Some(error) = self.subject.destroy()? {
            return Ok(Some(error));
        }
        Ok(match self.subject.refreshed(&stored) {
            Ok(found) if found.is_null() => self.subject.destroy_again(stored),
            Ok(_) => Some("a refresh still finds the object".into()),
            Err(error) => Some(error),
        })
    }
}

fn signs_of_gone(after: &Exchange, envelope: &str, before: &Json) -> Vec<Json> {
    if !after.is_success() {
        // The status alone would take any other refusal for proof that an object is gone.
        return Vec::from_iter(
            fixed_words(&after.reply).map(|it| json!({"status": [after.status], "says": it})),
        );
    }
    let object = json::at(&after.reply, envelope).unwrap_or_default();
    if json::is_blank(&object) {
        return vec![json!({"empty": true})];
    }
    let is_about_state = |key: &str| {
        [
            "delet", "remov", "archiv", "destroy", "trash", "activ", "stat",
        ]
        .iter()
        .any(|it| key.to_lowercase().contains(it))
    };
    let changed = object
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, it)| before[key] != **it && is_about_state(key));
    let sign = |(key, value): (&String, &Json)| match json::is_blank(&before[key]) {
        true => json!({"at": key}),
        false => json!({"at": key, "is": [value]}),
    };
    changed.map(sign).collect()
}

/// The longest run of words in a refusal that would be the same for another object.
fn fixed_words(reply: &Json) -> Option<String> {
    let is_particular = |word: &&str| {
        word.contains(|it: char| !it.is_alphabetic() && it != '_') || values::is_marker(word)
    };
    let runs = |text: &str| {
        Vec::from_iter(
            Vec::from_iter(text.split(' '))
                .split(is_particular)
                .map(|it| it.join(" ")),
        )
    };
    json::texts(reply)
        .into_iter()
        .flat_map(runs)
        .filter(|it| !it.is_empty())
        .max_by_key(String::len)
}
