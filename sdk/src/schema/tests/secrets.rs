use crate::value::Value;
use crate::{FieldType, Json};

#[test]
fn strings_in_secret_json_are_found_however_the_type_is_described() {
    let shape = <Json>::shape().described_as("a key file").sensitive();
    let value = Value::from(r#"{"private_key": "hunter2"}"#);
    assert!(shape.secrets_in(&value).contains(&"hunter2".into()));
}
