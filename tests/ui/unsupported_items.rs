use tfsdk::prelude::*;

#[resource("acme_generic")]
struct Generic<T> {
    value: T,
}

#[derive(Object)]
enum Source {
    #[tf(required)]
    Path(String),
    Range(u32, u32),
    Nothing,
}

#[derive(FieldType)]
struct Point {
    x: u32,
}

#[derive(FieldType)]
#[tf(rename_all = "camelCase")]
enum Size {
    ExtraLarge,
}

#[derive(FieldType)]
enum Colour {
    Grey,
    #[tf(rename = "grey")]
    Gray,
}

fn main() {}
