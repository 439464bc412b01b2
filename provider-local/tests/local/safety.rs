//! Where `hashicorp/local` loses or exposes a file, and this provider must not.

use crate::{FILE, SECRET, block, file, local, local_after, local_unprivileged, mode, sh};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::run_under;

const NEW_FIRST: &str = "lifecycle { create_before_destroy = true }";

fn a_delete_spares_what_the_same_apply_wrote(host: Host) {
    let mut tf = local(host);
    sh(
        &tf,
        "mkdir d; ln -s d alias; ln -s d/pointed-at pointer; ln -s behind same-link",
    );
    let names = [
        ("d/a", "d/a"),
        ("d/b", "./d/../d//b"),
        ("d/c", "${abspath(\"alias\")}/c"),
        ("d/pointed-at", "pointer"),
        ("same-link", "same-link"),
        ("d/old", "d/new"),
    ];
    let files = |pick: fn(&(&'static str, &'static str)) -> &'static str, body: &str| {
        let files = names.iter().enumerate().map(|(n, name)| {
            file(
                &format!("local_file.f{n}"),
                pick(name),
                &format!("{body} ; {NEW_FIRST}"),
            )
        });
        let dependent = block(
            "terraform_data.user",
            &format!("triggers_replace = {SECRET}.id ; {NEW_FIRST}"),
        );
        files.collect::<String>() + &file(SECRET, "inherits", body) + &dependent
    };
    tf.apply(&files(
        |name| name.0,
        r#"content = "one" ; file_permission = "0600""#,
    ));
    tf.apply(&files(
        |name| name.1,
        r#"content = "two" ; file_permission = "0666""#,
    ));
    for path in [
        "d/a",
        "d/b",
        "d/c",
        "pointer",
        "same-link",
        "d/new",
        "inherits",
    ] {
        assert_eq!([read(&tf, path), mode(&tf, path)], ["two", "644"], "{path}");
    }
    assert!(!tf.path("d/old").exists());
    tf.destroy();
    assert!(!tf.path("d/a").exists());
}

