use crate::schema::{Attribute, Shape};
use crate::sync::lock;
use crate::value::Value;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// By an attribute's path without indices: what a struct holds in place of a value that is not known.
pub(crate) type StandIns = BTreeMap<String, Value>;

/// The attributes of one instance whose real value is not known, for code that works on values.
///
/// State has null for such a gap, and no plan replaces the object because of it. A struct cannot always
/// hold null, so it gets a stand-in, which must never be sent to an API.
#[derive(Default)]
pub struct Gaps {
    given: Mutex<StandIns>,
    left: Mutex<StandIns>,
}

impl Gaps {
    /// Makes each stand-in unknown, in a value that comes from a struct.
    pub fn open(&self, shape: &Shape, value: &mut Value) {
        let mut all = lock(&self.given).clone();
        all.extend(self.left());
        if all.is_empty() {
            return;
        }
        let is_gap = |_: &Attribute, path: &str, value: &Value| all.get(path) == Some(value);
        shape.visit_sites(value, &Value::Null, &is_gap, &mut |site| {
            *site.value = Value::UNKNOWN
        });
    }

    /// Takes each unknown attribute in a handler's result for a gap, and gives it a stand-in.
    pub fn close(&self, shape: &Shape, value: &mut Value) {
        let (given, mut left) = (lock(&self.given), lock(&self.left));
        left.clear();
        if value.is_wholly_known() {
            return;
        }
        let is_gap = |_: &Attribute, _: &str, value: &Value| value.is_unknown();
        shape.visit_sites(value, &Value::Null, &is_gap, &mut |site| {
            if !site.attribute.shape.computed {
                let earlier = given.get(site.path).cloned();
                *site.value = earlier.unwrap_or_else(|| site.attribute.placeholder());
            }
            left.insert(site.path.to_owned(), site.value.clone());
        });
    }

    pub(crate) fn give(&self, path: &str, stand_in: Value) {
        lock(&self.given).insert(path.to_owned(), stand_in);
    }

    /// Those that the handler has said that it leaves.
    pub(crate) fn left(&self) -> StandIns {
        lock(&self.left).clone()
    }
}
