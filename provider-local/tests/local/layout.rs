//! The file system's client stands apart from the provider, as an API's client would.

use std::fs;
use std::path::Path;

#[test]
fn the_disk_uses_neither_the_sdk_nor_the_provider() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/disk");
    let files = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    assert!(!files.is_empty());
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let text = text.replace("crate::platform", "");
        for outside in ["tfsdk", "crate::", "super::super"] {
            assert!(!text.contains(outside), "{file:?} uses {outside}");
        }
    }
}
