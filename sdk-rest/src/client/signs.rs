//! What a resource has declared to mean "gone" or "failed", whatever the status says.

use super::Reply;
use crate::document::Document;
use crate::place;
use tfsdk_model::rest::Sign;

#[derive(Clone, Default)]
pub(crate) struct Signs {
    pub(crate) gone: Option<Sign>,
    pub(crate) failed: Option<Sign>,
    /// Where the reply has the object, if the request reads it. Only then can a success say that it is gone.
    pub(crate) read_at: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Failed,
    /// By a status or an empty body, which a gateway could have sent too.
    SeemsGone,
    SaysGone,
}

impl Signs {
    pub(super) fn verdict(&self, reply: &Reply) -> Option<Verdict> {
        let has_failed = self.failed.as_ref().is_some_and(|it| self.shows(reply, it));
        let may_be_gone = has_failed || !reply.status().is_success() || self.read_at.is_some();
        match self
            .gone
            .as_ref()
            .filter(|it| may_be_gone && self.shows(reply, it))
        {
            Some(sign) if sign.has_words() => Some(Verdict::SaysGone),
            Some(_) => Some(Verdict::SeemsGone),
            None => has_failed.then_some(Verdict::Failed),
        }
    }

    fn shows(&self, reply: &Reply, sign: &Sign) -> bool {
        let has_status = match &sign.status[..] {
            [] => reply.status().is_success(),
            listed => listed.contains(&reply.status().as_u16()),
        };
        let says = |text: &String| {
            String::from_utf8_lossy(reply.bytes())
                .to_lowercase()
                .contains(&text.to_lowercase())
        };
        if !has_status || !sign.says.iter().all(says) {
            return false;
        }
        let Ok(body) = reply.document() else {
            return sign.at.is_none() && !sign.empty;
        };
        let object = self.read_at.as_ref().and_then(|it| place::find(&body, it));
        is_in(&body, sign) || object.is_some_and(|it| is_in(&it, sign))
    }
}

/// As far as the sign is about a body.
pub(crate) fn is_in(document: &Document, sign: &Sign) -> bool {
    let is_wanted = |found: &Document| match &sign.is[..] {
        [] => !found.is_blank() && !found.as_str().is_some_and(|it| it.starts_with(ZERO_TIME)),
        values => values.contains(&found.to_json()),
    };
    let has_value = |at: &String| place::find(document, at).is_some_and(|it| is_wanted(&it));
    sign.at.iter().all(has_value) && (!sign.empty || document.is_blank())
}

/// What Go writes for a time that is not set.
const ZERO_TIME: &str = "0001-01-01";
