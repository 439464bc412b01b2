//! The open spans, whose fields go on each line that is logged within them.

use super::Fields;
use crate::sync::lock;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use tracing::Metadata;
use tracing::span::Id;
use tracing_core::span::Current;

thread_local! {
    /// The innermost is last. It is gone while a thread ends, when a span may still be dropped.
    static ENTERED: RefCell<Vec<Id>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn enter(span: &Id) {
    let _ = ENTERED.try_with(|entered| entered.borrow_mut().push(span.clone()));
}

/// Spans need not be left in the order in which they were entered.
pub(super) fn exit(span: &Id) {
    let _ = ENTERED.try_with(|entered| {
        let mut entered = entered.borrow_mut();
        if let Some(index) = entered.iter().rposition(|it| it == span) {
            entered.remove(index);
        }
    });
}

pub(super) fn innermost() -> Option<Id> {
    ENTERED.try_with(|it| it.borrow().last().cloned()).ok()?
}

/// It outlives its handles while it has a child.
struct Span {
    metadata: &'static Metadata<'static>,
    parent: Option<Arc<Span>>,
    fields: Mutex<Fields>,
}

struct Held {
    span: Arc<Span>,
    handles: usize,
}

#[derive(Default)]
pub(super) struct Spans {
    held: Mutex<HashMap<Id, Held>>,
    opened: AtomicU64,
}

impl Spans {
    pub(super) fn open(
        &self,
        metadata: &'static Metadata<'static>,
        parent: Option<Id>,
        fields: Fields,
    ) -> Id {
        let span = Arc::new(Span {
            metadata,
            parent: parent.and_then(|it| self.get(&it)),
            fields: Mutex::new(fields),
        });
        let id = Id::from_u64(self.opened.fetch_add(1, Ordering::Relaxed) + 1);
        lock(&self.held).insert(id.clone(), Held { span, handles: 1 });
        id
    }

    pub(super) fn hold(&self, id: &Id) {
        if let Some(held) = lock(&self.held).get_mut(id) {
            held.handles += 1;
        }
    }

    /// Whether that was the last handle.
    pub(super) fn release(&self, id: &Id) -> bool {
        let mut all = lock(&self.held);
        let Some(held) = all.get_mut(id) else {
            return false;
        };
        held.handles -= 1;
        held.handles == 0 && all.remove(id).is_some()
    }

    pub(super) fn add_fields(&self, id: &Id, Fields(added): Fields) {
        if let Some(span) = self.get(id) {
            lock(&span.fields).0.extend(added);
        }
    }

    pub(super) fn current(&self) -> Current {
        let found = innermost().and_then(|id| Some((self.get(&id)?.metadata, id)));
        found.map_or_else(Current::none, |(metadata, id)| Current::new(id, metadata))
    }

    /// Those of the span and of all around it. Of two with one name, the inner one counts.
    pub(super) fn fields_within(&self, id: Option<Id>) -> Fields {
        let innermost = id.and_then(|it| self.get(&it));
        let outwards = std::iter::successors(innermost.as_deref(), |it| it.parent.as_deref());
        let mut all = Fields::default();
        for span in Vec::from_iter(outwards).into_iter().rev() {
            all.0.extend(lock(&span.fields).0.clone());
        }
        all
    }

    fn get(&self, id: &Id) -> Option<Arc<Span>> {
        lock(&self.held).get(id).map(|it| it.span.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::super::HostLog;
    use super::*;
    use serde_json::{Value, json};
    use tracing::level_filters::LevelFilter;
    use tracing::{Dispatch, dispatcher, field, info_span};

    #[test]
    fn a_line_has_the_fields_of_the_spans_around_it_and_closed_spans_are_freed() {
        let dispatch = Dispatch::new(HostLog {
            level: LevelFilter::INFO,
            spans: Spans::default(),
        });
        let spans = &dispatch.downcast_ref::<HostLog>().unwrap().spans;
        let fields = || Value::Object(spans.fields_within(innermost()).0);
        dispatcher::with_default(&dispatch, || {
            let outer = info_span!("outer", a = 1, b = 1, late = field::Empty);
            let inner = outer.in_scope(|| info_span!("inner", b = 2));
            outer.record("late", 3);
            drop(outer);
            let kept = inner.in_scope(tracing::Span::current);
            drop(inner);
            assert_eq!(
                kept.in_scope(fields),
                json!({"a": "1", "b": "2", "late": "3"})
            );
            let alone = kept.in_scope(|| info_span!(parent: None, "alone", c = 4));
            assert_eq!(alone.in_scope(fields), json!({"c": "4"}));
            assert_eq!(fields(), json!({}));
        });
        assert!(lock(&spans.held).is_empty());
    }
}
