//! Lets all the uses of one struct share its schema. A few structs that hold each other several times
//! over, as in a firewall's rules, can stand for hundreds of thousands of attributes.

use super::depth::is_inside_limited_type;
use crate::schema::ObjectSchema;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

thread_local! {
    /// By the address of the function that described it. Two types share one only if it is the same for both.
    static DESCRIBED: RefCell<BTreeMap<*const (), Weak<ObjectSchema>>> = const { RefCell::new(BTreeMap::new()) };
}

pub(super) fn shared(describe: fn() -> ObjectSchema) -> Arc<ObjectSchema> {
    // There, a type's schema depends on the level.
    if is_inside_limited_type() {
        return Arc::new(describe());
    }
    let address = describe as *const ();
    if let Some(earlier) = DESCRIBED.with_borrow(|it| it.get(&address)?.upgrade()) {
        return earlier;
    }
    let schema = Arc::new(describe());
    DESCRIBED.with_borrow_mut(|it| it.insert(address, Arc::downgrade(&schema)));
    schema
}
