use crate::{Attributes, Object};
use std::marker::PhantomData;
use std::ops::ControlFlow;

/// Takes a display name and an object, and says whether more are wanted.
pub(crate) type Sink = dyn FnMut(String, Attributes) -> ControlFlow<()>;

/// Where [`List::list`](crate::List::list) sends what it finds.
pub struct ListResults<'a, R> {
    sink: &'a mut Sink,
    resource: PhantomData<fn(R)>,
}

impl<'a, R> ListResults<'a, R> {
    pub(crate) fn new(sink: &'a mut Sink) -> Self {
        Self {
            sink,
            resource: PhantomData,
        }
    }
}

impl<R: Object> ListResults<'_, R> {
    /// Sends one object to Terraform at once, under a name for people to read.
    ///
    /// When the query's limit is reached this does not return: the handler is dropped here, so a
    /// paging loop needs no check of its own.
    pub async fn add(&mut self, display_name: impl Into<String>, resource: &R) {
        if (self.sink)(display_name.into(), Attributes::of(resource)).is_break() {
            std::future::pending::<()>().await;
        }
    }
}
