use tfsdk::prelude::*;

#[derive(Object)]
enum Colour {
    Red,
}

#[derive(Resource)]
struct Unnamed {
    name: String,
}

#[function]
async fn fetch(url: String) -> String {
    url
}

fn main() {}
