//! Keeps the committed bindings in step with the `.proto` files.

use prost_types::{DescriptorProto, FileDescriptorSet};
use std::{fs, path::Path};

/// Protocol 5's names for messages that protocol 6 renamed.
const RENAMED: [(&str, &str); 5] = [
    ("Configure", "ConfigureProvider"),
    ("PrepareProviderConfig", "ValidateProviderConfig"),
    ("Stop", "StopProvider"),
    ("ValidateDataSourceConfig", "ValidateDataResourceConfig"),
    ("ValidateResourceTypeConfig", "ValidateResourceConfig"),
];
const HOLDING_SCHEMAS: [&str; 3] = ["ActionSchema", "GetProviderSchema", "Schema"];

fn descriptors() -> FileDescriptorSet {
    let files = ["tfplugin5.proto", "tfplugin6.proto", "plugin.proto"];
    protox::compile(files, ["proto"]).unwrap()
}

/// Each message of protocol 5 that is served through its protocol 6 twin.
fn twins(set: &FileDescriptorSet) -> Vec<(&DescriptorProto, &DescriptorProto)> {
    let shared = set.file[0]
        .message_type
        .iter()
        .filter(|m| !HOLDING_SCHEMAS.contains(&m.name()));
    let twin = |name: &str| {
        let name = RENAMED
            .iter()
            .find(|(old, _)| *old == name)
            .map_or(name, |(_, new)| new);
        set.file[1]
            .message_type
            .iter()
            .find(|m| m.name() == name)
            .unwrap()
    };
    shared.map(|five| (five, twin(five.name()))).collect()
}

fn layout(message: &DescriptorProto) -> String {
    // Hosts ignore `prepared_config`, so it is never sent.
    let fields = message
        .field
        .iter()
        .filter(|field| field.name() != "prepared_config");
    let fields = fields.map(|field| {
        let type_name = field.type_name().rsplit('.').next();
        format!(
            "{} {} {:?} {:?} {type_name:?}",
            field.name(),
            field.number(),
            field.label,
            field.r#type
        )
    });
    let nested = message.nested_type.iter().map(layout);
    format!(
        "{:?} {:?}",
        fields.chain(nested).collect::<Vec<_>>(),
        message.enum_type
    )
}

#[test]
fn the_protocols_differ_only_in_schemas() {
    let set = descriptors();
    for (five, six) in twins(&set) {
        assert_eq!(layout(five), layout(six), "{}", five.name());
    }
}

#[test]
fn committed_bindings_are_current() {
    let set = descriptors();
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bindings");
    fs::create_dir_all(&out).unwrap();
    let mut config = prost_build::Config::new();
    config.out_dir(&out).bytes(["."]).btree_map(["."]);
    config.extern_path(".tfplugin5.StringKind", "crate::tfplugin6::StringKind");
    for (five, six) in twins(&set) {
        config.extern_path(
            format!(".tfplugin5.{}", five.name()),
            format!("crate::tfplugin6::{}", six.name()),
        );
    }
    config.compile_fds(set).unwrap();

    for file in ["tfplugin5.rs", "tfplugin6.rs", "plugin.rs"] {
        let fresh = fs::read_to_string(out.join(file)).unwrap();
        let committed = Path::new("src/generated").join(file);
        if std::env::var_os("BLESS").is_some() {
            fs::write(&committed, &fresh).unwrap();
        }
        assert!(
            fs::read_to_string(committed).unwrap() == fresh,
            "{file} is stale: run with BLESS=1"
        );
    }
}
