use tfsdk::prelude::*;

type Password = WriteOnly<String>;

#[resource("acme_user")]
struct User {
    #[tf(replace)]
    password: Password,
}

#[derive(Object)]
enum Login {
    Key(String),
    Password(Password),
}

fn main() {}
