use tfsdk::prelude::*;

#[derive(Object)]
struct Borrowed<'a> {
    name: &'a str,
}

#[derive(Object)]
struct Unannounced<T> {
    value: T,
}

impl Validate for Unannounced<u16> {
    fn validate(_: &mut Config<Self>) -> Result<()> {
        Ok(())
    }
}

#[derive(Object)]
#[tf(depth = 0)]
struct Shallow {
    children: Vec<Shallow>,
}

fn main() {}
