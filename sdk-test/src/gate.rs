use std::io::Write;

/// Whether to run a test that costs money or needs credentials: `TF_ACC` must be set, as in Go. If it
/// is not, this says that the test is skipped, even where the test's own output is hidden.
///
/// ```
/// fn creates_a_real_cluster() {
///     if !tfsdk_test::opted_in(&["ACME_TOKEN"]) {
///         return;
///     }
///     // …
/// }
/// ```
///
/// It panics if `TF_ACC` is set and one of `variables` is not, so that CI cannot pass by skipping.
#[track_caller]
#[must_use = "the test must return if this is false"]
pub fn opted_in(variables: &[&str]) -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_refused = std::env::var("TF_ACC").is_ok_and(|value| value == "0" || value == "false");
    if !is_set("TF_ACC") || is_refused {
        skip("set TF_ACC=1 to run it");
        return false;
    }
    let missing = Vec::from_iter(variables.iter().copied().filter(|name| !is_set(name)));
    assert!(
        missing.is_empty(),
        "TF_ACC is set, but this test also needs {}",
        missing.join(", ")
    );
    true
}

/// Says that this test is skipped, and why, even where its own output is hidden. It must then return.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));
    // Not `eprintln!`, which a test that passes would hide.
    let _ = std::io::stderr().write_all(line.as_bytes());
}
