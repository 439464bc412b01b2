// The bounds are declared here so that the expected errors quote none of the SDK's source.

struct Plain;

fn object<T: tfsdk::Object>() {}
fn flattened<T: tfsdk::Flatten>() {}
fn provider<T: tfsdk::Provider>() {}
fn resource<T: tfsdk::Resource>() {}
fn data_source<T: tfsdk::DataSource>() {}
fn ephemeral<T: tfsdk::Ephemeral>() {}
fn action<T: tfsdk::Action>() {}
fn parameter<T: tfsdk::Parameter>() {}
fn returned<T: tfsdk::Returned>() {}

// For a concrete type, the compiler would quote the impls of these traits.
fn unbounded<T>() {
    object::<T>();
    flattened::<T>();
    parameter::<T>();
    returned::<T>();
}

fn main() {
    provider::<Plain>();
    resource::<Plain>();
    data_source::<Plain>();
    ephemeral::<Plain>();
    action::<Plain>();
}
