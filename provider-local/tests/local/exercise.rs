//! Each resource, exercised from one example.

use crate::{FILE, SECRET, block, file, local};
use tfsdk_tests::host::Host;

#[test]
fn files() {
    for address in [FILE, SECRET] {
        let mut tf = local(Host::TERRAFORM);
        tf.write("one.txt", "one");
        tf.write("two.txt", "two");
        tf.exercise(
            address,
            &file(address, "out/it.txt", r#"content = "hello""#),
        )
        .import_id("${self.filename}")
        .values("source", ["one.txt", "two.txt"])
        .run();
    }
}

#[test]
fn a_directory() {
    let example = block("local_directory.it", r#"path = "out""#);
    local(Host::TOFU)
        .exercise("local_directory.it", &example)
        .import_id("${self.path}")
        .run();
}

#[test]
fn a_symlink() {
    let example = block("local_symlink.it", r#"path = "link" ; target = "there""#);
    local(Host::TERRAFORM)
        .exercise("local_symlink.it", &example)
        .import_id("${self.path}")
        .run();
}

#[test]
fn an_initial_file() {
    let example = file("local_initial_file.it", "it.txt", r#"content = "hello""#);
    local(Host::TERRAFORM)
        .exercise("local_initial_file.it", &example)
        .outlives_delete()
        .run();
}
