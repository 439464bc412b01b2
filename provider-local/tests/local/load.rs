//! Many resources at once, with few file descriptors.

use crate::{FILE, PROVIDER, file, local_after};
use serde_json::json;
use tfsdk_tests::client::text;
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::process::{Process, limited};
use tfsdk_tests::run_under;
use tfsdk_tests::values::{Resource, in_parallel};

fn five_hundred_at_a_parallelism_of_256(host: Host) {
    let mut tf = local_after(host, "ulimit -n 256");
    tf.configure(&file(
        FILE,
        "out/${count.index}",
        r#"count = 500 ; content = "file ${count.index}""#,
    ));
    tf.run(&["apply", "-auto-approve", "-parallelism=256"])
        .assert_success();
    assert_eq!(
        state(&tf)["resources"][0]["instances"]
            .as_array()
            .unwrap()
            .len(),
        500
    );
    assert_eq!(tf.path("out").read_dir().unwrap().count(), 500);
    assert!(
        tf.run(&["destroy", "-json", "-auto-approve", "-parallelism=256"])
            .assert_success()
            .warnings()
            .is_empty()
    );
    assert_eq!(tf.path("out").read_dir().unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn five_thousand_called_directly_256_at_a_time() {
    let process = Process::start(&mut limited(PROVIDER, "-n 256"));
    let client = process.connect().await.configured().await;
    let files = Resource::of(&client, "local_file").await;
    let count = || {
        process
            .scratch
            .path()
            .join("out")
            .read_dir()
            .unwrap()
            .count()
    };
    let states = in_parallel(5000, 256, |number| {
        let (files, config) = (
            files.clone(),
            json!({"filename": format!("out/{number}"), "content": number.to_string()}),
        );
        async move {
            let created = files.apply(&None, &files.encode(&config)).await;
            let read = files.read(&created.new_state).await;
            assert_eq!(text(&created.diagnostics) + &text(&read.diagnostics), "");
            assert_eq!(read.new_state, created.new_state);
            read.new_state
        }
    })
    .await;
    assert_eq!(count(), 5000);

    // A destroy is another apply, with a provider configuration of its own.
    client.configured().await;
    in_parallel(5000, 256, |number| {
        let (files, state) = (files.clone(), states[number].clone());
        async move { assert_eq!(text(&files.apply(&state, &None).await.diagnostics), "") }
    })
    .await;
    assert_eq!(count(), 0);
}

run_under!(both_clis: five_hundred_at_a_parallelism_of_256);