fn renaming_resources_loses_no_file(host: Host) {
    let mut tf = local(host);
    for (name, bits) in [("first", "600"), ("second", "644"), ("third", "640")] {
        tf.apply(&file(
            &format!("local_file.{name}"),
            "d/${count.index}",
            &format!(r#"count = 40 ; content = "x" ; file_permission = "{bits}""#),
        ));
        (0..40).for_each(|n| assert_eq!(mode(&tf, &format!("d/{n}")), bits));
    }
}

fn a_delete_spares_the_source(host: Host) {
    let mut tf = local(host);
    sh(&tf, "echo precious > same; ln -s same link");
    for body in [
        r#"source = "same""#,
        r#"source = "link" ; file_permission = "0600""#,
    ] {
        tf.apply(&file(FILE, "same", body));
    }
    tf.destroy();
    assert_eq!(
        [read(&tf, "same"), mode(&tf, "same")],
        ["precious\n", "600"]
    );

    tf.apply(&file(FILE, "generated", r#"content = "precious""#));
    tf.apply(&file(FILE, "generated", r#"source = "generated""#))
        .assert_change(FILE, Change::Replace);
    assert_eq!(read(&tf, "generated"), "precious");
}

fn a_tainted_file_that_becomes_a_source_is_spared(host: Host) {
    let mut tf = local(host);
    let inline = |name| {
        file(
            &format!("local_file.{name}"),
            name,
            r#"content = "precious""#,
        )
    };
    tf.apply(&["own", "late", "moved", "unneeded"].map(inline).concat());
    sh(&tf, "ln own own.twin; ln late late.twin");
    let state = read(&tf, "terraform.tfstate");
    let tainted = r#""status": "tainted", "schema_version""#;
    tf.write(
        "terraform.tfstate",
        state.replace(r#""schema_version""#, tainted),
    );

    let hcl = [
        file("local_file.own", "own", r#"source = "./own""#),
        block("terraform_data.late", r#"input = "late""#),
        file(
            "local_file.late",
            "late",
            "source = terraform_data.late.output",
        ),
        file("local_file.moved", "copy", r#"source = "moved""#),
        file("local_file.unneeded", "other", r#"source = "own.twin""#),
    ];
    tf.apply(&hcl.concat())
        .assert_change("local_file.own", Change::Replace);
    assert_eq!(
        ["own", "late", "copy"].map(|name| read(&tf, name)),
        ["precious"; 3]
    );
    sh(
        &tf,
        "test own -ef own.twin -a late -ef late.twin -a ! -e unneeded",
    );
}

fn a_renamed_file_that_becomes_its_own_source_is_restored(host: Host) {
    let mut tf = local(host);
    tf.apply(&file("local_file.old", "f", r#"content = "precious""#));
    sh(&tf, "ln -s f link");
    // Terraform does not order the two, so this makes the delete come first.
    let wait = r#"provisioner "local-exec" { command = "timeout 60 sh -c 'while [ -e f ]; do sleep 0.1; done'" }"#;
    let own_source = r#"source = "link" ; depends_on = [terraform_data.wait]"#;
    tf.apply(&(block("terraform_data.wait", wait) + &file("local_file.new", "f", own_source)));
    assert_eq!(read(&tf, "f"), "precious");
}

fn a_leading_tilde_is_an_ordinary_name_and_warns(host: Host) {
    let mut tf = local(host);
    let hcl = [
        file(FILE, "~/a", r#"content = "a""#),
        file(
            SECRET,
            "./~/b",
            r#"source = "~/a" ; depends_on = [local_file.it]"#,
        ),
        block("local_directory.it", r#"path = "~/d""#),
        file("local_file.backup", "~backup", r#"content = "a""#),
    ];
    let validated = tf.try_validate(&hcl.concat());
    for argument in ["filename", "source", "path"] {
        validated.assert_warning(&format!("`{argument}` starts with `~`"));
    }
    assert_eq!(validated.to_string().matches("is not expanded").count(), 3);
    tf.apply(&hcl.concat()).assert_warning("pathexpand");
    assert_eq!(read(&tf, "~/b"), "a");
}

fn a_replacement_with_a_doubtful_source_keeps_the_old_bytes(host: Host) {
    let mut tf = local(host);
    tf.apply(&file(
        FILE,
        "f",
        r#"content = "precious" ; file_permission = "0600""#,
    ));
    let late = block("terraform_data.late", r#"input = "f""#)
        + &file(FILE, "f", "source = terraform_data.late.output");
    tf.apply(&late).assert_change(FILE, Change::Replace);
    assert_eq!([read(&tf, "f"), mode(&tf, "f")], ["precious", "755"]);

    tf.apply(&file(FILE, "g", r#"content = "precious""#));
    tf.apply(&file(
        FILE,
        "h",
        r#"content = "precious" ; keep_on_destroy = true"#,
    ));
    tf.apply(&file(FILE, "i", r#"content = "precious""#));
    tf.try_apply(&file(FILE, "i", r#"source = "typo""#))
        .assert_error("open typo");
    assert_eq!(["g", "h", "i"].map(|name| read(&tf, name)), ["precious"; 3]);
}

fn an_existing_file_is_tightened_in_place(host: Host) {
    let mut tf = local(host);
    sh(
        &tf,
        "seq 200000 > big; for f in key public; do echo old > $f; chmod 4664 $f; ln $f $f.twin; done",
    );
    tf.apply(
        &(file(SECRET, "key", r#"content = "new""#)
            + &file(
                FILE,
                "public",
                r#"source = "big" ; file_permission = "0755""#,
            )),
    );
    assert_eq!(
        [read(&tf, "key.twin"), mode(&tf, "key"), mode(&tf, "public")],
        ["new", "600", "644"]
    );
    sh(&tf, "cmp big public.twin");
}

fn a_full_disk_leaves_no_partial_file(host: Host) {
    let mut tf = local_after(host, "trap '' XFSZ; ulimit -f 300");
    sh(
        &tf,
        "seq 200000 > big; echo precious > existing; ln -s target dangling",
    );
    let hcl = ["new", "existing", "dangling"]
        .map(|name| file(&format!("local_file.{name}"), name, r#"source = "big""#));
    assert_eq!(
        tf.try_apply(&hcl.concat())
            .assert_error("File too large")
            .errors()
            .len(),
        3
    );
    sh(
        &tf,
        "test ! -e new -a ! -e target -a -L dangling; grep -qx precious existing",
    );
}

fn special_modes_are_applied(host: Host) {
    let mut tf = local_unprivileged(host);
    let team = file(
        FILE,
        "team/deep/a",
        r#"content = "a" ; file_permission = "6755" ; directory_permission = "2755""#,
    );
    tf.apply(
        &(team
            + &file(
                SECRET,
                "drop/b",
                r#"content = "b" ; directory_permission = "1777""#,
            )),
    );
    assert_eq!(
        ["team", "team/deep", "team/deep/a", "drop"].map(|path| mode(&tf, path)),
        ["2755", "2755", "6755", "1755"]
    );
}

fn permissions_do_not_block_plan_or_destroy(host: Host) {
    let (mut tf, hcl) = (
        local_unprivileged(host),
        file(
            FILE,
            "d/a",
            r#"content = "right" ; file_permission = "0444""#,
        ),
    );
    tf.apply(&hcl);
    sh(&tf, "chmod u+w d/a; echo edited > d/a; chmod 444 d/a");
    tf.apply(&hcl).assert_change(FILE, Change::Create);
    assert_eq!([read(&tf, "d/a"), mode(&tf, "d/a")], ["right", "444"]);

    sh(&tf, "chmod 000 d/a; chmod 555 d");
    tf.plan(&hcl)
        .assert_no_changes()
        .assert_warning("Cannot check the local file: read d/a: Permission denied");
    tf.destroy()
        .assert_change(FILE, Change::Delete)
        .assert_warning("not deleted: remove d/a: Permission denied");
    sh(&tf, "test -e d/a; chmod 755 d");

    tf.apply(&hcl);
    sh(&tf, "rm -f d/a; mkdir d/a");
    tf.plan(&hcl)
        .assert_no_changes()
        .assert_warning("Is a directory");
}

run_under!(both_clis:
    a_delete_spares_what_the_same_apply_wrote,
    renaming_resources_loses_no_file,
    a_delete_spares_the_source,
    a_tainted_file_that_becomes_a_source_is_spared,
    a_renamed_file_that_becomes_its_own_source_is_restored,
    a_leading_tilde_is_an_ordinary_name_and_warns,
    a_replacement_with_a_doubtful_source_keeps_the_old_bytes,
    an_existing_file_is_tightened_in_place,
    a_full_disk_leaves_no_partial_file,
    special_modes_are_applied,
    permissions_do_not_block_plan_or_destroy,
);
