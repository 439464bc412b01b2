//! Deleting what the journal still has: after a failure, Ctrl-C, or a crash of an earlier run.

use super::journal::Made;
use super::subject::{Served, Subject};
use super::{Lab, json, values};
use anyhow::Result;
use tfsdk_model::Resource;
use tfsdk_model::rest::Rest;

/// A list with fewer items is taken to have no second page.
const SMALLEST_PAGE: usize = 10;

impl Lab<'_> {
    /// Returns a line for each object that could not be removed.
    pub(super) fn clean_up(&self) -> Result<Vec<String>> {
        // A parent may refuse to go before its child, and a child go only with its parent.
        for _pass in 0..2 {
            for (number, made) in self
                .journal
                .left()
                .into_iter()
                .filter(|(_, it)| it.sandbox == self.url)
            {
                self.remove(number, &made)?;
            }
        }
        let describe = |(_, made): (usize, Made)| {
            let kind = serde_json::from_str::<Resource>(made.model.get())?.name;
            Ok(match &made.id {
                _ if made.original.is_some() => {
                    format!("the changes to {kind}, at {}", made.sandbox)
                }
                Some(id) => format!("{kind} `{id}`, at {}", made.sandbox),
                None => format!("perhaps a {kind} from {}, at {}", made.path, made.sandbox),
            })
        };
        self.journal.left().into_iter().map(describe).collect()
    }

    fn remove(&self, number: usize, made: &Made) -> Result<()> {
        let served = Served::new(self, serde_json::from_str(made.model.get())?)?;
        if made.original.is_some() {
            return self.put_back(number, served);
        }
        // How to delete it may have been learnt only since it was made.
        let latest = self.recipe(&served.model.name).map(|it| it.served.clone());
        let mut subject = Subject::new(self, latest.unwrap_or(served));
        let Some(ids) = made
            .id
            .clone()
            .map(|it| vec![it])
            .or_else(|| self.ids_by_marker(&subject, made))
        else {
            return Ok(());
        };
        for id in &ids {
            match subject.imported(id) {
                Ok(found) if found.is_null() => {}
                // An ID may have been given to another object since.
                Ok(found) if !is_ours(made, &found.attributes()) => {}
                Ok(found) => {
                    self.journal
                        .identify(number, id.clone(), made.path.clone())?;
                    subject.resume(found, Some(number));
                    return subject.destroy().map(drop);
                }
                Err(_) => return Ok(()),
            }
        }
        self.journal.strike(number)
    }

    /// For a create whose reply was never seen. `None` if nothing can show whether it made anything.
    fn ids_by_marker(&self, subject: &Subject<'_>, made: &Made) -> Option<Vec<String>> {
        let rest = subject.rest();
        let id_in = |own: &serde_json::Value| {
            let keys = rest
                .keys()
                .into_iter()
                .map(|key| json::text(&made.sent[key]).or(json::text(&own[key])));
            Some(keys.collect::<Option<Vec<_>>>()?.join("/"))
        };
        if let Some(id) = id_in(&made.sent) {
            return Some(vec![id]).filter(|_| !markers(made).is_empty());
        }
        let (items, own) = (self.items(rest, &made.sent)?, own_markers(made, rest));
        let marked = items
            .iter()
            .filter(|item| json::texts(item).iter().any(|it| own.contains(it)));
        let ids: Vec<_> = marked.map(id_in).collect::<Option<_>>()?;
        let is_surely_absent = items.is_empty() || (!own.is_empty() && items.len() < SMALLEST_PAGE);
        (!ids.is_empty() || is_surely_absent).then_some(ids)
    }
}

fn markers(made: &Made) -> Vec<&str> {
    json::texts(&made.sent)
        .into_iter()
        .filter(|it| values::is_marker(it))
        .collect()
}

/// Without those of its parents.
fn own_markers<'a>(made: &'a Made, rest: &Rest) -> Vec<&'a str> {
    let is_own = |name: &str| !rest.use_of(name).is_parent();
    let own = made
        .sent
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| is_own(name));
    own.filter_map(|it| it.1.as_str())
        .filter(|it| values::is_marker(it))
        .collect()
}

/// Experiments may have renamed it, but only to another made-up name.
fn is_ours(made: &Made, found: &serde_json::Value) -> bool {
    markers(made).is_empty() || json::texts(found).into_iter().any(values::is_marker)
}
