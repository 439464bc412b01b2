// The bounds are declared here so that the expected errors quote none of the SDK's source.

struct Plain;

fn configure<T: tfsdk::Configure>() {}
fn lookup<T: tfsdk::Lookup>() {}
fn open<T: tfsdk::Open>() {}
fn invoke<T: tfsdk::Invoke>() {}
fn list<T: tfsdk::List>() {}

fn main() {
    configure::<Plain>();
    lookup::<Plain>();
    open::<Plain>();
    invoke::<Plain>();
    list::<Plain>();
}
