use tfsdk::prelude::*;

#[data_source("acme_zone", timeouts(create = "1m"))]
struct Zone {
    #[tf(sensitive, sensitive)]
    twice: String,
    #[tf(sensitive = true)]
    flag_with_value: String,
    #[tf(rename)]
    value_left_out: String,
    #[tf(validate)]
    list_left_out: String,
    #[tf(range = 1)]
    group_as_value: u32,
    #[tf(length())]
    no_bounds: String,
    #[tf(default(1))]
    default_as_list: u32,
    #[tf("label")]
    stray_string: String,
    #[tf(write_only)]
    type_as_option: String,
    #[tf(alias = [])]
    no_names: String,
}

fn main() {}
